import type { Random } from '../kernel/random';
import { type Distribution, power } from './distribution';

/**
 * Successive draws from a distribution, on a stream that nothing else uses. They are made in batches and pass through
 * an array, since a fraction that a real call returns is boxed on the heap.
 */
export class Sampler {
  private readonly batch: Float64Array;
  private taken: number;

  constructor(
    private readonly distribution: Distribution,
    private readonly random: Random,
    private readonly batchSize = 256,
  ) {
    this.batch = new Float64Array(batchSize);
    this.taken = batchSize;
  }

  next(): number {
    if (this.taken === this.batchSize) this.refill();
    return this.batch[this.taken++];
  }

  private refill(): void {
    const { distribution, batch } = this;
    this.taken = 0;
    if (distribution.type !== 'constant' || batch[0] !== distribution.value) this.draw(distribution, 0, batch.length);
  }

  private draw(distribution: Distribution, first: number, end: number): void {
    const { batch, random } = this;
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
      case 'poisson':
        // Takes as many steps as the count that it finds, and each of those becomes a task anyway.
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
          this.draw(parts[part].value, at, at + 1);
        }
      }
    }
  }
}
