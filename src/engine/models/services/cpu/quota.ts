import { type CpuOptions, DEFAULT_PERIOD_NS } from '../scenario/cpu-options';

/** Linux's CFS bandwidth control: a pool of CPU time that is refilled in each period. An idle replica needs no event. */
export class Quota {
  private readonly periodNs: number;
  private readonly refillNs: number;
  private readonly mostNs: number;
  private poolNs: number;
  /** When the present period ends. */
  private refillAtNs: number;
  private hasWorked = false;
  private hasThrottled = false;

  /** Its periods begin at `phase` of a period after time 0. `count` is told of each with work, and of each that throttles. */
  constructor(
    { limit = 0, idle = 0, period = DEFAULT_PERIOD_NS, burst = 0 }: CpuOptions,
    phase: number,
    private readonly count: (what: 'worked' | 'throttled', atNs: number) => void,
  ) {
    this.periodNs = period;
    this.refillNs = this.poolNs = Math.round((limit - idle) * period);
    this.mostNs = this.refillNs + burst;
    this.refillAtNs = Math.round(phase * period) || period;
  }

  get isEmpty(): boolean {
    return this.poolNs < 0.5;
  }

  /** For a replica that starts. It has saved nothing up. */
  restart(nowNs: number): void {
    this.refill(nowNs);
    this.poolNs = this.refillNs;
  }

  refill(nowNs: number): void {
    if (nowNs < this.refillAtNs) return;
    const periods = Math.floor((nowNs - this.refillAtNs) / this.periodNs) + 1;
    this.poolNs = Math.min(this.mostNs, Math.max(0, this.poolNs) + periods * this.refillNs);
    this.refillAtNs += periods * this.periodNs;
    this.hasWorked = this.hasThrottled = false;
  }

  /** Accounts for a time within the present period, in which steps wanted a core and used `cpuNs`. */
  spend(cpuNs: number): void {
    const beganAtNs = Math.max(0, this.refillAtNs - this.periodNs);
    if (!this.hasWorked) this.count('worked', beganAtNs);
    if (this.isEmpty && !this.hasThrottled) this.count('throttled', beganAtNs);
    this.hasThrottled = this.isEmpty;
    this.hasWorked = true;
    this.poolNs -= cpuNs;
  }

  /** When the pool runs out while so many cores are used, or else when the period ends. */
  changesAtNs(nowNs: number, cores: number): number {
    return cores > 0 ? Math.min(this.refillAtNs, nowNs + Math.ceil(this.poolNs / cores)) : this.refillAtNs;
  }
}
