import type { Clock } from '../kernel/event-queue';
import type { CommonOptions } from '../options';

/** The mean from warm-up to duration of a value that seldom changes, and needs no series. */
export class MeanOverTime {
  private area = 0;

  constructor(
    private readonly clock: Clock,
    private readonly options: CommonOptions,
  ) {}

  /** Each change counts for all the time that is left. */
  add(change: number): void {
    const { warmup, duration } = this.options;
    this.area += change * Math.max(0, duration - Math.max(warmup, this.clock.nowNs));
  }

  /** Call when the run has ended. */
  mean(): number {
    return this.area / (this.options.duration - this.options.warmup);
  }
}
