/** Nodes of one kind that all have the same count. */
export interface Shelf {
  count: number;
  nodes: number[];
}

/** The count of a node that is on no shelf. */
export const ABSENT = -1;

/**
 * Nodes grouped by a count, such as their load; each group is a shelf. Nodes of one kind differ only in that count, so
 * a policy needs to look only at each kind's lowest shelves, however many nodes they hold.
 */
export class Shelves {
  /** For each kind, the shelves that are not empty, from the lowest count up. */
  readonly byKind: Shelf[][];
  private readonly counts: Int32Array;
  private readonly places: Int32Array;

  constructor(
    private readonly kindOf: Int32Array,
    kinds: number,
  ) {
    this.byKind = Array.from({ length: kinds }, () => []);
    this.counts = new Int32Array(kindOf.length).fill(ABSENT);
    this.places = new Int32Array(kindOf.length);
  }

  set(node: number, count: number): void {
    const before = this.counts[node];
    if (count === before) return;
    const shelves = this.byKind[this.kindOf[node]];
    this.counts[node] = count;
    if (before !== ABSENT) this.take(node, shelves, firstFrom(shelves, before));
    if (count === ABSENT) return;
    const at = firstFrom(shelves, count);
    if (at === shelves.length || shelves[at].count !== count) shelves.splice(at, 0, { count, nodes: [] });
    this.places[node] = shelves[at].nodes.push(node) - 1;
  }

  private take(node: number, shelves: Shelf[], at: number): void {
    const { nodes } = shelves[at];
    const last = nodes.pop() as number;
    if (last !== node) nodes[(this.places[last] = this.places[node])] = last;
    if (nodes.length === 0) shelves.splice(at, 1);
  }
}

/** The place of the first shelf with at least this count. */
function firstFrom(shelves: readonly Shelf[], count: number): number {
  let low = 0;
  for (let high = shelves.length; low < high;) {
    const middle = (low + high) >> 1;
    if (shelves[middle].count < count) low = middle + 1;
    else high = middle;
  }
  return low;
}
