// The slow tasks that a waterfall offers to open.
import type { OnProgress } from '../traces/source';
import { slowTasksOf } from './figures/breakdown';
import type { Group } from './groups';
import type { FinishedRun } from './runs';

export interface SlowTask {
  /** Its number within its replication. */
  task: number;
  replication: number;
  seconds: number;
}

const LISTED = 6;

function slowestIn({ summary: { slowestTask, latency }, replication }: FinishedRun): SlowTask[] {
  return slowestTask === null ? [] : [{ task: slowestTask, replication, seconds: latency.max ?? 0 }];
}

/** The slowest of each replication, and the next slowest of the first, which a breakdown has followed. Slowest first. */
export async function slowTasksIn(group: Group, onProgress?: OnProgress): Promise<SlowTask[]> {
  const [first] = group.runs;
  const followed = group.part?.kind === 'service' ? [] : await slowTasksOf(group, onProgress);
  return [...group.runs.flatMap(slowestIn), ...followed.map((each) => ({ ...each, replication: first.replication }))]
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, 3 * LISTED)
    .filter(
      ({ task, replication }, at, all) =>
        all.findIndex((each) => each.task === task && each.replication === replication) === at,
    )
    .slice(0, LISTED);
}
