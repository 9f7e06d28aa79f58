// A stored run keeps only sums, so single tasks are found by running it again. That is exact, since runs are deterministic.
import type { ReplayListener } from '../../engine/replay/stream';
import { Run } from '../../engine/run';
import { scenarioOf } from '../../scenario/point';
import type { OnProgress } from '../../traces/source';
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

/** For a replay that is expected to stop after this share of its run. */
export function progressUpTo(share: number, onProgress: OnProgress | undefined): OnProgress | undefined {
  return onProgress && ((done) => onProgress(done < share ? done / share : 1));
}

/** The run at its beginning, ready to be advanced. */
export function replayOf(
  { point, replication, summary }: FinishedRun,
  listener: ReplayListener,
  onProgress?: OnProgress,
): Run {
  if (summary.diagnosis.isMeasured) throw new AnalysisError('A measured run keeps only times, and no steps to follow.');
  return new Run(scenarioOf(point.settings), replication, { traces: point.traces, listener, onProgress });
}

/** Returns when the run ended, or undefined where the follower had enough before that. */
export function follow(finished: FinishedRun, follower: Follower, onProgress?: OnProgress): number | undefined {
  const listener = happeningsListener((happening) => happening.atNs <= follower.untilNs && follower.hear(happening));
  const run = replayOf(finished, { ...listener, wants: (task) => task === (follower.task ?? task) }, onProgress);
  run.advanceWhile(() => run.nowNs <= follower.untilNs);
  return run.isOver ? run.nowNs : undefined;
}
