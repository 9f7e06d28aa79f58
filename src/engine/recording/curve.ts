import type { Clock } from '../kernel/event-queue';
import type { Buckets, BucketedSignal, RecordedInterval } from './buckets';

/** Describes a known function of time over the interval from `fromNs` to `toNs`. */
export type CurveShape = (fromNs: number, toNs: number) => { mean: number; min: number; max: number };

/** A quantity of the whole cluster that is known in advance, such as a planned arrival rate. It costs no events. */
export class PlannedCurve implements BucketedSignal {
  private lastCutNs = 0;

  constructor(
    private readonly clock: Clock,
    readonly buckets: Buckets,
    private readonly shape: CurveShape,
  ) {}

  close({ bucket, seconds }: RecordedInterval): void {
    if (seconds === 0) return;
    const { mean, min, max } = this.shape(this.lastCutNs, this.clock.nowNs);
    this.buckets.tallies.add(this.buckets.totalCell(bucket), seconds, mean * seconds, min, max);
    this.lastCutNs = this.clock.nowNs;
  }
}
