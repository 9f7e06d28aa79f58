import type { Clock } from '../../../kernel/event-queue';
import { binOf, binStart, COARSE_BINS, COARSE_SHIFT, rankOf } from '../../../recording/histogram';

/** How far the share of bad requests may lie above the usual one in a healthy system. */
const MARGIN = 0.05;
/** Recovery counts only if good times then last for this share of the time since the fault, and outweigh one bad request. */
const LEAST_STRETCH = 0.1;
/** After a recurring fault, trouble has lasted once its bad requests are this many, and three times those of any recovery. */
const LASTING_TROUBLE = 20;

/**
 * The time to recover, from when the last fault ended, or from when it began if it never does.
 *
 * A request is bad if it fails, or takes over twice the p99 that held before the first fault. Recovery is the moment
 * that best parts a time with too many bad requests from a time without: where the running sum of (bad − the share
 * allowed) is highest. So it needs no window, and one stray failure does not postpone it.
 *
 * Where faults recur, the run may end during one or just after it. The last recovery that had the time to show then
 * counts, unless the trouble since has been far worse than any that passed.
 */
export class Recovery {
  /** The latencies before the first fault, and none after it. */
  private before: Float64Array | null = new Float64Array(COARSE_BINS);
  private failedBefore = 0;
  /** Those of the warm-up count only while there are no others. */
  private isWarm = false;
  private slowAboveNs = Infinity;
  private allowedShare = MARGIN;

  private faultsInForce = 0;
  private changedAtNs = 0;
  private belowPeak = 0;
  private peakAtNs = 0;
  /** The running sum at its highest, since the faults last changed. */
  private peak = 0;

  private faultsThatEnd = 0;
  private lastRecovery: number | undefined;
  private worstPassedPeak = 0;
  private peaksSince = 0;

  constructor(
    private readonly clock: Clock,
    private readonly warmupNs: number,
    private readonly endNs: number,
    private readonly recurs: boolean,
  ) {}

  addFault(change: 1 | -1, willEnd: boolean): void {
    if (this.clock.nowNs >= this.endNs) return;
    if (this.before !== null) this.takeBaseline(this.before);
    else if (this.recurs) this.judgeStretch(this.clock.nowNs);
    if (willEnd) this.faultsThatEnd += change;
    this.faultsInForce += change;
    this.peak = 0;
    this.changedAtNs = this.peakAtNs = this.clock.nowNs;
    this.belowPeak = 0;
  }

  addRequest(hasFailed: boolean, arrivedAtNs: number): void {
    const { nowNs } = this.clock;
    if (nowNs > this.endNs) return;
    if (this.before === null) {
      this.belowPeak += this.allowedShare - Number(hasFailed || nowNs - arrivedAtNs > this.slowAboveNs);
      if (this.belowPeak >= 0) return;
      this.peak -= this.belowPeak;
      this.belowPeak = 0;
      this.peakAtNs = nowNs;
      return;
    }
    if (!this.isWarm && arrivedAtNs >= this.warmupNs) {
      this.isWarm = true;
      this.failedBefore = 0;
      this.before.fill(0);
    }
    if (this.isWarm && arrivedAtNs < this.warmupNs) return;
    if (hasFailed) this.failedBefore++;
    else this.before[binOf(nowNs - arrivedAtNs) >> COARSE_SHIFT]++;
  }

  /** In seconds, and nothing if no fault began. A `recovery` of null is never. `calm` is the time since all faults ended. */
  values(): { recovery?: number | null; calm?: number } {
    if (this.before !== null) return {};
    const { endNs, changedAtNs } = this;
    const calm = this.faultsInForce === 0 && { calm: (endNs - changedAtNs) / 1e9 };
    if (!this.recurs) return { recovery: this.recoveryBy(endNs), ...calm };
    this.judgeStretch(endNs);
    if (this.peaksSince > Math.max(LASTING_TROUBLE, 3 * this.worstPassedPeak)) return { recovery: null, ...calm };
    return this.lastRecovery === undefined ? {} : { recovery: this.lastRecovery, ...calm };
  }

  private recoveryBy(endNs: number): number | null {
    const { changedAtNs, peakAtNs } = this;
    const hasRecovered = this.belowPeak >= 1 - 1e-9 && endNs - peakAtNs >= LEAST_STRETCH * (endNs - changedAtNs);
    return hasRecovered ? (peakAtNs - changedAtNs) / 1e9 : null;
  }

  /** The stretch since the faults last changed, if it was one between faults. */
  private judgeStretch(endNs: number): void {
    if (this.faultsThatEnd > 0) return;
    const recovery = this.recoveryBy(endNs);
    this.peaksSince += Math.max(0, this.peak - (recovery === null ? this.belowPeak : 0));
    if (recovery === null) return;
    this.lastRecovery = recovery;
    this.worstPassedPeak = Math.max(this.worstPassedPeak, this.peaksSince);
    this.peaksSince = 0;
  }

  private takeBaseline(counts: Float64Array): void {
    this.before = null;
    const total = (bins: Float64Array): number => bins.reduce((sum, count) => sum + count, 0);
    const completed = total(counts);
    let slow = 0;
    if (completed > 0) {
      let left = rankOf(0.99, completed);
      const bin = counts.findIndex((count) => (left -= count) <= 0);
      this.slowAboveNs = 2 * binStart((bin + 1) << COARSE_SHIFT);
      slow = total(counts.subarray(binOf(this.slowAboveNs) >> COARSE_SHIFT));
    }
    this.allowedShare = MARGIN + (this.failedBefore + slow) / Math.max(1, this.failedBefore + completed);
  }
}
