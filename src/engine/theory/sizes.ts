// A distribution of times as a list of sizes with their chances, for formulas that need more than its moments.
import erfc from '@stdlib/math-base-special-erfc';
import gammainc from '@stdlib/math-base-special-gammainc';
import { type Distribution, meanOf } from '../quantities/distribution';
import { sumOf } from './formula';

export interface Size {
  ns: number;
  chance: number;
}

/** Neighbouring sizes differ by 1%, which moves a mean by about a hundred-thousandth. */
const STEP = 0.01;
const NEGLIGIBLE = 1e-13;

type Continuous = Exclude<Distribution, { type: 'constant' | 'mixture' | 'whole' | 'poisson' }>;

/** The chance of a draw above `x`, which is above 0. */
function survival(distribution: Continuous, x: number): number {
  const within = (min: number, max: number): number => (x >= max ? 0 : x <= min ? 1 : (max - x) / (max - min));
  switch (distribution.type) {
    case 'exponential':
      return Math.exp(-x / distribution.mean);
    case 'normal':
      return erfc((x - distribution.mean) / distribution.sd / Math.SQRT2) / 2;
    case 'lognormal':
      return erfc((Math.log(x) - distribution.mu) / distribution.sigma / Math.SQRT2) / 2;
    case 'uniform':
      return within(distribution.min, distribution.max);
    case 'weibull':
      return Math.exp(-((x / distribution.scale) ** distribution.shape));
    case 'gamma':
      return gammainc((x * distribution.shape) / distribution.mean, distribution.shape, true, true);
    case 'pareto': {
      const { min, shape, max = Infinity } = distribution;
      const beyond = (min / max) ** shape;
      return x <= min ? 1 : Math.max(0, ((min / x) ** shape - beyond) / (1 - beyond));
    }
    case 'empirical': {
      const { shares, values } = distribution;
      return sumOf(shares.slice(1), (share, at) => (share - shares[at]) * within(values[at], values[at + 1]));
    }
  }
}

/** Undefined where so coarse a list would misstate the mean, as with a very heavy tail or a very narrow spread. */
export function sizesOf(distribution: Distribution): Size[] | undefined {
  const mean = meanOf(distribution);
  if (distribution.type === 'constant' || mean === 0) return [{ ns: mean, chance: 1 }];
  if (distribution.type === 'whole' || distribution.type === 'poisson' || mean === Infinity) return undefined;
  if (distribution.type === 'mixture') {
    const parts = distribution.of.map(({ weight, value }) =>
      sizesOf(value)?.map(({ ns, chance }) => ({ ns, chance: weight * chance })),
    );
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  }
  const sizes: Size[] = [];
  for (let [step, left] = [Math.floor(Math.log(mean * 1e-4) / STEP), 1]; left > NEGLIGIBLE; step++) {
    const above = survival(distribution, Math.exp((step + 0.5) * STEP));
    if (above < left) sizes.push({ ns: Math.exp(step * STEP), chance: left - above });
    left = above;
  }
  return Math.abs(sumOf(sizes, ({ ns, chance }) => ns * chance) / mean - 1) < 1e-3 ? sizes : undefined;
}
