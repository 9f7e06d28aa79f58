/**
 * A kinetic tournament: finds the node with the highest score, where each score rises linearly with time. Ties go to
 * the first node. A match is replayed only when a player's score is set, or when its loser would catch up.
 */
export class Tournament {
  private time = 0;
  private readonly leaves: number;
  /** Each node's score at time 0. */
  private readonly starts: Float64Array;
  // Match 1 is the final, and match m is between the winners of 2m and 2m + 1. From `leaves` on, those are nodes.
  private readonly winners: Int32Array;
  /** The earliest time at which the winner of a match, or of any match below it, may change. */
  private readonly expiries: Float64Array;

  /** A score of −Infinity keeps a node out. */
  constructor(
    private readonly slopes: Float64Array,
    scoreOf: (node: number) => number,
  ) {
    this.leaves = slopes.length;
    this.starts = slopes.map((_, node) => scoreOf(node));
    this.winners = new Int32Array(this.leaves);
    this.expiries = new Float64Array(this.leaves);
    for (let match = this.leaves - 1; match > 0; match--) this.play(match);
  }

  get winner(): number {
    return this.winners[1];
  }

  scoreOf(node: number): number {
    return this.starts[node] + this.slopes[node] * this.time;
  }

  setScore(node: number, score: number): void {
    this.starts[node] = score - this.slopes[node] * this.time;
    for (let match = (this.leaves + node) >> 1; match > 0; match >>= 1) this.play(match);
  }

  /** Lets one unit of time pass. */
  tick(): void {
    this.time++;
    this.replay(1);
  }

  private replay(match: number): void {
    if (match >= this.leaves || this.expiries[match] > this.time) return;
    this.replay(2 * match);
    this.replay(2 * match + 1);
    this.play(match);
  }

  private play(match: number): void {
    const { leaves, winners, expiries, slopes } = this;
    const left = 2 * match;
    const right = left + 1;
    const one = left < leaves ? winners[left] : left - leaves;
    const other = right < leaves ? winners[right] : right - leaves;
    const lead = this.scoreOf(one) - this.scoreOf(other);
    const isWon = lead > 0 || (lead === 0 && one < other);
    const gain = isWon ? slopes[other] - slopes[one] : slopes[one] - slopes[other];
    // If both scores are −Infinity, the lead is NaN and the winner never changes.
    const expiry = gain > 0 && !Number.isNaN(lead) ? this.time + Math.floor(Math.abs(lead) / gain) : Infinity;
    winners[match] = isWon ? one : other;
    expiries[match] = Math.min(
      expiry,
      left < leaves ? expiries[left] : Infinity,
      right < leaves ? expiries[right] : Infinity,
    );
  }
}
