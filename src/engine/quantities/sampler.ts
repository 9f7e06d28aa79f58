import type { Random } from '../kernel/random';
import type { Distribution } from './distribution';
import { draw } from './draw';

/**
 * Successive draws from a distribution, on a stream that nothing else uses. They are made in batches and passed through
 * an array, since returning a fraction from a call that is not inlined would allocate.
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
    if (distribution.type !== 'constant' || batch[0] !== distribution.value)
      draw(distribution, this.random, batch, 0, batch.length);
  }
}
