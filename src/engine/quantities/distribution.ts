import erfc from '@stdlib/math-base-special-erfc';
import gamma from '@stdlib/math-base-special-gamma';

export type Distribution =
  | { type: 'constant'; value: number }
  | { type: 'normal'; mean: number; sd: number }
  | { type: 'exponential'; mean: number }
  | { type: 'uniform'; min: number; max: number }
  | { type: 'lognormal'; mu: number; sigma: number }
  | { type: 'pareto'; min: number; shape: number; max?: number }
  | { type: 'weibull'; scale: number; shape: number }
  | { type: 'gamma'; mean: number; shape: number }
  /** A piecewise linear CDF. The shares rise from 0 to 1. */
  | { type: 'empirical'; shares: number[]; values: number[] }
  /** Each whole number from `min` to `max` alike. */
  | { type: 'whole'; min: number; max: number }
  | { type: 'poisson'; mean: number }
  | { type: 'mixture'; of: { weight: number; value: Distribution }[] };

/** `Math.pow` differs in its last bit between Node versions; `exp` and `log` do not. */
export function power(base: number, exponent: number): number {
  return Math.exp(exponent * Math.log(base));
}

/** The mean of what is really drawn, so a normal's is the mean after clamping. Infinity where there is none. */
export function meanOf(distribution: Distribution): number {
  return moment(distribution, 1);
}

export function meanSquareOf(distribution: Distribution): number {
  return moment(distribution, 2);
}

/** No draw is above this. */
export function largestOf(distribution: Distribution): number {
  switch (distribution.type) {
    case 'constant':
      return distribution.value;
    case 'uniform':
    case 'whole':
    case 'pareto':
      return distribution.max ?? Infinity;
    case 'empirical':
      return Math.max(...distribution.values);
    case 'mixture':
      return Math.max(...distribution.of.map(({ value }) => largestOf(value)));
    default:
      return meanOf(distribution) === 0 ? 0 : Infinity;
  }
}

/** With every draw multiplied by `factor`. Counts cannot be scaled. */
export function scaled(distribution: Distribution, factor: number): Distribution {
  switch (distribution.type) {
    case 'lognormal':
      return { ...distribution, mu: distribution.mu + Math.log(factor) };
    case 'empirical':
      return { ...distribution, values: distribution.values.map((value) => value * factor) };
    case 'mixture':
      return {
        ...distribution,
        of: distribution.of.map(({ weight, value }) => ({ weight, value: scaled(value, factor) })),
      };
    default: {
      const entries = Object.entries(distribution) as [string, number][];
      const scaledEntries = entries.map(([key, value]) => [
        key,
        key === 'type' || key === 'shape' ? value : value * factor,
      ]);
      return Object.fromEntries(scaledEntries) as Distribution;
    }
  }
}

/** As a distribution of counts, in which `uniform` includes both its ends. */
export function asCount(distribution: Distribution): Distribution {
  if (distribution.type === 'mixture') {
    return { ...distribution, of: distribution.of.map(({ weight, value }) => ({ weight, value: asCount(value) })) };
  }
  const isWhole = distribution.type === 'uniform' && [distribution.min, distribution.max].every(Number.isInteger);
  return isWhole ? { ...distribution, type: 'whole' } : distribution;
}

function moment(distribution: Distribution, order: 1 | 2): number {
  const raised = (value: number): number => (order === 1 ? value : value * value);
  switch (distribution.type) {
    case 'constant':
      return raised(distribution.value);
    case 'normal': {
      const { mean, sd } = distribution;
      if (sd === 0) return raised(mean);
      const z = mean / sd;
      const sharePositive = erfc(-z / Math.SQRT2) / 2;
      const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
      return order === 1
        ? mean * sharePositive + sd * density
        : (mean * mean + sd * sd) * sharePositive + mean * sd * density;
    }
    case 'exponential':
      return order * raised(distribution.mean);
    case 'uniform': {
      const { min, max } = distribution;
      return order === 1 ? (min + max) / 2 : (min * min + min * max + max * max) / 3;
    }
    case 'lognormal':
      return Math.exp(order * distribution.mu + (raised(order) * distribution.sigma * distribution.sigma) / 2);
    case 'pareto': {
      const { min, shape, max = Infinity } = distribution;
      const ratio = max / min;
      const integral = shape === order ? Math.log(ratio) : (power(ratio, order - shape) - 1) / (order - shape);
      return (raised(min) * shape * integral) / (1 - power(ratio, -shape));
    }
    case 'weibull':
      return raised(distribution.scale) * gamma(1 + order / distribution.shape);
    case 'gamma':
      return raised(distribution.mean) * (order === 1 ? 1 : 1 + 1 / distribution.shape);
    case 'empirical': {
      const { shares, values } = distribution;
      const piece = (at: number): number => moment({ type: 'uniform', min: values[at], max: values[at + 1] }, order);
      return shares.slice(1).reduce((total, share, at) => total + (share - shares[at]) * piece(at), 0);
    }
    case 'whole': {
      const { min, max } = distribution;
      return raised((min + max) / 2) + (order === 1 ? 0 : ((max - min) * (max - min + 2)) / 12);
    }
    case 'poisson':
      return order === 1 ? distribution.mean : distribution.mean * (distribution.mean + 1);
    case 'mixture':
      return distribution.of.reduce((total, { weight, value }) => total + weight * moment(value, order), 0);
  }
}
