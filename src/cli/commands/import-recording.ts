import { inFlags } from '../../traces/advice';
import { FinishedRuns } from '../../workbench/store/finished-runs';
import { WorkbenchError } from '../../workbench/errors';
import { TraceFinder } from '../../workbench/traces/finder';
import { keepMeasured } from '../../workbench/traces/fitting';
import type { Workbench } from '../../workbench/workbench';
import { runToEnd } from '../progress';
import type { ReadingFlags } from '../reading-flags';
import { withProgressBar } from '../progress-bar';
import { namingFlags, recordingNamed } from '../recording-files';
import { printJson, printTables } from '../results';

export interface RecordingFlags extends ReadingFlags {
  json?: boolean;
}

/** Keeps the files as one measured run, and prints its figures. */
export async function importRecording(
  workbench: Workbench,
  files: string[],
  { json, ...flags }: RecordingFlags,
): Promise<void> {
  const { database } = workbench;
  const recording = await recordingNamed(files, flags).catch(namingFlags);
  const { experiment, isNew, warnings } = await withProgressBar('Reading', (onProgress) =>
    keepMeasured(database, new TraceFinder(database), recording, onProgress),
  ).catch(namingFlags);
  for (const warning of warnings) console.error(`warning: ${inFlags(warning)}`);
  const { name, done, error } = await runToEnd(workbench, experiment);
  if (done === 0) throw new WorkbenchError('failed', error ?? 'The import was cancelled.');
  const runs = new FinishedRuns(database).picked([String(experiment)]);
  if (json) return printJson(runs);
  printTables(runs);
  console.log(`\n#${experiment} ${name}: ${isNew ? 'added' : 'already there'} as a measured run.`);
}
