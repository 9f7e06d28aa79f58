import type { PolicyContext } from './policy';

/** Quotients are inexact, so delays this close count as equal. */
const TOLERANCE = 1e-12;

/** Finds the candidate with the shortest queue, or the shortest expected delay. Ties that remain break at random. */
export class Contest {
  winner = -1;
  private chooser = 0;
  private best = Infinity;
  private ties = 0;

  constructor(
    private readonly context: PolicyContext,
    private readonly measure: 'queue' | 'delay',
  ) {}

  begin(chooser: number): void {
    this.chooser = chooser;
    this.best = Infinity;
  }

  enter(node: number): void {
    const { context } = this;
    const { cores, weights } = context;
    const held = context.held(this.chooser, node);
    const byDelay = this.measure === 'delay';
    const score = byDelay ? (cores[node] + Math.max(0, held - cores[node] + 1)) / weights[node] : held;
    if (score > this.best * (1 + TOLERANCE)) return;
    const isTie = score >= this.best * (1 - TOLERANCE);
    if (isTie && byDelay && weights[node] < weights[this.winner]) return;
    if (!isTie || (byDelay && weights[node] > weights[this.winner])) this.ties = 0;
    if (++this.ties > 1 && context.random.below(this.ties) > 0) return;
    this.winner = node;
    this.best = score;
  }

  amongAll(chooser: number): number {
    const { roster } = this.context.view;
    this.begin(chooser);
    for (let place = 0; place < roster.size; place++) this.enter(roster.at(place));
    return this.winner;
  }
}
