import type { CommonOptions } from '../options';
import type { WorstWindow } from '../result';
import { binMiddle, BINS, PERCENTILES, rankOf } from './histogram';

/** A window slides by this fraction of its length at a time. */
const STEPS = 8;

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

/**
 * Finds the worst window between warm-up and duration. A task counts when it ends, as in a monitoring system. Those
 * that end in a drain count in the last window, since by themselves they would be only the slowest. Report in order of time.
 */
export class Windows {
  private readonly stepNs: number;
  private readonly lastStep: number;
  private step = 0;
  // Each of the latest steps has a slot, and the histogram has one more for their sum.
  private readonly completed = new Float64Array(STEPS);
  private readonly failed = new Float64Array(STEPS);
  private readonly latencyNs = new Float64Array(STEPS);
  private readonly counts = new Uint32Array((STEPS + 1) * BINS);
  private lowestBin = BINS;
  private highestBin = 0;

  private worstFailed = -1;
  private worstMeanNs = -1;
  private readonly worstBins = PERCENTILES.map(() => -1);

  constructor(
    private readonly options: CommonOptions,
    private readonly windowNs: number,
  ) {
    this.stepNs = windowNs / STEPS;
    this.lastStep = Math.ceil((options.duration - options.warmup) / this.stepNs) - 1;
  }

  complete(atNs: number, latencyNs: number, bin: number): void {
    const slot = this.slotAt(atNs);
    this.completed[slot]++;
    this.latencyNs[slot] += latencyNs;
    this.counts[slot * BINS + bin]++;
    this.counts[STEPS * BINS + bin]++;
    if (bin < this.lowestBin) this.lowestBin = bin;
    if (bin > this.highestBin) this.highestBin = bin;
  }

  fail(atNs: number): void {
    this.failed[this.slotAt(atNs)]++;
  }

  /** Call when the run has ended. */
  worst(): WorstWindow {
    this.slotAt(Infinity);
    this.judge();
    const [p50, p95, p99, p999] = this.worstBins.map((bin) => (bin < 0 ? null : binMiddle(bin) / 1e9));
    const mean = this.worstMeanNs < 0 ? null : this.worstMeanNs / 1e9;
    return { seconds: this.windowNs / 1e9, mean, p50, p95, p99, p999 };
  }

  /** The largest share that failed, of the tasks that ended in one window. Call after `worst`. */
  worstFailedShare(): number | null {
    return this.worstFailed < 0 ? null : this.worstFailed;
  }

  private slotAt(atNs: number): number {
    const step = Math.min(this.lastStep, Math.floor((atNs - this.options.warmup) / this.stepNs));
    // After this many slides the window is empty, and stays so.
    for (let slides = 0; this.step < step && slides < STEPS; slides++) {
      if (this.step >= STEPS - 1) this.judge();
      this.empty(++this.step % STEPS);
    }
    this.step = step;
    return step % STEPS;
  }

  private empty(slot: number): void {
    const { counts } = this;
    for (let bin = this.lowestBin; this.completed[slot] > 0 && bin <= this.highestBin; bin++) {
      counts[STEPS * BINS + bin] -= counts[slot * BINS + bin];
      counts[slot * BINS + bin] = 0;
    }
    this.completed[slot] = this.failed[slot] = this.latencyNs[slot] = 0;
  }

  private judge(): void {
    const completed = sum(this.completed);
    const failed = sum(this.failed);
    if (completed + failed > 0) this.worstFailed = Math.max(this.worstFailed, failed / (completed + failed));
    if (completed === 0) return;
    this.worstMeanNs = Math.max(this.worstMeanNs, sum(this.latencyNs) / completed);
    let bin = this.lowestBin - 1;
    let seen = 0;
    PERCENTILES.forEach((share, index) => {
      for (const rank = rankOf(share, completed); seen < rank;) seen += this.counts[STEPS * BINS + ++bin];
      this.worstBins[index] = Math.max(this.worstBins[index], bin);
    });
  }
}
