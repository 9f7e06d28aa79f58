// What `run` and `check` share: from a scenario's file to its finished runs.
import { accessSync, constants } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { counted } from '../analysis/format';
import type { FinishedRun } from '../analysis/runs';
import { workOf } from '../scenario/work';
import { WorkbenchError } from '../workbench/errors';
import { getExperiment } from '../workbench/store/experiments';
import { FinishedRuns } from '../workbench/store/finished-runs';
import { insertExperiment, type Shard } from '../workbench/store/submission';
import { replaceable } from '../workbench/whole-file';
import type { Workbench } from '../workbench/workbench';
import { openWorkbench, scratchFolder, type WorkspaceFlags } from './host';
import { failuresOf, runToEnd, workersFor } from './progress';
import { loadScenario, type ScenarioFlags, type ScenarioInput } from './scenario-input';

export interface RunningFlags extends ScenarioFlags, WorkspaceFlags {
  save: boolean;
  shard?: Shard;
}

export interface Finished {
  workbench: Workbench;
  number: number;
  runs: FinishedRun[];
  /** Whether no run failed or was cancelled. */
  isWhole: boolean;
}

interface Steps {
  /** May refuse the scenario, or change its plan. */
  prepare(input: ScenarioInput): ScenarioInput;
  finish(finished: Finished): Promise<void>;
}

/** A wrong folder is found now, and not after hours of runs. */
export function checkWritable(file: string, scenario: string): void {
  replaceable(file, scenario);
  try {
    accessSync(dirname(resolve(file)), constants.W_OK);
  } catch {
    throw new WorkbenchError('input', `Cannot write ${file}: its folder is missing or read-only.`);
  }
}

export async function runScenario(file: string, flags: RunningFlags, { prepare, finish }: Steps): Promise<void> {
  let workbench: Workbench | undefined;
  const opened = async (): Promise<Workbench> =>
    (workbench ??= await openWorkbench(
      flags.save ? flags : { ...flags, workspace: join(scratchFolder(), 'unsaved.rackbench') },
    ));
  try {
    const loaded = await loadScenario(file, flags, async () => (await opened()).database);
    const input = loaded && prepare(loaded);
    if (input) await runIn(await opened(), input, flags, finish);
  } finally {
    await workbench?.close();
  }
}

async function runIn(
  workbench: Workbench,
  input: ScenarioInput,
  flags: RunningFlags,
  finish: Steps['finish'],
): Promise<void> {
  const { database } = workbench;
  const { plan } = input;
  workbench.queue.warmUp(workersFor(workOf(plan), flags.jobs));
  const number = await database.write(() =>
    insertExperiment(database, plan, { ...input, overrides: flags.set, shard: flags.shard }),
  );
  const elsewhere = getExperiment(database, number).cancelled;
  const { done, failed, cancelled, reused, runs: total } = await runToEnd(workbench, number);
  const isWhole = done >= total - elsewhere;

  await finish({ workbench, number, runs: new FinishedRuns(database).picked([String(number)]), isWhole });
  if (flags.save)
    console.error(`Saved as experiment ${number}${reused > 0 ? `; reused ${counted(reused, 'earlier run')}` : ''}.`);

  for (const failure of await failuresOf(workbench, number)) console.error(`error: ${failure}`);
  if (!isWhole) {
    throw new WorkbenchError(
      'failed',
      `Of ${counted(total - elsewhere, 'run')}, ${failed} failed and ${cancelled - elsewhere} were cancelled.`,
    );
  }
}
