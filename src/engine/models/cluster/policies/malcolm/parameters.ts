export interface Training {
  rate: number;
  traceDecay: number;
  /** Heartbeats whose gradients make one update. */
  batch: number;
}

// Adam's usual constants.
const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-8;
/** Weight decay, so that a policy never becomes so certain that it stops exploring other nodes. */
const WEIGHT_DECAY = 0.02;

/** Weights that learn from temporal-difference errors, through an eligibility trace and Adam in batches. */
export class Parameters {
  readonly weights: Float64Array;
  /** The owner adds each step's gradient to this before `learn`. */
  readonly trace: Float64Array;

  private readonly batched: Float64Array;
  private readonly means: Float64Array;
  private readonly squares: Float64Array;
  private steps = 0;
  /** For Adam's bias correction: the weight that the initial 0 still has in each running mean. */
  private meanBias = 1;
  private squareBias = 1;

  constructor(
    size: number,
    private readonly training: Training,
  ) {
    this.weights = new Float64Array(size);
    this.trace = new Float64Array(size);
    this.batched = new Float64Array(size);
    this.means = new Float64Array(size);
    this.squares = new Float64Array(size);
  }

  /** The error comes inside an object, since a fraction is boxed when it crosses a call. */
  learn({ error }: { error: number }): void {
    const { trace, batched, training } = this;
    for (let index = 0; index < trace.length; index++) {
      batched[index] += error * trace[index];
      trace[index] *= training.traceDecay;
    }
    if (++this.steps % training.batch === 0) this.ascend();
  }

  private ascend(): void {
    const { weights, batched, means, squares } = this;
    this.meanBias *= MEAN_DECAY;
    this.squareBias *= SQUARE_DECAY;
    for (let index = 0; index < weights.length; index++) {
      const gradient = batched[index];
      batched[index] = 0;
      means[index] = MEAN_DECAY * means[index] + (1 - MEAN_DECAY) * gradient;
      squares[index] = SQUARE_DECAY * squares[index] + (1 - SQUARE_DECAY) * gradient * gradient;
      const step = means[index] / (1 - this.meanBias) / (Math.sqrt(squares[index] / (1 - this.squareBias)) + EPSILON);
      weights[index] += this.training.rate * (step - WEIGHT_DECAY * weights[index]);
    }
  }
}
