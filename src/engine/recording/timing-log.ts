import type { Clock } from '../kernel/event-queue';
import type { LatencySummary, SparseHistogram, TimingDetails, TimingSummary } from '../result';
import type { Timing } from '../timings';
import type { RecordedInterval } from './buckets';
import { binOf, Histogram, mergedInPairs, mergeHistograms, PERCENTILES, quantileOf } from './histogram';
import { ARRIVED_AT_NS, ENDED_AT_NS, FIELDS, Notes, TIME_NS } from './notes';
import type { Samples } from './samples';
import type { Windows } from './windows';

const NO_ROOM = new Notes(0);

/** Gets each task's time, a while after it has ended. */
export type OnTime = (timing: Timing, timeNs: number, arrivedAtNs: number) => void;

/** One timing of the tasks that completed: its summary, histograms, series and worst window. */
export class TimingLog {
  onTime: OnTime | undefined = undefined;

  protected notes = NO_ROOM;

  private readonly histogram = new Histogram();
  private byBucket: SparseHistogram[] = [];
  private whole: SparseHistogram | undefined = undefined;

  constructor(
    protected readonly clock: Clock,
    protected readonly warmupNs: number,
    readonly timing: Timing,
    readonly samples: Samples,
    readonly windows: Windows | undefined,
  ) {}

  /** For a task that completes now. It counts in the summary if it arrived at or after the warm-up. */
  add(timeNs: number, arrivedAtNs: number): void {
    if (this.notes.end === this.notes.values.length) this.makeRoom();
    const { notes } = this;
    const { values, end: at } = notes;
    values[at + TIME_NS] = timeNs;
    values[at + ARRIVED_AT_NS] = arrivedAtNs;
    values[at + ENDED_AT_NS] = this.clock.nowNs;
    notes.end = at + FIELDS;
  }

  /** Measures the times that were only noted so far. */
  catchUp(): void {
    if (this.notes.end === 0) return;
    this.measure(this.notes, TIME_NS);
    this.notes.end = 0;
  }

  /** Measures one field of some notes. */
  measure(notes: Notes, field: number): void {
    const { values, end } = notes;
    const { warmupNs, windows, onTime } = this;
    this.histogram.addEach(notes, field, warmupNs);
    this.samples.addEach(notes, field, warmupNs);
    for (let at = 0; windows !== undefined && at < end; at += FIELDS) {
      if (values[at + ARRIVED_AT_NS] >= warmupNs)
        windows.complete(values[at + ENDED_AT_NS], values[at + field], binOf(values[at + field]));
    }
    for (let at = 0; onTime !== undefined && at < end; at += FIELDS)
      onTime(this.timing, values[at + field], values[at + ARRIVED_AT_NS]);
  }

  close(interval: RecordedInterval): void {
    this.catchUp();
    this.samples.close(interval);
    const { byBucket } = this;
    const taken = this.histogram.take();
    if (interval.bucket < byBucket.length)
      byBucket[interval.bucket] = mergeHistograms([byBucket[interval.bucket], taken]);
    else byBucket[interval.bucket] = taken;
  }

  /** Merges the histograms of neighbouring buckets in pairs. */
  coarsen(): void {
    this.byBucket = mergedInPairs(this.byBucket);
  }

  /** Call this and the methods below when the run has ended. */
  details(): TimingDetails {
    return { histogram: (this.whole ??= this.histogram.whole()), byBucket: this.byBucket };
  }

  summary(): TimingSummary {
    const { histogram } = this.details();
    const count = this.samples.measuredCount(this.samples.total);
    const zeros = histogram.bins[0] === 0 ? histogram.counts[0] : 0;
    return {
      ...this.summarize(this.samples.total, this.quantilesNs()),
      ...(this.timing.shareLabel && { share: count > 0 ? (count - zeros) / count : null }),
      ...(this.windows && { worstWindow: this.windows.worst() }),
    };
  }

  /** A log that only measures the notes of another needs none of its own. */
  protected makeRoom(): void {
    if (this.notes === NO_ROOM) this.notes = new Notes();
    else this.catchUp();
  }

  protected quantilesNs(): (number | null)[] {
    return PERCENTILES.map((share) => quantileOf(this.details().histogram, share));
  }

  protected summarize(member: number, quantilesNs: (number | null)[]): LatencySummary {
    const { mean, min, max } = this.samples.summary(member);
    const [p50 = null, p95 = null, p99 = null, p999 = null] = quantilesNs.map((ns) =>
      ns === null || min === null || max === null ? null : Math.min(max, Math.max(min, ns / 1e9)),
    );
    return { mean, min, p50, p95, p99, p999, max };
  }
}
