import type { Clock } from '../kernel/event-queue';
import type { Sampler } from '../quantities/sampler';
import type { Trace } from '../trace-options';
import { replayedAtNs, type TraceOptions } from '../traces';
import type { Profile } from './profile';

/** No more tasks arrive. It is a small integer, so that a delay can cross a call unboxed. */
export const NEVER = -1;

/** When the tasks of one source arrive. All do so before the end of the run. */
export interface Arrivals {
  /** The whole nanoseconds from now until the next task, or NEVER. Call it at time 0, and then at each arrival. */
  nextDelayNs(): number;
}

/** Gaps that are drawn one after another. */
export class DrawnArrivals implements Arrivals {
  /** The fraction of a nanosecond that rounding left over. Carrying it keeps the rate exact. */
  private remainder = 0;

  constructor(
    private readonly clock: Clock,
    private readonly endNs: number,
    private readonly gaps: Sampler,
  ) {}

  nextDelayNs(): number {
    const gapNs = this.gaps.next() + this.remainder;
    const wholeNs = Math.floor(gapNs);
    this.remainder = gapNs - wholeNs;
    return this.clock.nowNs + wholeNs < this.endNs ? wholeNs : NEVER;
  }
}

/** Randomly drawn gaps, on a time axis that a profile rescales. */
export class ProfiledArrivals implements Arrivals {
  constructor(
    private readonly clock: Clock,
    private readonly endNs: number,
    private readonly gaps: Sampler,
    private readonly profile: Profile,
  ) {}

  nextDelayNs(): number {
    const { clock, profile } = this;
    profile.plainNs += this.gaps.next();
    profile.advance();
    const atNs = Math.max(clock.nowNs, profile.reachedAtNs);
    return atNs < this.endNs ? atNs - clock.nowNs : NEVER;
  }
}

/** The rows of a trace. */
export class ReplayedArrivals implements Arrivals {
  /** Of the task that `nextDelayNs` last told of. */
  row = -1;

  constructor(
    private readonly clock: Clock,
    private readonly endNs: number,
    readonly rows: Trace,
    private readonly pace: Pick<TraceOptions, 'speedup'>,
  ) {}

  nextDelayNs(): number {
    if (++this.row === this.rows.arrivalsNs.length) return NEVER;
    const atNs = replayedAtNs(this.rows.arrivalsNs[this.row], this.pace);
    return atNs < this.endNs ? atNs - this.clock.nowNs : NEVER;
  }
}
