import type { PathDraws } from '../../../kernel/path-draws';
import type { Distribution } from '../../../quantities/distribution';
import { KeyedSampler } from '../../../quantities/keyed-sampler';
import type { PausesOptions } from '../scenario/cpu-options';

/** When one replica stops all its steps, as for a garbage collection. None begins by the clock after `durationNs`. */
export class Pauses {
  isPaused = false;
  private readonly gaps: KeyedSampler;
  private readonly lengths: KeyedSampler;
  private readonly isByCpu: boolean;
  private drawn = 0;
  /** When this pause ends or the next begins, as far as the clock decides that. */
  private dueAtNs = Infinity;
  private cpuLeftNs = Infinity;

  /** `path` tells its draws from those of other replicas. */
  constructor(
    options: PausesOptions,
    private readonly draws: PathDraws,
    private readonly path: number,
    private readonly durationNs: number,
  ) {
    this.isByCpu = options.perCpu !== undefined;
    this.gaps = new KeyedSampler((options.perCpu ?? options.every) as Distribution, draws);
    this.lengths = new KeyedSampler(options.for, draws);
  }

  /** For a replica that starts. Its first pause comes at a random share of a gap, so that replicas do not pause together. */
  restart(nowNs: number): void {
    this.planNext(nowNs, this.draws.at(this.drawn, this.path ^ 2).uniform());
  }

  spend(cpuNs: number): void {
    this.cpuLeftNs -= cpuNs;
  }

  /** Begins or ends a pause if that is due. */
  update(nowNs: number): void {
    if (nowNs < this.dueAtNs && this.cpuLeftNs >= 0.5) return;
    if (this.isPaused) return this.planNext(nowNs, 1);
    this.isPaused = true;
    this.cpuLeftNs = Infinity;
    this.dueAtNs = nowNs + this.lengths.wholeAt(this.drawn, this.path ^ 1);
  }

  /** While so many cores are used. */
  changesAtNs(nowNs: number, cores: number): number {
    return cores > 0 ? Math.min(this.dueAtNs, nowNs + Math.ceil(this.cpuLeftNs / cores)) : this.dueAtNs;
  }

  private planNext(nowNs: number, share: number): void {
    const gapNs = Math.max(1, Math.round(share * this.gaps.at(this.drawn++, this.path)));
    this.isPaused = false;
    this.cpuLeftNs = this.isByCpu ? gapNs : Infinity;
    this.dueAtNs = this.isByCpu || nowNs + gapNs >= this.durationNs ? Infinity : nowNs + gapNs;
  }
}
