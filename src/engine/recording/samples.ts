import type { SampleSummary } from '../result';
import { type Buckets, type BucketedSignal, type RecordedInterval, Tallies } from './buckets';
import { ARRIVED_AT_NS, FIELDS, NODE, type Notes } from './notes';

/** Values observed one at a time, such as latencies, for each member and for all of them. */
export class Samples implements BucketedSignal {
  /** Stands for all the members together, wherever a member is asked for. */
  readonly total: number;
  /** The open interval, in two cells for each member: the values that are not measured, and those that are. */
  private readonly tallies: Tallies;
  private readonly measured: Tallies;
  private readonly counts: Float64Array;

  /** Values are divided by `divisor` when they are reported: 1e9 turns nanoseconds into seconds. */
  constructor(
    readonly buckets: Buckets,
    readonly members: number,
    private readonly divisor: number,
    /** Which rows of the buckets it fills. */
    private readonly rows: 'all' | 'total' | 'members' = 'all',
  ) {
    this.total = members;
    this.tallies = new Tallies(2 * members);
    this.measured = new Tallies(members + 1);
    this.counts = new Float64Array(members);
  }

  /** Every value reaches the series. Only those with `isMeasured` reach the summary. */
  add(member: number, value: number, isMeasured: boolean): void {
    this.tallies.add(2 * member + Number(isMeasured), 1, value, value, value);
  }

  /** Adds one field of each note. With one member, their nodes are ignored. */
  addEach(notes: Notes, field: number, warmupNs: number): void {
    const { values, end } = notes;
    const { tallies, members } = this;
    if (members === 1 && notes.areAllMeasured) return tallies.addEach(1, notes, field);
    for (let at = 0; at < end; at += FIELDS) {
      const value = values[at + field];
      const member = members === 1 ? 0 : values[at + NODE] | 0;
      tallies.add((member << 1) | (values[at + ARRIVED_AT_NS] >= warmupNs ? 1 : 0), 1, value, value, value);
    }
  }

  close({ bucket }: RecordedInterval): void {
    const { buckets, tallies, measured, members, total } = this;
    for (let cell = 0; cell < 2 * members; cell++) {
      if (tallies.count(cell) === 0) continue;
      const member = cell >> 1;
      this.counts[member] += tallies.count(cell);
      if (this.rows !== 'total') buckets.tallies.absorb(buckets.cell(member, bucket), tallies, cell, 1 / this.divisor);
      if (this.rows !== 'members') buckets.tallies.absorb(buckets.totalCell(bucket), tallies, cell, 1 / this.divisor);
      if (cell & 1) {
        measured.absorb(member, tallies, cell);
        measured.absorb(total, tallies, cell);
      }
      tallies.clear(cell);
    }
  }

  /** Measured or not, until the last cut. */
  count(member: number): number {
    return this.counts[member];
  }

  measuredCount(member: number): number {
    return this.measured.count(member);
  }

  summary(member: number): SampleSummary {
    const { measured, divisor } = this;
    if (measured.count(member) === 0) return { mean: null, min: null, max: null };
    return {
      mean: measured.mean(member) / divisor,
      min: measured.min(member) / divisor,
      max: measured.max(member) / divisor,
    };
  }
}
