// The numbers that NumPy's legacy generator gives after `np.random.seed`, to repeat the draws of a Python program.

const WORDS = 624;

/** The Mersenne Twister, MT19937. */
export class NumpyRandom {
  private readonly state = new Uint32Array(WORDS);
  private next = 0;
  private spareNormal: number | undefined;

  constructor(seed: number) {
    const { state } = this;
    state[0] = seed;
    for (let at = 1; at < WORDS; at++) state[at] = Math.imul(1812433253, state[at - 1] ^ (state[at - 1] >>> 30)) + at;
  }

  /** With a scale of 1, so that the mean is `shape`. */
  gamma(shape: number): number {
    if (shape === 1) return this.exponential();
    while (shape < 1) {
      const [uniform, bound] = [this.uniform(), this.exponential()];
      const shift = uniform <= 1 - shape ? 0 : -Math.log((1 - uniform) / shape);
      const value = (shift === 0 ? uniform : 1 - shape + shape * shift) ** (1 / shape);
      if (value <= bound + shift) return value;
    }
    // Marsaglia and Tsang's method.
    const mode = shape - 1 / 3;
    for (;;) {
      const normal = this.normal();
      const cube = (1 + normal / Math.sqrt(9 * mode)) ** 3;
      if (cube > 0 && Math.log(this.uniform()) < normal ** 2 / 2 + mode * (1 - cube + Math.log(cube)))
        return mode * cube;
    }
  }

  private exponential(): number {
    return -Math.log(1 - this.uniform());
  }

  private normal(): number {
    const spare = this.spareNormal;
    this.spareNormal = undefined;
    if (spare !== undefined) return spare;
    for (;;) {
      const [x, y] = [2 * this.uniform() - 1, 2 * this.uniform() - 1];
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      this.spareNormal = factor * x;
      return factor * y;
    }
  }

  private uniform(): number {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53;
  }

  private word(): number {
    const { state, next: at } = this;
    this.next = (at + 1) % WORDS;
    const joined = (state[at] & 0x80000000) | (state[this.next] & 0x7fffffff);
    let word = (state[at] = state[(at + 397) % WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0));
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }
}
