import type { Clock } from '../kernel/event-queue';
import { RUN_LIMITS } from '../limits';
import type { LatencySummary, SparseHistogram, TimingDetails, TimingSummary } from '../result';
import type { Timing } from '../timings';
import type { RecordedInterval } from './buckets';
import {
  binOf,
  CoarseHistogram,
  Histograms,
  mergedInPairs,
  mergeHistograms,
  PERCENTILES,
  quantileOf,
} from './histogram';
import type { Samples } from './samples';
import type { Windows } from './windows';

// The fields of one noted time.
export const NODE = 0;
export const TIME_NS = 1;
export const ARRIVED_AT_NS = 2;
export const ENDED_AT_NS = 3;
export const TASK = 4;
export const WAITED_NS = 5;
export const FIELDS = 6;

const BATCH = 256;
const NO_NOTES = new Float64Array(0);

/** Gets each task's time, a while after it has ended. */
export type OnTime = (timing: Timing, timeNs: number, arrivedAtNs: number) => void;

/**
 * One timing of the tasks that completed: its summary, histograms, series and worst window. Times are first only noted.
 * Measuring them in batches lets the cache misses of many nodes' tallies overlap instead of following each other.
 */
export class TimingLog {
  onTime: OnTime | undefined = undefined;

  protected noted = NO_NOTES;
  protected notedLength = 0;

  protected readonly histograms: Histograms;
  private readonly coarse = new CoarseHistogram();
  private byBucket: SparseHistogram[] = [];
  private whole: SparseHistogram | undefined = undefined;

  constructor(
    protected readonly clock: Clock,
    protected readonly warmupNs: number,
    readonly timing: Timing,
    readonly samples: Samples,
    readonly windows: Windows | undefined,
  ) {
    this.histograms = new Histograms(samples.members <= RUN_LIMITS.nodesWithPercentiles ? samples.members : 1);
  }

  /** For a task that completes now. It counts in the summary if it arrived at or after the warm-up. */
  add(timeNs: number, arrivedAtNs: number): void {
    if (this.notedLength === this.noted.length) this.makeRoom();
    const { noted } = this;
    const at = this.notedLength;
    noted[at + TIME_NS] = timeNs;
    noted[at + ARRIVED_AT_NS] = arrivedAtNs;
    noted[at + ENDED_AT_NS] = this.clock.nowNs;
    this.notedLength = at + FIELDS;
  }

  /** Measures the times that were only noted so far. */
  catchUp(): void {
    if (this.notedLength === 0) return;
    this.measure(this.noted, this.notedLength, TIME_NS);
    this.notedLength = 0;
  }

  /** Measures one field of some notes. A log of one member ignores their nodes. */
  measure(notes: Float64Array, end: number, field: number): void {
    const { histograms, coarse, samples, warmupNs, windows, onTime } = this;
    const hasOneMember = samples.members === 1;
    const hasOneRow = histograms.rows === 1;
    let areAlike = hasOneMember;
    for (let at = 0; at < end; at += FIELDS) {
      const bin = binOf(notes[at + field]);
      coarse.add(bin);
      if (notes[at + ARRIVED_AT_NS] < warmupNs) areAlike = false;
      else {
        histograms.add(hasOneRow ? 0 : notes[at + NODE] | 0, bin);
        windows?.complete(notes[at + ENDED_AT_NS], notes[at + field], bin);
      }
    }
    if (areAlike) samples.addEach(notes, field, end, FIELDS);
    for (let at = 0; !areAlike && at < end; at += FIELDS)
      samples.add(hasOneMember ? 0 : notes[at + NODE] | 0, notes[at + field], notes[at + ARRIVED_AT_NS] >= warmupNs);
    for (let at = 0; onTime && at < end; at += FIELDS)
      onTime(this.timing, notes[at + field], notes[at + ARRIVED_AT_NS]);
  }

  close(interval: RecordedInterval): void {
    this.catchUp();
    this.samples.close(interval);
    const { byBucket } = this;
    const taken = this.coarse.take();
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
    return { histogram: (this.whole ??= this.histograms.read(0, this.histograms.rows)), byBucket: this.byBucket };
  }

  summary(): TimingSummary {
    const { histogram } = this.details();
    const count = this.samples.measuredCount(this.samples.total);
    const zeros = histogram.bins[0] === 0 ? histogram.counts[0] : 0;
    const quantilesNs = PERCENTILES.map((share) => quantileOf(histogram, share));
    return {
      ...this.summarize(this.samples.total, quantilesNs),
      ...(this.timing.shareLabel && { share: count > 0 ? (count - zeros) / count : null }),
      ...(this.windows && { worstWindow: this.windows.worst() }),
    };
  }

  summaryAt(node: number): LatencySummary {
    const { histograms, samples } = this;
    const hasOwnHistogram = histograms.rows === samples.members;
    return this.summarize(
      node,
      hasOwnHistogram ? histograms.quantiles(node, samples.measuredCount(node), PERCENTILES) : [],
    );
  }

  /** A log that only measures the notes of another needs none of its own. */
  protected makeRoom(): void {
    if (this.noted === NO_NOTES) this.noted = new Float64Array(BATCH * FIELDS);
    else this.catchUp();
  }

  private summarize(member: number, quantilesNs: (number | null)[]): LatencySummary {
    const { mean, min, max } = this.samples.summary(member);
    const [p50 = null, p95 = null, p99 = null, p999 = null] = quantilesNs.map((ns) =>
      ns === null || min === null || max === null ? null : Math.min(max, Math.max(min, ns / 1e9)),
    );
    return { mean, min, p50, p95, p99, p999, max };
  }
}
