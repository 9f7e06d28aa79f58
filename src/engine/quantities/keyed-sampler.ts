import type { PathDraws } from '../kernel/path-draws';
import type { Distribution } from './distribution';
import { draw } from './draw';

/** Draws from a distribution that are decided by their subject and path. */
export class KeyedSampler {
  /** Index 0 holds the latest draw. Returning a fraction from a call that is not inlined would allocate. */
  private readonly drawn = new Float64Array(1);
  private readonly isConstant: boolean;
  /** Enables a fast path for the commonest distribution. It is 0 for the others. */
  private readonly exponentialMean: number;

  constructor(
    private readonly distribution: Distribution,
    private readonly draws: PathDraws,
  ) {
    this.isConstant = distribution.type === 'constant';
    this.exponentialMean = distribution.type === 'exponential' ? distribution.mean : 0;
    if (distribution.type === 'constant') this.drawn[0] = distribution.value;
  }

  at(subject: number, path: number): number {
    if (!this.isConstant) this.redraw(subject, path);
    return this.drawn[0];
  }

  /** Rounded to the nearest, as for a time in nanoseconds. */
  wholeAt(subject: number, path: number): number {
    return Math.floor(this.at(subject, path) + 0.5);
  }

  /** A fraction is rounded up or down at random, so that the mean is kept. */
  countAt(subject: number, path: number): number {
    const drawn = this.at(subject, path);
    const whole = Math.floor(drawn);
    return drawn > whole && this.draws.at(subject, path ^ 1).chance(drawn - whole) ? whole + 1 : whole;
  }

  private redraw(subject: number, path: number): void {
    const { draws } = this;
    if (this.exponentialMean > 0) this.drawn[0] = draws.exponentialAt(subject, path) * this.exponentialMean;
    else draw(this.distribution, draws.at(subject, path), this.drawn, 0, 1);
  }
}
