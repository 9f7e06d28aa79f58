import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { formatValue } from '../../analysis/format';
import { type Cores, fitRecording } from '../../traces/fit/fit';
import { WorkbenchError } from '../../workbench/errors';
import { nameOf } from '../../workbench/traces/file';
import { explaining, recordingAt, sourceOf, titleOf } from '../../workbench/traces/recordings';
import { replaceable, writeText } from '../../workbench/whole-file';
import { withReadingBar } from '../reading-progress';

interface FitFlags {
  cores?: string[];
  format?: string;
  output?: string;
}

function coresIn(flags: string[]): Cores {
  return flags.map((text) => {
    const [, service, count] = /^(?:(.+)=)?\s*([1-9]\d{0,5})$/.exec(text) ?? [];
    if (count === undefined) {
      throw new WorkbenchError(
        'input',
        `--cores cannot be "${text}". Write a whole number from 1, or SERVICE=N, such as db=4.`,
      );
    }
    return { service, cores: Number(count) };
  });
}

/** Relative where the log lies near the scenario, so that the two can move together. */
function pathFrom(output: string | undefined, path: string): string {
  const near = output === undefined ? path : relative(dirname(resolve(output)), path);
  return isAbsolute(near) || near.startsWith(`..${sep}..`) ? path : near.replaceAll(sep, '/');
}

/** A scenario has a key for a log's format, and this command has a flag. */
function withFlag(message: string): string {
  return message.replace('as `format`', 'with --format');
}

function namingTheFlag(error: Error): never {
  throw Object.assign(error, { message: withFlag(error.message) });
}

export async function fit(files: string[], { cores = [], format, output }: FitFlags): Promise<void> {
  const paths = files.map((file) => resolve(file));
  const target = output && replaceable(output, ...paths);
  const given = coresIn(cores);
  const { recording, sha256 } = await explaining(nameOf(paths), () =>
    withReadingBar((onProgress) => recordingAt({ paths }, { format }, onProgress)),
  ).catch(namingTheFlag);
  const source = sourceOf(
    paths.map((path) => pathFrom(output, path)),
    sha256,
  );
  const { text, read, notes, caveat, services } = await explaining(nameOf(paths), () =>
    fitRecording(recording, { name: titleOf(paths[0]), cores: given, source }),
  );

  console.error(`Read ${read}.`);
  for (const note of notes) console.error(`note: ${withFlag(note)}`);
  const busy = services.flatMap(({ name, utilization }) =>
    utilization === undefined ? [] : `${name} ${formatValue(utilization, 'share')}`,
  );
  if (busy.length > 0) console.error(`Utilization in the recording: ${busy.join(', ')}.`);
  if (caveat) console.error(`warning: ${caveat} with --cores N, or --cores SERVICE=N`);
  if (!target) return void process.stdout.write(text);
  await writeText(target, text);
  console.error(`Wrote ${output}.`);
}
