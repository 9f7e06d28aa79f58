import { RUN_LIMITS, RunLimitError } from '../limits';

const FIELDS = 4;

/** A ring buffer of events that all have the same delay, and so fall due in the order in which they were added. */
export class Lane {
  size = 0;
  /** Of the first. Infinity without one. */
  atNs = Infinity;
  ticket = 0;
  kind = 0;
  subject = 0;

  /** Those behind the first, from `head` up to `tail`. */
  private ring = new Float64Array(64 * FIELDS);
  private head = 0;
  private tail = 0;

  push(atNs: number, ticket: number, kind: number, subject: number): void {
    if (this.size++ === 0) {
      this.atNs = atNs;
      this.ticket = ticket;
      this.kind = kind;
      this.subject = subject;
      return;
    }
    const { ring, tail } = this;
    ring[tail] = atNs;
    ring[tail + 1] = ticket;
    ring[tail + 2] = kind;
    ring[tail + 3] = subject;
    this.tail = (tail + FIELDS) & (ring.length - 1);
    if (this.tail === this.head) this.grow();
  }

  shift(): void {
    if (--this.size === 0) {
      this.atNs = Infinity;
      return;
    }
    const { ring, head } = this;
    this.atNs = ring[head];
    this.ticket = ring[head + 1];
    this.kind = ring[head + 2] | 0;
    this.subject = ring[head + 3] | 0;
    this.head = (head + FIELDS) & (ring.length - 1);
  }

  private grow(): void {
    const { ring, head } = this;
    if (this.size > RUN_LIMITS.pendingEvents) {
      throw new RunLimitError(
        `Over ${RUN_LIMITS.pendingEvents.toLocaleString('en')} messages are on their way. Send less.`,
      );
    }
    this.ring = new Float64Array(2 * ring.length);
    this.ring.set(ring.subarray(head));
    this.ring.set(ring.subarray(0, head), ring.length - head);
    this.head = 0;
    this.tail = ring.length;
  }
}
