import type { Clock } from '../kernel/event-queue';
import { type Buckets, type RecordedInterval, Tallies } from './buckets';
import { Level } from './level';

/**
 * A level that is reported as a share of capacities that change, such as the busy cores of replicas that come and go.
 * Each moment counts as a share of the capacity at that moment. All start at 0, and one of 0 has no value meanwhile.
 */
export class ElasticLevel extends Level {
  /** The part of the open interval that lies before the latest change of capacity. */
  private readonly settled: Tallies;
  private readonly settledAtNs: Float64Array;

  constructor(clock: Clock, buckets: Buckets, members: number) {
    super(clock, buckets, members, new Float64Array(members));
    this.settled = new Tallies(members + 1);
    this.settledAtNs = new Float64Array(members + 1);
  }

  /** For capacity that members share, and so counts once in the total. */
  addShared(capacity: number): void {
    this.settle(this.total);
    this.divisors[this.total] += capacity;
  }

  resize(member: number, capacity: number, isShared = false): void {
    this.settle(member);
    this.addShared(isShared ? 0 : capacity - this.divisors[member]);
    this.divisors[member] = capacity;
    this.onChange?.(member);
  }

  override close({ bucket, isMeasured }: RecordedInterval): void {
    const { buckets, settled } = this;
    for (let member = 0; member <= this.total; member++) {
      this.settle(member);
      buckets.tallies.absorb(buckets.cell(member, bucket), settled, member);
      if (isMeasured) this.measured.absorb(member, settled, member);
      settled.clear(member);
    }
  }

  private settle(member: number): void {
    const seconds = (this.clock.nowNs - this.settledAtNs[member]) / 1e9;
    this.settledAtNs[member] = this.clock.nowNs;
    this.catchUp(member);
    if (seconds > 0 && this.divisors[member] > 0) this.tally(member, seconds, this.settled, member);
    this.reopen(member);
  }
}
