// What the app and the commands do with a recording: fit it, and keep it as a measured run.
import { basename, dirname } from 'node:path';
import { mean } from 'd3-array';
import { stringify } from 'yaml';
import { bottleneckInWords, callDiagram } from '../../analysis/diagram/calls';
import { layOut, shapeOf } from '../../analysis/diagram/layout';
import { fitDashboard } from '../../analysis/fitting/dashboard';
import { fitRecording } from '../../analysis/fitting/fit';
import type { Fit } from '../../analysis/fitting/written';
import { shapesOf } from '../../analysis/trace-profile';
import type { Mapping } from '../../scenario/data';
import { isError } from '../../scenario/diagnostics';
import { isBenchmark } from '../../traces/benchmark';
import { type CpuFile, readCpuFile } from '../../traces/cpu/series';
import type { Known } from '../../traces/fit/known';
import { requestRows } from '../../traces/measured';
import type { Recording } from '../../traces/recording';
import type { OnProgress } from '../../traces/source';
import type { FittedRecording, Params, Result } from '../api';
import { WorkbenchError } from '../errors';
import type { DashboardFigures } from '../../scenario/fit-sources';
import { readWithTraces } from '../planning';
import type { Database } from '../store/database';
import { FinishedRuns } from '../store/finished-runs';
import { insertExperiment } from '../store/submission';
import { rememberedFiles, rememberFile } from '../store/traces';
import { fileAt, nameOf } from './file';
import type { TraceFinder, TracePlace } from './finder';
import { withFileName, readingOf, recordingAt, sourceOf, sumOfRecording, titleOf } from './recordings';
import { sumOf } from './sums';

export interface RecordingFiles {
  paths: string[];
  /** What the scenario calls them. */
  names: string[];
  /** The trace keys that say how to read the files, as they are written in a scenario. */
  keys: Mapping;
  /** What to call the scenario or the run, if not after the first file. */
  title?: string;
}

/** A page names the files that it was handed by their sums. */
export async function offeredFiles(
  database: Database,
  { files, keys }: Params<'recordings.keep'>,
): Promise<RecordingFiles> {
  const paths: string[] = [];
  for (const { name, sha256 } of files) {
    let found: string[] | undefined;
    for (const each of rememberedFiles(database, sha256))
      if (!found && sha256 && (await sumOf(each))?.startsWith(sha256)) found = each;
    if (!found) throw new WorkbenchError('input', `${name} has changed or moved. Drop it here again.`);
    paths.push(found[0]);
  }
  return { paths, names: files.map(({ name }) => name), keys };
}

/** Returns the sum by which a scenario can then name the files together. */
export async function rememberTogether(database: Database, files: RecordingFiles): Promise<string> {
  const sha256 = await withFileName(nameOf(files.names), () => sumOfRecording(files));
  await database.write(() => rememberFile(database, sha256, files.paths));
  return sha256;
}

/** What the user knows, with the path of the file that `known.cpuFile` names. */
export interface Facts {
  known: Known;
  cpuPath?: string;
}

export function cpuFileAt(path: string, name: string): Promise<CpuFile> {
  return withFileName(basename(name), () => readCpuFile(fileAt(path, basename(name))));
}

/** A benchmark is called after its last file, since that is the one that is replayed and kept. */
async function glanceAt({
  paths,
  names,
  keys,
  title,
}: RecordingFiles): Promise<{ title: string; holdsBenchmark: boolean }> {
  const holdsBenchmark = await withFileName(nameOf(names), () => isBenchmark(fileAt(paths[0]), readingOf(keys)));
  return { title: title ?? titleOf(names[holdsBenchmark ? names.length - 1 : 0]), holdsBenchmark };
}

/** The share of a fit's progress that reading the recording stands for. */
const READING = { benchmark: 0.05, other: 0.7 };

