import { RUN_LIMITS, RunLimitError } from '../limits';

const AT_NS = 0;
const TICKET = 1;
const PAYLOAD = 2;
const FIELDS = 4;

/** A ring buffer of events that all have the same delay, and so fall due in the order in which they were added. */
export class Lane {
  delayNs = 0;
  /** Infinity while it is empty. */
  firstAtNs = Infinity;

  /** The first event's fields are at `head`. The place after the last is due never. */
  private ring = new Float64Array(64 * FIELDS).fill(Infinity);
  private head = 0;
  private tail = 0;

  get firstTicket(): number {
    return this.ring[this.head + TICKET];
  }

  push(nowNs: number, ticket: number, payload: number): void {
    const { ring, head, tail } = this;
    const next = (tail + FIELDS) & (ring.length - 1);
    ring[tail + AT_NS] = nowNs + this.delayNs;
    ring[tail + TICKET] = ticket;
    ring[tail + PAYLOAD] = payload;
    this.firstAtNs = ring[head + AT_NS];
    this.tail = next;
    if (next === head) this.grow();
    else ring[next + AT_NS] = Infinity;
  }

  /** Takes the first event, and returns its payload. */
  shift(): number {
    const { ring, head } = this;
    const next = (head + FIELDS) & (ring.length - 1);
    this.head = next;
    this.firstAtNs = ring[next + AT_NS];
    return ring[head + PAYLOAD] | 0;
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
