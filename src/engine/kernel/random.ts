const TWO_TO_26 = 0x4000000;
const TWO_TO_32 = 0x100000000;
const TWO_TO_53 = 0x20000000000000;

/** One stream of the xoshiro128** generator of Blackman and Vigna. Words are drawn singly, since batches are slower. */
export class Random {
  private readonly state = new Int32Array(4);

  /** Streams with different keys are independent. */
  constructor(key: string) {
    for (let word = 0; word < 4; word++) {
      let hash = Math.imul(word + 1, 0x9e3779b9);
      for (let index = 0; index < key.length; index++) hash = scramble(hash + key.charCodeAt(index));
      this.state[word] = hash;
    }
  }

  /** Reseeds from `origin`'s state and two 32-bit words. Different pairs of words give different states. */
  restartFrom(origin: Random, first: number, second: number): void {
    const { state } = this;
    const from = origin.state;
    const left = scramble(first ^ from[0]);
    const right = scramble((second ^ from[1]) + left);
    state[0] = right;
    state[1] = scramble((left ^ from[2]) + right);
    state[2] = Math.imul(left, 0x9e3779b1) ^ from[3];
    state[3] = left | 1;
  }

  /** What `uniform` would give first on a stream that was restarted from this one. It needs no state of its own. */
  firstUniformAt(first: number, second: number): number {
    const from = this.state;
    const left = scramble(first ^ from[0]);
    const right = scramble((second ^ from[1]) + left);
    const word = scramble((left ^ from[2]) + right);
    return uniformOf(outputOf(word), outputOf(word ^ right ^ Math.imul(left, 0x9e3779b1) ^ from[3]));
  }

  /** Uniform in [0, 1), with 53 random bits. */
  uniform(): number {
    return uniformOf(this.bits(), this.bits());
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return (((this.bits() >>> 0) / TWO_TO_32) * bound) | 0;
  }

  /** A whole number in [0, bound) that is not `excluded`. */
  belowExcept(bound: number, excluded: number): number {
    const drawn = this.below(bound - 1);
    return drawn < excluded ? drawn : drawn + 1;
  }

  chance(probability: number): boolean {
    return (this.bits() >>> 0) / TWO_TO_32 < probability;
  }

  /** Exponential with mean 1. */
  exponential(): number {
    return 0 - Math.log(1 - this.uniform());
  }

  fillUniform(values: Float64Array, first: number, end: number): void {
    for (let at = first; at < end; at++) values[at] = this.uniform();
  }

  fillExponential(values: Float64Array, first: number, end: number): void {
    // Two short loops, since V8 would box the result of a call of `exponential` here.
    this.fillUniform(values, first, end);
    for (let at = first; at < end; at++) values[at] = 0 - Math.log(1 - values[at]);
  }

  /** Standard normal, by the Box-Muller transform. */
  fillNormal(values: Float64Array, first: number, end: number): void {
    this.fillExponential(values, first, end);
    for (let at = first; at < end; at++)
      values[at] = Math.sqrt(2 * values[at]) * Math.cos(2 * Math.PI * this.uniform());
  }

  private bits(): number {
    const { state } = this;
    const second = state[1];
    const third = state[2] ^ state[0];
    const fourth = state[3] ^ second;
    state[0] ^= fourth;
    state[1] = second ^ third;
    state[2] = third ^ (second << 9);
    state[3] = (fourth << 11) | (fourth >>> 21);
    return outputOf(second);
  }
}

function outputOf(word: number): number {
  const scaled = Math.imul(word, 5);
  return Math.imul((scaled << 7) | (scaled >>> 25), 9);
}

function uniformOf(high: number, low: number): number {
  return ((high >>> 5) * TWO_TO_26 + (low >>> 6)) / TWO_TO_53;
}

/** Gives each purpose its own stream, so that one part's draws never shift another's. */
export type Streams = (purpose: string) => Random;

export function streamsOf(seed: number, replication: number): Streams {
  return (purpose) => new Random(`${seed}/${replication}/${purpose}`);
}

/** A one-to-one mix of 32 bits in which every input bit reaches every output bit (MurmurHash3's constants). */
export function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
