import type { Random } from '../kernel/random';

export const NO_NODE = -1;

/** The nodes that are up, or believed to be. Every operation takes constant time. */
export class Roster {
  size: number;
  /** Rises whenever a node joins or leaves. */
  version = 0;
  /** All the nodes, with the `size` members first. */
  private order: Int32Array;
  private places: Int32Array;
  /** The former position of each node that is set aside. */
  private readonly formerPlaces: number[] = [];
  private asideCount = 0;
  private mirroredVersion = 0;

  constructor(nodes: number) {
    this.size = nodes;
    this.order = new Int32Array(nodes).map((_, node) => node);
    this.places = this.order.slice();
  }

  has(node: number): boolean {
    return this.places[node] < this.size;
  }

  /** The member at a place from 0 to `size` − 1. Places change when nodes leave. */
  at(place: number): number {
    return this.order[place];
  }

  add(node: number): void {
    if (!this.has(node)) this.moveTo(this.size++, node);
  }

  remove(node: number): void {
    if (this.has(node)) this.moveTo(--this.size, node);
  }

  /** Removes a node until `restore`. Nothing else may change the roster meanwhile. */
  setAside(node: number): void {
    if (!this.has(node)) return;
    this.formerPlaces[this.asideCount++] = this.places[node];
    this.remove(node);
  }

  /** Puts every node that was set aside back in its former position. */
  restore(): void {
    while (this.asideCount > 0) this.moveTo(this.formerPlaces[--this.asideCount], this.order[this.size++]);
  }

  /**
   * Mirrors the current members of `source`, so that one policy can choose from several rosters. Read-only afterwards.
   */
  mirror(source: Roster): void {
    if (this.order !== source.order || this.mirroredVersion !== source.version) this.version++;
    this.mirroredVersion = source.version;
    this.order = source.order;
    this.places = source.places;
    this.size = source.size;
  }

  draw(random: Random): number {
    return this.order[random.below(this.size)];
  }

  /** Any member but `node`, or `node` itself if there is no other. */
  drawPeer(random: Random, node: number): number {
    if (!this.has(node)) return this.size === 0 ? node : this.draw(random);
    return this.size === 1 ? node : this.order[random.belowExcept(this.size, this.places[node])];
  }

  private moveTo(place: number, node: number): void {
    const displaced = this.order[place];
    this.order[this.places[node]] = displaced;
    this.places[displaced] = this.places[node];
    this.order[place] = node;
    this.places[node] = place;
    this.version++;
  }
}
