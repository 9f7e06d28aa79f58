// A stored run keeps only sums, so single tasks are found by running it again. That is exact, since runs are deterministic.
import type { ReplayListener } from '../../engine/replay/stream';
import { Run } from '../../engine/run';
import { scenarioOf } from '../../scenario/point';
import { AnalysisError } from '../comparison';
import type { FinishedRun } from '../runs';
import { type Happening, happeningsListener } from './happenings';

export interface Follower {
  /** The only task to follow, if not all. Changes of mode are always reported. */
  readonly task?: number;
  /** Nothing later is wanted. It may be lowered along the way. */
  readonly untilNs: number;
  hear(happening: Happening): void;
}

/** The run at its beginning, ready to be advanced. */
export function replayOf({ point, replication, summary }: FinishedRun, listener: ReplayListener): Run {
  if (summary.diagnosis.isMeasured) throw new AnalysisError('A measured run keeps only times, and no steps to follow.');
  return new Run(scenarioOf(point.settings), replication, { traces: point.traces, listener });
}

/** Returns when the run ended, or undefined where the follower had enough before that. */
export function follow(finished: FinishedRun, follower: Follower): number | undefined {
  const listener = happeningsListener((happening) => happening.atNs <= follower.untilNs && follower.hear(happening));
  const run = replayOf(finished, { ...listener, wants: (task) => task === (follower.task ?? task) });
  run.advanceWhile(() => run.nowNs <= follower.untilNs);
  return run.isOver ? run.nowNs : undefined;
}
