// Turns samples into the shortest distribution that fits them. Each keeps their mean, since that sets the load.
import erfc from '@stdlib/math-base-special-erfc';
import { group as groupBy, quantileSorted, sum } from 'd3-array';
import { formatQuantity } from '../../engine/quantities/units';

/** As it is written in a scenario. */
export type Written = string | number | object;

const PERCENTILES = [0, 10, 25, 50, 75, 90, 95, 99, 99.9, 100];
/** Fewer samples cannot tell one shape from another. */
const ENOUGH = 20;
const MOST_COUNTS = 6;

export function rounded(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

export function time(ns: number, digits = 4): string | 0 {
  return ns < 1 ? 0 : formatQuantity('time', ns, digits);
}

type Spelling = (value: number, digits?: number) => string | number;

export function timesLike(samplesNs: ArrayLike<number>): Written {
  return distributionLike(samplesNs, time);
}

/** The samples as multiples of their mean, for a step's `scale`. Undefined where they hardly vary. */
export function scaleLike(samplesNs: ArrayLike<number>): Written | undefined {
  const meanNs = sum(samplesNs as number[]) / samplesNs.length;
  const written = distributionLike(samplesNs, (ns, digits = 3) => rounded(ns / meanNs, digits));
  return typeof written === 'object' ? written : undefined;
}

function distributionLike(samplesNs: ArrayLike<number>, spell: Spelling): Written {
  const sorted = Float64Array.from(samplesNs).sort();
  const { length } = sorted;
  const mean = sum(sorted) / length;
  const sd = Math.sqrt(sum(sorted, (ns) => (ns - mean) ** 2) / length);
  if (sd <= 0.02 * mean || mean < 1) return spell(mean);

  // A Kolmogorov-Smirnov test. Both candidates also match the variance, on which waiting times depend.
  const allowed = Math.max(0.02, 1.1 / Math.sqrt(length));
  const fits = (shareBelow: (ns: number) => number): boolean =>
    length >= ENOUGH && sorted.every((ns, rank) => Math.abs(shareBelow(ns) - (rank + 0.5) / length) <= allowed);
  if (Math.abs(sd / mean - 1) < 0.1 && fits((ns) => 1 - Math.exp(-ns / mean)))
    return { type: 'exponential', mean: spell(mean) };
  const variance = Math.log(1 + (sd / mean) ** 2);
  if (fits((ns) => erfc((Math.log(mean / ns) - variance / 2) / Math.sqrt(2 * variance)) / 2)) {
    return { type: 'lognormal', mean: spell(mean), sd: spell(sd, 3) };
  }
  return empirical(sorted, mean, spell);
}

function empirical(sorted: Float64Array, mean: number, spell: Spelling): Written {
  const { length } = sorted;
  const percents = PERCENTILES.filter((each) => each % 50 === 0 || Math.min(each, 100 - each) * length >= 200);
  const values = percents.map(
    (percent) => quantileSorted(sorted as ArrayLike<number> as number[], percent / 100) as number,
  );
  const last = values.length - 1;
  if (length >= ENOUGH) {
    // The last percentile is set to keep the tail's mean. Interpolating up to the largest sample would let one outlier
    // inflate the whole tail.
    const tail = sorted.subarray(Math.round((percents[last - 1] / 100) * length));
    values[last] = Math.max(values[last - 1], (2 * sum(tail)) / tail.length - values[last - 1]);
  }
  const drawn = sum(values.slice(1), (value, at) => ((percents[at + 1] - percents[at]) * (value + values[at])) / 200);
  return {
    type: 'empirical',
    percentiles: new Map(percents.map((percent, at) => [percent, spell((values[at] * mean) / drawn, 3)])),
  };
}

export function countsLike(counts: number[]): Written {
  const sorted = counts.toSorted((a, b) => a - b);
  let parts = [...groupBy(sorted, (count) => count).values()];
  if (parts.length === 1) return sorted[0];
  if (parts.length > MOST_COUNTS) {
    const cuts = [0, 0.25, 0.5, 0.75, 0.95, 1].map((share) => Math.floor(share * sorted.length));
    parts = cuts
      .slice(1)
      .map((end, at) => sorted.slice(cuts[at], end))
      .filter((part) => part.length > 0);
  }
  // The model rounds a count up or down at random, so that a fraction keeps its mean.
  const of = parts.map((part) => ({ weight: part.length, value: rounded(sum(part) / part.length, 4) }));
  return { type: 'mixture', of };
}
