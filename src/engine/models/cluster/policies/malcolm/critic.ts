import type { Observation } from './observation';
import { Parameters, type Training } from './parameters';

export const CRITIC_FEATURES = 7;
/**
 * The number of heartbeats in the average reward. With many, a growing backlog would make every action look equally
 * bad.
 */
const REWARD_MEMORY = 5;
/** The heartbeats in the usual size of an error. */
const ERROR_MEMORY = 200;
/** An error counts as at most this many times the usual one, so that one burst cannot undo what was learned. */
const ERROR_LIMIT = 4;

type Inputs = Pick<Observation, 'ownLoads' | 'meanLoad' | 'imbalance'>;

/** One node's estimate of the reward to come, above the average. It is linear in powers and products of the loads. */
export class Critic {
  readonly parameters: Parameters;
  /** For the interval that has just ended. The owner sets it before `learn`. */
  reward = 0;
  /** How much better that interval went than expected, as a multiple of the typical error. */
  error = 0;
  /** Of the state that `observe` saw last. */
  value = 0;

  private readonly features = new Float64Array(CRITIC_FEATURES);
  private averageReward = 0;
  private usualError = 0;
  private steps = 0;

  constructor(
    private readonly self: number,
    training: Training,
  ) {
    this.parameters = new Parameters(CRITIC_FEATURES, training);
  }

  /** One step of average-reward TD(λ), from the state seen last to this one. */
  learn(inputs: Inputs): void {
    this.traceValue();
    const valueBefore = this.value;
    this.observe(inputs);
    const error = this.reward - this.averageReward + this.value - valueBefore;
    this.steps++;
    this.averageReward += (this.reward - this.averageReward) / Math.min(this.steps, REWARD_MEMORY);
    this.usualError += (Math.abs(error) - this.usualError) / Math.min(this.steps, ERROR_MEMORY);
    this.error = this.usualError === 0 ? 0 : Math.max(-ERROR_LIMIT, Math.min(ERROR_LIMIT, error / this.usualError));
    this.parameters.learn(this);
    this.evaluate();
  }

  observe({ ownLoads, meanLoad, imbalance }: Inputs): void {
    const { features } = this;
    const own = ownLoads[this.self];
    const mean = Math.log(1 + meanLoad);
    const spread = Math.log(1 + Math.sqrt(imbalance));
    features[0] = own;
    features[1] = mean;
    features[2] = spread;
    features[3] = own * own;
    features[4] = mean * mean;
    features[5] = spread * spread;
    features[6] = own * mean;
    this.evaluate();
  }

  /** Adds to the trace the gradient of `value`. */
  traceValue(): void {
    for (let index = 0; index < CRITIC_FEATURES; index++) this.parameters.trace[index] += this.features[index];
  }

  private evaluate(): void {
    let value = 0;
    for (let index = 0; index < CRITIC_FEATURES; index++)
      value += this.parameters.weights[index] * this.features[index];
    this.value = value;
  }
}

/** Consensus: gives each of the critics the mean of their weights. */
export function averageCritics(critics: readonly Critic[]): void {
  for (let index = 0; index < CRITIC_FEATURES; index++) {
    const mean = critics.reduce((total, { parameters }) => total + parameters.weights[index], 0) / critics.length;
    for (const { parameters } of critics) parameters.weights[index] = mean;
  }
}