/** `dropsStrays` is for the dialog, which keeps the facts of services that a new mapping has removed. */
export async function fitOfFiles(
  files: RecordingFiles,
  { known, cpuPath }: Facts,
  onProgress?: OnProgress,
  dropsStrays = false,
): Promise<{ fit: Fit; name: string; recording: Recording }> {
  const { names, keys } = files;
  const { title: name, holdsBenchmark } = await glanceAt(files);
  const cpuFile = cpuPath === undefined ? undefined : await cpuFileAt(cpuPath, known.cpuFile?.file ?? '');
  return withFileName(nameOf(names), async () => {
    const reading = holdsBenchmark ? READING.benchmark : READING.other;
    const { recording, sha256 } = await recordingAt(files, readingOf(keys), (share) => onProgress?.(reading * share));
    const lastSum = holdsBenchmark && (await sumOfRecording({ paths: files.paths.slice(-1) }));
    const fit = fitRecording(recording, {
      name,
      known,
      cpuFile,
      source: { ...sourceOf(names, sha256), ...keys },
      lastSource: lastSum ? sourceOf(names.slice(-1), lastSum) : undefined,
      dropsStrays,
      onProgress: (share) => onProgress?.(reading + (1 - reading) * share),
    });
    return { fit, name, recording };
  });
}

export async function fitFiles(
  database: Database,
  files: RecordingFiles,
  known: Known,
  onProgress: OnProgress,
): Promise<FittedRecording> {
  const { cpuFile } = known;
  const offered = cpuFile && (await offeredFiles(database, { files: [{ ...cpuFile, name: cpuFile.file }], keys: {} }));
  const { fit, name, recording } = await fitOfFiles(files, { known, cpuPath: offered?.paths[0] }, onProgress, true);
  await rememberTogether(database, files);
  const { graph, ...rest } = fit;
  const diagram = callDiagram(graph);
  const { arrivalsNs, cpuNs = new Float64Array() } = requestRows(recording);
  return {
    ...rest,
    name,
    calls: { diagram, layout: layOut(shapeOf(diagram)), bottleneck: bottleneckInWords(graph) },
    shapes: shapesOf({ arrivalsNs, cpuNs }),
    spanNs: arrivalsNs[arrivalsNs.length - 1],
    meanNs: mean(cpuNs) ?? NaN,
  };
}

export async function fitFigures(figures: DashboardFigures, known: Known): Promise<Result<'recordings.fitFigures'>> {
  const name = 'app';
  return { ...(await withFileName('The figures', () => fitDashboard(name, figures, known))), name };
}

/** Queues the measured run, unless the workspace has one of the same files that is not outdated. */
export async function keepMeasured(
  database: Database,
  finder: TraceFinder,
  files: RecordingFiles,
  onProgress?: OnProgress,
): Promise<{ experiment: number; isNew: boolean; warnings: string[] }> {
  const { paths, names, keys } = files;
  const { title } = await glanceAt(files);
  const name = `${title} (measured)`;
  const trace = { ...sourceOf(names, await rememberTogether(database, files)), ...keys };
  const text = stringify({ name, model: 'measured', drain: true, recording: { trace } }, { lineWidth: 0 });
  const existing = database.get<{ number: number }>(
    `SELECT number FROM experiments WHERE model = 'measured' AND text = ? AND failed + cancelled = 0 AND NOT isDeleted
     ORDER BY number DESC`,
    text,
  );
  if (existing && !new FinishedRuns(database).picked([String(existing.number)]).some(({ summary }) => summary.outdated))
    return { experiment: existing.number, isNew: false, warnings: [] };

  const place: TracePlace = { folder: dirname(paths[0]), limit: 'traces' };
  const { plan, diagnostics } = await readWithTraces({ text }, finder, place, true, onProgress);
  const messages = diagnostics.filter((each) => plan ?? isError(each)).map(({ message }) => message);
  if (!plan) throw new WorkbenchError('input', messages.join('\n'));
  const experiment = await database.write(() => insertExperiment(database, plan, { text, name }));
  return { experiment, isNew: true, warnings: messages };
}
