// Folds the replications of a group into one curve as they are read, so that memory does not grow with their number.
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Episode } from '../engine/result';
import { largest } from './format';
import type { Group } from './groups';
import { type Curve, curveOf, tracksOf as storedTracks } from './series';

type Values = (number | null)[];

/** Each bucket's mean and variance by Welford's method, with its extremes. A curve without a value there is left out. */
export class FoldedCurve {
  readonly mean: Values = [];
  readonly min: Values = [];
  readonly max: Values = [];
  private readonly counts: number[] = [];
  private readonly squares: number[] = [];

  add(curve: Curve): void {
    curve.mean.forEach((value, bucket) => {
      if (bucket === this.counts.length) {
        for (const values of [this.mean, this.min, this.max]) values.push(null);
        for (const values of [this.counts, this.squares]) values.push(0);
      }
      if (value === null) return;
      const before = this.mean[bucket] ?? 0;
      const mean = before + (value - before) / ++this.counts[bucket];
      this.mean[bucket] = mean;
      this.squares[bucket] += (value - before) * (value - mean);
      this.min[bucket] = Math.min(this.min[bucket] ?? Infinity, curve.min[bucket] ?? value);
      this.max[bucket] = Math.max(this.max[bucket] ?? -Infinity, curve.max[bucket] ?? value);
    });
  }

  /** The bounds of each mean's 95% interval. None where no bucket has two values. */
  interval(): { low?: Values; high?: Values } {
    const critical = new Map([...new Set(this.counts)].map((count) => [count, tQuantile(0.975, count - 1)]));
    const margins = this.counts.map((count, bucket) =>
      count < 2 ? null : Number(critical.get(count)) * Math.sqrt(this.squares[bucket] / (count - 1) / count),
    );
    const bound = (sign: number): Values =>
      margins.map((margin, bucket) => (margin === null ? null : Number(this.mean[bucket]) + sign * margin));
    return margins.every((margin) => margin === null) ? {} : { low: bound(-1), high: bound(1) };
  }
}

export interface Folded {
  /** One for each track that was asked for. */
  curves: FoldedCurve[];
  bucketSeconds: number;
  /** Of the longest replication. */
  endSeconds: number;
  /** The first replication's episodes that begin at the same time in every replication. */
  sharedEpisodes: Episode[];
}

interface Request<Result> {
  signal: string;
  /** How many of the widest stored buckets make one. */
  smoothing: number;
  tracksOf(group: Group): number[];
  /** Keeps what is needed of one group, before the next is read. */
  keep(folded: Folded, group: Group): Result;
}

/**
 * Reads all groups with the same bucket width, since wider buckets have lower peaks. `isWidened` says that some runs
 * were stored with narrower ones.
 */
export function foldGroups<Result>(
  groups: readonly Group[],
  { signal, smoothing, tracksOf, keep }: Request<Result>,
): { results: Result[]; bucketSeconds: number; isWidened: boolean } {
  const widths = new Set(groups.map(({ runs }) => runs[0].details().series.bucketSeconds));
  // A replication that drained for longer may have wider buckets than the first, and then all are read once more.
  for (;;) {
    const widest = largest(widths);
    const results = groups.map((group) => {
      const tracks = tracksOf(group);
      const curves = tracks.map(() => new FoldedCurve());
      let endSeconds = 0;
      let sharedEpisodes: Episode[] | undefined;
      for (const run of group.runs) {
        const { series } = run.details();
        widths.add(series.bucketSeconds);
        const merged = Math.max(1, Math.round(widest / series.bucketSeconds)) * smoothing;
        // Replications that were stored by different versions need not have the same signals.
        const stored = storedTracks(series, signal).length;
        tracks.forEach((track, index) => track < stored && curves[index].add(curveOf(series, signal, track, merged)));
        endSeconds = Math.max(endSeconds, series.endSeconds);
        const starts = new Set(series.episodes.map(({ from }) => from));
        sharedEpisodes = (sharedEpisodes ?? series.episodes).filter(({ from }) => starts.has(from));
      }
      return keep(
        { curves, bucketSeconds: widest * smoothing, endSeconds, sharedEpisodes: sharedEpisodes ?? [] },
        group,
      );
    });
    if (largest(widths) === widest) return { results, bucketSeconds: widest * smoothing, isWidened: widths.size > 1 };
  }
}
