import type { Clock } from '../kernel/event-queue';
import type { LevelSummary } from '../result';
import { type Buckets, type BucketedSignal, type RecordedInterval, Tallies } from './buckets';

const VALUE = 0;
const SINCE_NS = 1;
const AREA = 2;
const MIN = 3;
const MAX = 4;
const FIELDS = 5;

/** The open interval of a level's total. It changes with every member, and fields are quicker than a typed array. */
class OpenTotal {
  value = 0;
  sinceNs = 0;
  area = 0;
  min = Infinity;
  max = -Infinity;

  change(change: number, nowNs: number): void {
    const { value } = this;
    const heldNs = nowNs - this.sinceNs;
    this.value = value + change;
    if (heldNs === 0) return;
    this.sinceNs = nowNs;
    this.area += value * heldNs;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }
}

/**
 * A quantity that holds its value between changes, such as a queue's length, for each member and in total.
 * A value that is held for no time at all leaves no trace, not even in the minimum and maximum.
 */
export class Level implements BucketedSignal {
  /** Stands for all the members together, wherever a member is asked for. */
  readonly total: number;
  /** These two hold the interval that is still open: for each member, and for the total. */
  private readonly state: Float64Array;
  private readonly open = new OpenTotal();
  private readonly closedAreas: Float64Array;
  protected readonly measured: Tallies;
  protected readonly divisors: Float64Array;
  /** Set only in a replay that wants counters. */
  onChange: ((member: number) => void) | undefined = undefined;

  /** With `capacities`, each value is reported as a share of its member's, and the total as a share of their sum. */
  constructor(
    protected readonly clock: Clock,
    readonly buckets: Buckets,
    members: number,
    capacities?: ArrayLike<number>,
  ) {
    this.total = members;
    this.state = new Float64Array(members * FIELDS);
    this.closedAreas = new Float64Array(members + 1);
    this.measured = new Tallies(members + 1);
    this.divisors = new Float64Array(members + 1).fill(1);
    if (capacities) {
      this.divisors.set(capacities);
      this.divisors[members] = this.divisors.subarray(0, members).reduce((total, capacity) => total + capacity, 0);
    }
    for (let member = 0; member <= members; member++) this.reopen(member);
  }

  of(member: number): number {
    return member === this.total ? this.open.value : this.state[member * FIELDS + VALUE];
  }

  /** The present value as it is reported. Null for a member that has no capacity. */
  shown(member: number): number | null {
    return this.divisors[member] > 0 ? this.of(member) / this.divisors[member] : null;
  }

  add(member: number, change: number): void {
    this.change(member * FIELDS, change);
    this.shift(change);
    this.onChange?.(member);
  }

  /** Changes the total alone, for a scope, whose one member needs no account of its own. */
  shift(change: number): void {
    this.open.change(change, this.clock.nowNs);
  }

  set(member: number, value: number): void {
    const change = value - this.of(member);
    if (change === 0) return;
    this.add(member, change);
    this.state[member * FIELDS + VALUE] = value;
  }

  /** The integral of the value from time 0 until now, in value × nanoseconds. */
  areaOf(member: number): number {
    this.catchUp(member);
    return this.closedAreas[member] + this.openArea(member);
  }

  close({ bucket, seconds, isMeasured }: RecordedInterval): void {
    if (seconds === 0) return;
    const { buckets } = this;
    for (let member = 0; member <= this.total; member++) {
      this.catchUp(member);
      this.tally(member, seconds, buckets.tallies, buckets.cell(member, bucket));
      if (isMeasured) this.tally(member, seconds, this.measured, member);
      this.reopen(member);
    }
  }

  /** Null for a member that had no capacity from warm-up to duration. */
  summary(member: number): LevelSummary | null {
    const { measured } = this;
    if (measured.count(member) === 0) return null;
    const final = this.shown(member) ?? 0;
    return { mean: measured.mean(member), min: measured.min(member), max: measured.max(member), final };
  }

  protected catchUp(member: number): void {
    if (member === this.total) this.shift(0);
    else this.change(member * FIELDS, 0);
  }

  /** Adds the member's open interval, which has lasted `seconds`, to a cell. Call `catchUp` first. */
  protected tally(member: number, seconds: number, into: Tallies, cell: number): void {
    const { state, open } = this;
    const isTotal = member === this.total;
    const min = isTotal ? open.min : state[member * FIELDS + MIN];
    const max = isTotal ? open.max : state[member * FIELDS + MAX];
    const divisor = this.divisors[member];
    into.add(cell, seconds, this.openArea(member) / 1e9 / divisor, min / divisor, max / divisor);
  }

  protected reopen(member: number): void {
    const { state, open } = this;
    this.closedAreas[member] += this.openArea(member);
    if (member === this.total) {
      open.area = 0;
      open.min = Infinity;
      open.max = -Infinity;
      return;
    }
    state[member * FIELDS + AREA] = 0;
    state[member * FIELDS + MIN] = Infinity;
    state[member * FIELDS + MAX] = -Infinity;
  }

  private openArea(member: number): number {
    return member === this.total ? this.open.area : this.state[member * FIELDS + AREA];
  }

  /** Accounts for the time since the last change, too. */
  private change(at: number, change: number): void {
    const { state } = this;
    const { nowNs } = this.clock;
    const heldNs = nowNs - state[at + SINCE_NS];
    const value = state[at + VALUE];
    state[at + VALUE] = value + change;
    if (heldNs === 0) return;
    state[at + SINCE_NS] = nowNs;
    state[at + AREA] += value * heldNs;
    if (value < state[at + MIN]) state[at + MIN] = value;
    if (value > state[at + MAX]) state[at + MAX] = value;
  }
}
