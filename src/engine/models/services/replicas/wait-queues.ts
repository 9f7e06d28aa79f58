// The orders in which strands wait for a thread or a core.
import { Chain } from '../../../kernel/chain';
import type { Work } from './work';

export interface WaitQueue {
  readonly size: number;
  /** Whose turn is next. */
  head(): Work | null;
  push(work: Work): void;
  remove(work: Work): void;
  toArray(): Work[];
}

export class OldestFirst extends Chain<Work> implements WaitQueue {
  head(): Work | null {
    return this.first;
  }
}

export class NewestFirst extends Chain<Work> implements WaitQueue {
  head(): Work | null {
    return this.last;
  }
}

/** The lowest `rank` first and then the lowest `ticket`, or with `sign` −1 the highest. Neither may change meanwhile. */
export class ByRank<Entry extends Pick<Work, 'rank' | 'ticket' | 'heapPlace'> = Work> {
  size = 0;
  private readonly heap: Entry[] = [];

  constructor(private readonly sign: 1 | -1 = 1) {}

  head(): Entry | null {
    return this.size > 0 ? this.heap[0] : null;
  }

  push(entry: Entry): void {
    this.heap[this.size] = entry;
    this.settle(entry, this.size++);
  }

  remove(entry: Entry): void {
    const last = this.heap[--this.size];
    if (last !== entry) this.settle(last, entry.heapPlace);
  }

  toArray(): Entry[] {
    return this.heap.slice(0, this.size);
  }

  /** Fills the hole at `place`, by moving it up or down to where `entry` belongs. */
  private settle(entry: Entry, place: number): void {
    const { heap, size } = this;
    for (; place > 0 && this.precedes(entry, heap[(place - 1) >> 1]); place = (place - 1) >> 1) {
      this.put(heap[(place - 1) >> 1], place);
    }
    for (let child = 2 * place + 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && this.precedes(heap[child + 1], heap[child])) child++;
      if (!this.precedes(heap[child], entry)) break;
      this.put(heap[child], place);
      place = child;
    }
    this.put(entry, place);
  }

  private put(entry: Entry, place: number): void {
    this.heap[place] = entry;
    entry.heapPlace = place;
  }

  private precedes(first: Entry, second: Entry): boolean {
    return this.sign * (first.rank === second.rank ? first.ticket - second.ticket : first.rank - second.rank) < 0;
  }
}
