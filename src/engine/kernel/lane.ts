import { RUN_LIMITS, RunLimitError } from '../limits';

export const AT_NS = 0;
export const TICKET = 1;
export const PAYLOAD = 2;
const FIELDS = 4;

/** A ring buffer of events that all have the same delay, and so fall due in the order in which they were added. */
export class Lane {
  /** The first event's fields are at `head`. The place after the last is due never. */
  ring = new Float64Array(64 * FIELDS).fill(Infinity);
  head = 0;
  private tail = 0;

  constructor(private readonly delayNs: number) {}

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  push(nowNs: number, ticket: number, payload: number): void {
    const { ring, tail } = this;
    const next = (tail + FIELDS) & (ring.length - 1);
    ring[tail + AT_NS] = nowNs + this.delayNs;
    ring[tail + TICKET] = ticket;
    ring[tail + PAYLOAD] = payload;
    this.tail = next;
    if (next === this.head) this.grow();
    else ring[next + AT_NS] = Infinity;
  }

  shift(): void {
    this.head = (this.head + FIELDS) & (this.ring.length - 1);
  }

  private grow(): void {
    const { ring, head } = this;
    if (ring.length / FIELDS > RUN_LIMITS.pendingEvents) {
      throw new RunLimitError(
        `Over ${RUN_LIMITS.pendingEvents.toLocaleString('en')} messages are on their way. Send less.`,
      );
    }
    this.ring = new Float64Array(2 * ring.length).fill(Infinity);
    this.ring.set(ring.subarray(head));
    this.ring.set(ring.subarray(0, head), ring.length - head);
    this.head = 0;
    this.tail = ring.length;
  }
}
