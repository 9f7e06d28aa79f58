import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { formatValue } from '../../analysis/format';
import { inFlags } from '../../traces/advice';
import type { GivenCores } from '../../traces/fit/fit';
import { WorkbenchError } from '../../workbench/errors';
import { validatedFit } from '../../workbench/traces/fitting';
import { replaceable, writeText } from '../../workbench/whole-file';
import type { ReadingFlags } from '../reading-flags';
import { withProgressBar } from '../progress-bar';
import { namingFlags, recordingNamed } from '../recording-files';

interface FitFlags extends ReadingFlags {
  cores?: string[];
  output?: string;
}

function coresIn(flags: string[]): GivenCores {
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

/** Never absolute, since that would name the user and their folders. No relative path leads to another drive. */
function pathFrom(output: string | undefined, path: string): string {
  const near = relative(output === undefined ? '.' : dirname(resolve(output)), path);
  return isAbsolute(near) ? basename(path) : near.replaceAll(sep, '/');
}

export async function fit(words: string[], { cores = [], output, ...flags }: FitFlags): Promise<void> {
  const given = coresIn(cores);
  const files = await recordingNamed(words, flags).catch(namingFlags);
  const target = output && replaceable(output, ...files.paths);
  const names = files.paths.map((path) => pathFrom(output, path));
  const { fit: fitted } = await withProgressBar('Reading', (onProgress) =>
    validatedFit({ ...files, names }, given, onProgress),
  ).catch(namingFlags);
  const { text, read, notes, caveat, services, realNames } = fitted;

  console.error(`Read ${read}.`);
  for (const note of notes) console.error(`note: ${inFlags(note)}`);
  const standing = realNames.map(([name, real]) => `${name} is ${real}`);
  if (standing.length > 0)
    console.error(
      `note: in the scenario, ${standing.join(', ')}${flags.keepNames ? '' : '; --keep-names keeps the names of hosts'}`,
    );
  const busy = services.flatMap(({ name, utilization }) =>
    utilization === undefined ? [] : `${name} ${formatValue(utilization, 'share')}`,
  );
  if (busy.length > 0) console.error(`Utilization in the recording: ${busy.join(', ')}.`);
  for (const { contradiction } of services) if (contradiction) console.error(`warning: ${contradiction}`);
  if (caveat) console.error(`warning: ${caveat} with --cores N, or --cores SERVICE=N`);
  if (!target) return void process.stdout.write(text);
  await writeText(target, text);
  console.error(`Wrote ${output}.`);
}
