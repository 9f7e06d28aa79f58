import type { Random } from '../kernel/random';
import { NO_NODE, type Roster } from './roster';

/** After this many rejected draws, fall back to one pass over the nodes. */
const TRIES = 24;

/** Draws members of a roster in proportion to their weights, in constant time, by the alias method. */
export class Lottery {
  /** A node with a 1 here is never drawn. */
  readonly barred: Uint8Array;
  private readonly prepared: Float64Array;
  private readonly thresholds: Float64Array;
  private readonly aliases: Int32Array;
  private readonly worklist: Int32Array;

  constructor(
    readonly weights: Float64Array,
    private readonly roster: Roster,
    private readonly random: Random,
  ) {
    this.barred = new Uint8Array(weights.length);
    this.prepared = new Float64Array(weights.length);
    this.thresholds = new Float64Array(weights.length);
    this.aliases = new Int32Array(weights.length);
    this.worklist = new Int32Array(weights.length);
    this.prepare();
  }

  /** Call this after raising `weights` and before `draw`. */
  prepare(): void {
    const { weights, thresholds, aliases, worklist } = this;
    const nodes = weights.length;
    this.prepared.set(weights);
    let total = 0;
    for (let node = 0; node < nodes; node++) total += weights[node];
    // Nodes below the mean weight stack up from the front of the list, and the others from its back.
    let light = 0;
    let heavy = nodes;
    for (let node = 0; node < nodes; node++) {
      thresholds[node] = (weights[node] * nodes) / total;
      aliases[node] = node;
      worklist[thresholds[node] < 1 ? light++ : --heavy] = node;
    }
    while (light > 0 && heavy < nodes) {
      const taker = worklist[--light];
      const giver = worklist[heavy];
      aliases[taker] = giver;
      thresholds[giver] -= 1 - thresholds[taker];
      if (thresholds[giver] < 1) worklist[light++] = worklist[heavy++];
    }
  }

  /** A member that is not barred, or NO_NODE if there is none. */
  draw(): number {
    const { random } = this;
    for (let left = TRIES; left > 0; left--) {
      const slot = random.below(this.aliases.length);
      const node = random.chance(this.thresholds[slot]) ? slot : this.aliases[slot];
      // A weight that has fallen since `prepare` keeps only its share of the draws.
      const share = this.weights[node] / this.prepared[node];
      if (this.isEligible(node) && !(share < 1 && !random.chance(share))) return node;
    }
    return this.drawByScan();
  }

  /** The same as `draw`, in one pass over the nodes and without `prepare`. */
  drawByScan(): number {
    const { weights } = this;
    let total = 0;
    for (let node = 0; node < weights.length; node++) if (this.isEligible(node)) total += weights[node];
    let left = this.random.uniform() * total;
    let drawn = NO_NODE;
    for (let node = 0; node < weights.length && left >= 0; node++) {
      if (!this.isEligible(node) || weights[node] === 0) continue;
      drawn = node;
      left -= weights[node];
    }
    return drawn;
  }

  private isEligible(node: number): boolean {
    return this.barred[node] === 0 && this.roster.has(node);
  }
}
