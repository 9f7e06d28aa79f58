import type { Buckets, BucketedSignal, RecordedInterval } from './buckets';

/** Reads a total that only rises. */
export type RunningTotal = () => number;

/**
 * How much one running total rose in each bucket, over how much another did or else over the bucket's seconds: failures
 * a second, say, or hits for each lookup. The totals are read only at cuts, so it costs events nothing.
 */
export class Ratio implements BucketedSignal {
  private aboveBefore = 0;
  private belowBefore = 0;

  constructor(
    readonly buckets: Buckets,
    private readonly above: RunningTotal,
    private readonly below?: RunningTotal,
  ) {}

  close({ bucket, seconds }: RecordedInterval): void {
    const { tallies } = this.buckets;
    const cell = this.buckets.totalCell(bucket);
    const above = this.above();
    const below = this.below?.();
    const count = tallies.count(cell) + (below === undefined ? seconds : below - this.belowBefore);
    if (count === 0) return;
    // An interval may be a sliver of its bucket, and so must not set the extremes by itself.
    const sum = tallies.sum(cell) + above - this.aboveBefore;
    tallies.clear(cell);
    tallies.add(cell, count, sum, sum / count, sum / count);
    this.aboveBefore = above;
    this.belowBefore = below ?? 0;
  }
}
