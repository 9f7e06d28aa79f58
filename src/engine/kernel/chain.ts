/** A record that can be in one chain at a time. */
export interface Linked<Entry> {
  previous: Entry | null;
  next: Entry | null;
}

/** A list whose links are kept in its records, so that every operation takes constant time and allocates nothing. */
export class Chain<Entry extends Linked<Entry>> {
  first: Entry | null = null;
  last: Entry | null = null;
  size = 0;

  push(entry: Entry): void {
    const { last } = this;
    entry.previous = last;
    entry.next = null;
    if (last === null) this.first = entry;
    else last.next = entry;
    this.last = entry;
    this.size++;
  }

  unshift(entry: Entry): void {
    const { first } = this;
    entry.previous = null;
    entry.next = first;
    if (first === null) this.last = entry;
    else first.previous = entry;
    this.first = entry;
    this.size++;
  }

  remove(entry: Entry): void {
    const { previous, next } = entry;
    if (previous === null) this.first = next;
    else previous.next = next;
    if (next === null) this.last = previous;
    else next.previous = previous;
    this.size--;
  }

  /** For a record that is not pooled. Its old links would keep all later records from being collected. */
  unlink(entry: Entry): void {
    this.remove(entry);
    entry.previous = entry.next = null;
  }

  toArray(): Entry[] {
    const entries: Entry[] = [];
    for (let entry = this.first; entry !== null; entry = entry.next) entries.push(entry);
    return entries;
  }
}
