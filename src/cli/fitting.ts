// The fit that the words and flags of `fit` ask for, and its JSON.
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { fitDashboard } from '../analysis/fitting/dashboard';
import type { Fit, RunErrors } from '../analysis/fitting/written';
import { inFlags } from '../traces/advice';
import { matchesInWords } from '../traces/cpu/matching';
import type { OnProgress } from '../traces/source';
import { WorkbenchError } from '../workbench/errors';
import { fitOfFiles } from '../workbench/traces/fitting';
import { sumOfRecording, withFileName } from '../workbench/traces/recordings';
import { replaceable } from '../workbench/whole-file';
import { dashboardIn, type KnownFlags, knownIn } from './known-flags';
import { keysIn, type ReadingFlags } from './reading-flags';
import { recordingNamed } from './recording-files';

export interface FitFlags extends ReadingFlags, KnownFlags {
  output?: string;
  json?: boolean;
}

/** Never absolute, since that would name the user and their folders. No relative path leads to another drive. */
function pathFrom(output: string | undefined, path: string): string {
  const near = relative(output === undefined ? '.' : dirname(resolve(output)), path);
  return isAbsolute(near) ? basename(path) : near.replaceAll(sep, '/');
}

/** Returns the fit, and where it may be written. */
export async function fitOf(
  words: string[],
  flags: FitFlags,
  onProgress: OnProgress,
  onNote?: (note: string) => void,
): Promise<[Fit, string | undefined]> {
  const { output } = flags;
  const { known, cpuFile, match } = knownIn(flags);
  const dashboard = dashboardIn(flags);
  if (Boolean(dashboard) === words.length > 0)
    throw new WorkbenchError('input', "Give either a recording's files, or a dashboard's --rate and --latency.");
  if (dashboard) {
    if (cpuFile ?? Object.values(keysIn(flags)).find((value) => value !== undefined))
      throw new WorkbenchError('input', "With a dashboard's figures no file is read. Give --cpu as a number of cores.");
    const target = output && replaceable(output);
    return [await withFileName('The figures', () => fitDashboard('app', dashboard, known)), target];
  }
  const files = await recordingNamed(words, flags, onNote);
  const cpuPath = cpuFile && resolve(cpuFile);
  if (cpuPath) {
    const sha256 = await withFileName(cpuFile, () => sumOfRecording({ paths: [cpuPath] }));
    known.cpuFile = { file: pathFrom(output, cpuPath), sha256: sha256.slice(0, 12), match };
  }
  const target = output && replaceable(output, ...files.paths, ...(cpuPath ? [cpuPath] : []));
  const names = files.paths.map((path) => pathFrom(output, path));
  const { fit: fitted } = await fitOfFiles({ ...files, names }, { known, cpuPath }, onProgress);
  return [fitted, target];
}

/** Labels can name hosts, so the match of the CPU series is shown here and is not in the scenario. */
export function notesOf({ notes, matches, services }: Fit): string[] {
  const isPlain = matches.length === 0 || (matches.length === 1 && services.length === 1);
  return isPlain ? notes : [...notes, matchesInWords(matches)];
}

export function jsonOfFit(
  fitted: Fit,
): { scenario: string; notes: string[]; runs?: RunErrors[] } & Record<
  'capacity' | 'errors' | 'busyErrors',
  object | null
> {
  const { text, capacity, errors, busyErrors, caveat, services, serving } = fitted;
  const warnings = [...(serving?.doubts ?? []), ...services.map(({ contradiction }) => contradiction), caveat];
  return {
    scenario: text,
    capacity: capacity ?? null,
    errors: errors ?? null,
    busyErrors: busyErrors ?? null,
    ...(serving && { runs: serving.errors }),
    notes: [...warnings.filter((warning) => warning !== undefined), ...notesOf(fitted)].map(inFlags),
  };
}
