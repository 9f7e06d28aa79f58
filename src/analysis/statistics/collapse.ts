// A collapse that outlasts its cause: the fault or the surge is over, and most tasks still fail.
import { max, min, sum } from 'd3-array';
import type { Series } from '../../engine/result';
import { curveOf, tracksOf } from '../series';

/**
 * The run must continue for this share of its length after the cause, or a slow recovery would be taken for a collapse.
 */
const LEAST_AFTERMATH = 0.2;
/** A share of failures is judged over at least this share of the run. */
const LEAST_SAMPLE = 0.05;
const COLLAPSED_SHARE = 0.5;
const HEALTHY_SHARE = 0.1;

/**
 * Returns when the cause ended, in seconds, if the run was healthy before it under at least the final load and still
 * fails at the end.
 */
export function collapseAfter(series: Series, durationSeconds: number): number | undefined {
  const { bucketSeconds, episodes, episodesCutAt } = series;
  if (episodes.length === 0 && tracksOf(series, 'arrivalRate').length === 0) return undefined;
  const buckets = Math.floor(durationSeconds / bucketSeconds);
  const ratesOf = (id: string): number[] =>
    tracksOf(series, id).length > 0 ? curveOf(series, id, 0).mean.slice(0, buckets).map(Number) : [];
  const [failures, successes, planned] = ['failures', 'throughput', 'arrivalRate'].map(ratesOf);
  if (failures.length === 0 || episodesCutAt !== null) return undefined;

  const finalRate = planned.at(-1) ?? 0;
  const surge = [...planned.keys()].filter((bucket) => planned[bucket] > 1.01 * finalRate);
  const causes = [
    ...episodes,
    ...surge.map((bucket) => ({ from: bucket * bucketSeconds, to: (bucket + 1) * bucketSeconds })),
  ];
  const began = min(causes, ({ from }) => from) ?? Infinity;
  const ended = max(causes, ({ to }) => to) ?? 0;
  if (causes.length === 0 || ended > (1 - LEAST_AFTERMATH) * durationSeconds) return undefined;

  const failedShare = (counted: number[]): number => {
    const total = (rates: number[]): number => sum(counted, (bucket) => rates[bucket]);
    return counted.length < LEAST_SAMPLE * buckets ? NaN : total(failures) / (total(failures) + total(successes));
  };
  const all = [...failures.keys()];
  const before = all.filter(
    (bucket) => (bucket + 1) * bucketSeconds <= began && (planned[bucket] ?? 0) >= 0.99 * finalRate,
  );
  const atTheEnd = all.slice(-Math.ceil(LEAST_SAMPLE * buckets));
  return failedShare(before) < HEALTHY_SHARE && failedShare(atTheEnd) > COLLAPSED_SHARE ? ended : undefined;
}
