import type { Random } from '../kernel/random';
import { type Distribution, power } from './distribution';

/** Fills `batch` with draws, from `first` up to but not including `end`. */
export function draw(
  distribution: Distribution,
  random: Random,
  batch: Float64Array,
  first: number,
  end: number,
): void {
  switch (distribution.type) {
    case 'constant':
      for (let at = first; at < end; at++) batch[at] = distribution.value;
      return;
    case 'normal':
      random.fillNormal(batch, first, end);
      for (let at = first; at < end; at++) batch[at] = Math.max(0, distribution.mean + distribution.sd * batch[at]);
      return;
    case 'exponential':
      random.fillExponential(batch, first, end);
      for (let at = first; at < end; at++) batch[at] *= distribution.mean;
      return;
    case 'uniform': {
      const { min, max } = distribution;
      random.fillUniform(batch, first, end);
      for (let at = first; at < end; at++) batch[at] = min + (max - min) * batch[at];
      return;
    }
    case 'lognormal':
      random.fillNormal(batch, first, end);
      for (let at = first; at < end; at++) batch[at] = Math.exp(distribution.mu + distribution.sigma * batch[at]);
      return;
    case 'pareto': {
      const { min, shape, max = Infinity } = distribution;
      const shareBelowMax = 1 - power(min / max, shape);
      random.fillUniform(batch, first, end);
      for (let at = first; at < end; at++) batch[at] = min * power(1 - shareBelowMax * batch[at], -1 / shape);
      return;
    }
    case 'weibull':
      random.fillExponential(batch, first, end);
      for (let at = first; at < end; at++) batch[at] = distribution.scale * power(batch[at], 1 / distribution.shape);
      return;
    case 'gamma': {
      const { mean, shape } = distribution;
      for (let at = first; at < end; at++) {
        drawGamma(shape, random, batch, at);
        batch[at] *= mean / shape;
      }
      return;
    }
    case 'empirical':
      random.fillUniform(batch, first, end);
      for (let at = first; at < end; at++) interpolate(distribution.shares, distribution.values, batch, at);
      return;
    case 'whole': {
      const { min, max } = distribution;
      for (let at = first; at < end; at++) batch[at] = min + random.below(max - min + 1);
      return;
    }
    case 'poisson':
      // Takes time in proportion to the count drawn. That is acceptable, since each unit of the count becomes a task.
      for (let at = first; at < end; at++) {
        let count = -1;
        for (let left = distribution.mean; left > 0 || count < 0; count++) left -= random.exponential();
        batch[at] = count;
      }
      return;
    case 'mixture': {
      const parts = distribution.of;
      random.fillUniform(batch, first, end);
      for (let at = first; at < end; at++) {
        let part = 0;
        while (part < parts.length - 1 && batch[at] >= parts[part].weight) batch[at] -= parts[part++].weight;
        draw(parts[part].value, random, batch, at, at + 1);
      }
    }
  }
}

/** With scale 1, by the method of Marsaglia and Tsang. A shape below 1 is drawn one higher and then scaled down. */
function drawGamma(shape: number, random: Random, batch: Float64Array, at: number): void {
  const base = (shape < 1 ? shape + 1 : shape) - 1 / 3;
  for (;;) {
    random.fillNormal(batch, at, at + 1);
    const normal = batch[at];
    const root = 1 + normal / Math.sqrt(9 * base);
    const cube = root * root * root;
    if (cube <= 0 || -random.exponential() >= (normal * normal) / 2 + base * (1 - cube + Math.log(cube))) continue;
    batch[at] = base * cube * (shape < 1 ? Math.exp(-random.exponential() / shape) : 1);
    return;
  }
}

/** Replaces the share at `at` by its value. */
function interpolate(shares: number[], values: number[], batch: Float64Array, at: number): void {
  let low = 0;
  let high = shares.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (shares[middle] <= batch[at]) low = middle;
    else high = middle;
  }
  batch[at] = values[low] + ((values[high] - values[low]) * (batch[at] - shares[low])) / (shares[high] - shares[low]);
}
