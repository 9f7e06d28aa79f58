import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { fitDashboard } from '../../analysis/fitting/dashboard';
import { findingsInWords, type Fit } from '../../analysis/fitting/written';
import { formatValue } from '../../analysis/format';
import { capitalized } from '../../analysis/labels';
import { inFlags } from '../../traces/advice';
import { matchesInWords } from '../../traces/cpu/matching';
import { WorkbenchError } from '../../workbench/errors';
import { fitOfFiles } from '../../workbench/traces/fitting';
import { sumOfRecording, withFileName } from '../../workbench/traces/recordings';
import { replaceable, writeText } from '../../workbench/whole-file';
import { dashboardIn, type KnownFlags, knownIn } from '../known-flags';
import { withProgressBar } from '../progress-bar';
import { keysIn, type ReadingFlags } from '../reading-flags';
import { namingFlags, recordingNamed } from '../recording-files';

interface FitFlags extends ReadingFlags, KnownFlags {
  output?: string;
  json?: boolean;
}

/** Never absolute, since that would name the user and their folders. No relative path leads to another drive. */
function pathFrom(output: string | undefined, path: string): string {
  const near = relative(output === undefined ? '.' : dirname(resolve(output)), path);
  return isAbsolute(near) ? basename(path) : near.replaceAll(sep, '/');
}

/** Returns the fit, and where it may be written. */
async function fitOf(words: string[], flags: FitFlags): Promise<[Fit, string | undefined]> {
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
  const files = await recordingNamed(words, flags);
  const cpuPath = cpuFile && resolve(cpuFile);
  if (cpuPath) {
    const sha256 = await withFileName(cpuFile, () => sumOfRecording({ paths: [cpuPath] }));
    known.cpuFile = { file: pathFrom(output, cpuPath), sha256: sha256.slice(0, 12), match };
  }
  const target = output && replaceable(output, ...files.paths, ...(cpuPath ? [cpuPath] : []));
  const names = files.paths.map((path) => pathFrom(output, path));
  const { fit: fitted } = await withProgressBar('Fitting', (onProgress) =>
    fitOfFiles({ ...files, names }, { known, cpuPath }, onProgress),
  );
  return [fitted, target];
}

/** Labels can name hosts, so the match of the CPU series is shown here and is not in the scenario. */
function notesOf({ notes, matches, services }: Fit): string[] {
  const isPlain = matches.length === 0 || (matches.length === 1 && services.length === 1);
  return isPlain ? notes : [...notes, matchesInWords(matches)];
}

function report(fitted: Fit, keepsNames: boolean): void {
  const { read, caveat, services, realNames } = fitted;
  console.error(`Read ${read}.`);
  for (const note of notesOf(fitted)) console.error(`note: ${inFlags(note)}`);
  const standing = realNames.map(([name, real]) => `${name} is ${real}`);
  if (standing.length > 0)
    console.error(
      `note: in the scenario, ${standing.join(', ')}${keepsNames ? '' : '; --keep-names keeps the names of hosts'}`,
    );
  const busy = services.flatMap(({ name, utilization }) =>
    utilization === undefined ? [] : `${name} ${formatValue(utilization, 'share')}`,
  );
  if (busy.length > 0) console.error(`Utilization in the recording: ${busy.join(', ')}.`);
  for (const finding of findingsInWords(fitted)) console.error(`${capitalized(finding)}.`);
  for (const { contradiction } of services) if (contradiction) console.error(`warning: ${inFlags(contradiction)}`);
  if (caveat) console.error(`warning: ${caveat} with --cores N, or --cores SERVICE=N`);
}

function jsonOf(fitted: Fit): object {
  const { text, capacity, errors, busyErrors, caveat, services } = fitted;
  const warnings = [...services.map(({ contradiction }) => contradiction), caveat];
  return {
    scenario: text,
    capacity: capacity ?? null,
    errors: errors ?? null,
    busyErrors: busyErrors ?? null,
    notes: [...warnings.filter((warning) => warning !== undefined), ...notesOf(fitted)].map(inFlags),
  };
}

export async function fit(words: string[], flags: FitFlags): Promise<void> {
  const [fitted, target] = await fitOf(words, flags).catch(namingFlags);
  report(fitted, Boolean(flags.keepNames));
  if (target) await writeText(target, fitted.text);
  if (target) console.error(`Wrote ${flags.output}.`);
  if (flags.json) console.log(JSON.stringify(jsonOf(fitted), undefined, 2));
  else if (!target) process.stdout.write(fitted.text);
}
