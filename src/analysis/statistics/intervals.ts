import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { sum } from 'd3-array';

/** A mean over replications. The 95% interval is `mean` ± `margin`, and needs two values or more. */
export interface Estimate {
  mean: number;
  margin: number | null;
  count: number;
}

const criticalValues: number[] = [];

/** Replications that measured nothing are left out. */
export function estimate(values: readonly (number | null)[]): Estimate | null {
  const known = values.filter((value) => value !== null);
  const count = known.length;
  if (count === 0) return null;
  const mean = sum(known) / count;
  if (count === 1) return { mean, margin: null, count };
  const variance = sum(known, (value) => (value - mean) ** 2) / (count - 1);
  criticalValues[count] ??= tQuantile(0.975, count - 1);
  return { mean, margin: criticalValues[count] * Math.sqrt(variance / count), count };
}

export interface Difference extends Estimate {
  /** The baseline's mean over the same replications. */
  baseline: number;
  verdict: 'lower' | 'higher' | 'within noise' | 'identical' | 'noise unknown';
}

/**
 * Pairs values by replication number, since equal numbers meet the same tasks. `resolution` is the share of a value
 * below which it cannot be measured, so that a smaller difference is never called real.
 */
export function pairedDifference(
  values: ReadonlyMap<number, number | null>,
  baselines: ReadonlyMap<number, number | null>,
  resolution = 0,
): Difference | null {
  const pairs = [...values].flatMap(([replication, value]) => {
    const base = baselines.get(replication) ?? null;
    return value === null || base === null ? [] : [{ value, base }];
  });
  const difference = estimate(pairs.map(({ value, base }) => value - base));
  if (!difference) return null;
  const baseline = sum(pairs, ({ base }) => base) / pairs.length;
  const { mean, margin } = difference;
  let verdict: Difference['verdict'] = mean < 0 ? 'lower' : 'higher';
  if (margin === null) verdict = 'noise unknown';
  else if (pairs.every(({ value, base }) => value === base)) verdict = 'identical';
  else if (Math.abs(mean) <= Math.max(margin, resolution * Math.abs(baseline))) verdict = 'within noise';
  return { ...difference, baseline, verdict };
}
