/** Up to this many nodes, policies scan them all. Above it an index is faster, but breaks ties differently. */
export const MAX_SCANNED = 256;

/** A ring buffer of the nodes whose load has recently changed in a view. Each reader tracks its own position. */
export class Journal {
  /** How many changes there have been. */
  length = 0;
  private readonly latest: Int32Array;
  private slot = 0;

  /** Keeps one change per node: a reader that has missed more than that is better off scanning all nodes. */
  constructor(nodes: number) {
    this.latest = new Int32Array(nodes);
  }

  note(node: number): void {
    this.latest[this.slot] = node;
    if (++this.slot === this.latest.length) this.slot = 0;
    this.length++;
  }

  remembers(changes: number): boolean {
    return changes <= this.latest.length;
  }

  /** The node of an earlier change: 1 is the latest. */
  ago(changes: number): number {
    const slot = this.slot - changes;
    return this.latest[slot < 0 ? slot + this.latest.length : slot];
  }
}
