import { TraceError } from '../../traces/error';
import { inspectTrace } from '../../traces/inspect';
import type { TracePreview } from '../../traces/preview';
import { startOf } from '../../traces/source';
import { spanSourceOf } from '../../traces/spans/read';
import type { OfferedFile } from '../api';
import type { PinnedFiles } from '../../scenario/fit-sources';
import type { Database } from '../store/database';
import { rememberedFiles, rememberFile } from '../store/traces';
import { fileAt } from './file';
import { pathOf, type TracePlace } from './finder';
import type { RecordingFiles } from './fitting';
import { withFileName, readingOf } from './recordings';
import { sumOf } from './sums';

/** The start of the answer to a query, of its `data`, or of its `result`. */
const PROMETHEUS = /^\{[^[]*"(?:resultType"\s*:|result"\s*:\s*\[\s*\{\s*"metric")|^\[\s*\{\s*"metric"\s*:\s*\{/;

/** Looks at a file that the user chose, and remembers where it is, so that the page can name it by its sum. */
export async function offerFile(database: Database, path: string, name: string): Promise<OfferedFile> {
  return withFileName(name, async () => {
    const file = fileAt(path, name);
    const isCpuUse = PROMETHEUS.test((await startOf(file)).slice(0, 2000)) || undefined;
    const spans = isCpuUse ? undefined : await spanSourceOf(file, {});
    const preview = (isCpuUse ?? spans) ? undefined : await inspectTrace(file).catch(unlessFormatIsMissing);
    const sha256 = (await sumOf([path])) ?? '';
    await database.write(() => rememberFile(database, sha256, [path]));
    return { name, sha256, preview, isCpuUse, spans: spans && ('sample' in spans ? 'table' : 'json') };
  });
}

/** Finds files that a scenario names, and remembers each as if the user had chosen it. */
export async function recallFiles(
  database: Database,
  { file, sha256: pin }: PinnedFiles,
  place: TracePlace,
): Promise<OfferedFile[] | null> {
  const names = [file].flat();
  const beside = names.flatMap((name) => pathOf(name, place) ?? []);
  for (const paths of [beside, ...rememberedFiles(database, pin)]) {
    if (paths.length !== names.length || !(await sumOf(paths).catch(() => undefined))?.startsWith(pin)) continue;
    const files: OfferedFile[] = [];
    for (const [at, path] of paths.entries()) {
      const sha256 = (await sumOf([path])) ?? '';
      await database.write(() => rememberFile(database, sha256, [path]));
      files.push({ name: names[at], sha256 });
    }
    return files;
  }
  return null;
}

export function previewOf({ paths: [path], names: [name], keys }: RecordingFiles): Promise<TracePreview> {
  return withFileName(name, () => inspectTrace(fileAt(path, name), readingOf(keys)));
}

/** The dialog asks for the format of a log that needs one. */
function unlessFormatIsMissing(error: unknown): undefined {
  if (!(error instanceof TraceError && error.message.includes('`format`'))) throw error;
}
