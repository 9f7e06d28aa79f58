import { InvariantError } from '../limits';

/** For the field of a pooled record that is filled in whenever the record is taken. */
export const UNSET = null as never;

/** A pool of reusable records. Each record keeps its number, which can be an event's subject. */
export class Pool<Entry> {
  private readonly entries: Entry[] = [];
  /** The first `freeCount` are free. It has a place for each pooled record, so that releasing never allocates. */
  private readonly free: Entry[] = [];
  private freeCount = 0;

  /** `create` is called only when none is free, so it is the place to enforce a limit. */
  constructor(private readonly create: (id: number) => Entry) {}

  /** How many are taken. */
  get size(): number {
    return this.entries.length - this.freeCount;
  }

  at(id: number): Entry {
    return this.entries[id];
  }

  /** The record still holds whatever it held when it was released. */
  take(): Entry {
    return this.freeCount > 0 ? this.free[--this.freeCount] : this.grow();
  }

  release(entry: Entry): void {
    this.free[this.freeCount++] = entry;
  }

  /** A new record that another one owns, and reuses by itself. It counts as taken for ever. */
  createOwned(): Entry {
    const entry = this.create(this.entries.length);
    this.entries.push(entry);
    return entry;
  }

  taken(): Entry[] {
    const free = new Set(this.free.slice(0, this.freeCount));
    if (free.size < this.freeCount) throw new InvariantError('A record was released twice.');
    return this.entries.filter((entry) => !free.has(entry));
  }

  private grow(): Entry {
    const entry = this.createOwned();
    this.free.push(entry);
    return entry;
  }
}
