// A folder as one recording: the logs or spans in it, and in the folders below it.
import { readdirSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { TRACE_LIMITS, type TraceReading } from '../../engine/trace-options';
import { formatCount, TraceError } from '../../traces/error';
import { holdsSpans, keysFor } from '../../traces/recording';
import { WorkbenchError } from '../errors';
import { fileAt } from './file';

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function filesBelow(top: string): string[] {
  const [folders, files]: string[][] = [[top], []];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (!entry.name.startsWith('.')) (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    }
    if (Math.max(files.length, folders.length) > 2 * TRACE_LIMITS.files)
      throw new WorkbenchError(
        'input',
        `${basename(top)} holds more than the limit of ${formatCount(TRACE_LIMITS.files)} files. Give a smaller folder.`,
      );
  }
  return files.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** What kind of recording a file is, or else why it is none. */
async function kindIn(path: string, reading: TraceReading): Promise<string | TraceError> {
  const file = fileAt(path);
  try {
    return (await holdsSpans(file, reading)) ? 'spans' : (await keysFor(file, reading)).name;
  } catch (error) {
    if (error instanceof TraceError) return error;
    throw error;
  }
}

/** The files that are recordings, and a note on the others, such as an error log. */
export async function recordingsIn(
  folder: string,
  reading: TraceReading = {},
): Promise<{ paths: string[]; notes: string[] }> {
  const files = filesBelow(folder);
  if (files.length === 0) throw new WorkbenchError('input', `There is no file in ${basename(folder)}.`);
  const kinds: (string | TraceError)[] = [];
  for (const path of files) kinds.push(await kindIn(path, reading));
  // If no file can be read, keep those that only lack a column, so that reading them reports which.
  const isRead = kinds.some((kind) => typeof kind === 'string');
  const hasKnown = kinds.some((kind) => typeof kind === 'string' && !/^a (?:table|text log)$/.test(kind));
  const isTaken = (kind: string | TraceError): boolean =>
    typeof kind === 'string' ? !hasKnown || !/^a (?:table|text log)$/.test(kind) : !isRead && kind.key[0] !== 'file';
  const paths = files.filter((_, at) => isTaken(kinds[at]));
  if (paths.length === 0) return { paths: files, notes: [] };
  const others = files.filter((path) => !paths.includes(path)).map((path) => relative(folder, path));
  const listed = others.slice(0, 5).join(', ') + (others.length > 5 ? ` and ${others.length - 5} more` : '');
  return {
    paths,
    notes: others.length > 0 ? [`not read, as they are not of the same kind as the other files: ${listed}`] : [],
  };
}
