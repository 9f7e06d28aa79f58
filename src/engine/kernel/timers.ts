import { InvariantError, RunLimitError } from '../limits';
import { doubled } from './arrays';
import { checkEvent, type EventQueue } from './event-queue';

/** A slot number, with the slot's generation in the high bits, so that a stale handle never matches a newer timer. */
export type Timer = number;
export const NO_TIMER: Timer = -1;

const SLOT_BITS = 22;
const SLOT_MASK = (1 << SLOT_BITS) - 1;
const HANDLE_MASK = (1 << 30) - 1;
/** Added to the ticket of a `setLimit` timer, so that it fires after all ordinary events at the same instant. */
export const LAST = 0x10000000000000;

/** The kind of a timer that stands in for the first of a list. */
const STAND_IN = -1;

/** Timers that are kept elsewhere, in the order in which they fall due. */
export interface TimerList {
  readonly kind: number;
  /** Whether a timer stands in for its first. */
  isWatched: boolean;
  first(): { atNs: number; ticket: number; subject: number } | null;
  stop(subject: number): void;
}

/**
 * Events that can be cancelled without leaving anything in the queue. They fire in the event queue's order, except for
 * those made by `setLimit`.
 *
 * The earliest timer appears in the queue as an event of the kind `dueKind`. The model handles that event by calling
 * `next`.
 */
export class Timers {
  /** Of the timer that `next` took last. */
  kind = 0;
  subject = 0;

  private size = 0;
  // A binary heap from place 1. Place 0 holds the timer that is being placed.
  private times = new Float64Array(64);
  private tickets = new Float64Array(64);
  private slots = new Int32Array(64);
  // Indexed by slot. For a free slot, `places` holds the next free slot.
  private places = new Int32Array(64);
  private handles = new Int32Array(64);
  private kinds = new Int32Array(64);
  private subjects = new Int32Array(64);
  private firstFree = -1;
  /** By the slot of its stand-in. */
  private readonly lists = new Map<number, TimerList>();

  constructor(
    private readonly events: EventQueue,
    private readonly dueKind: number,
  ) {
    events.reserveSideSlot(() => this.confirm());
  }

  /** How many are pending. A list counts as one. */
  get pending(): number {
    return this.size - [...this.lists.values()].filter((list) => list.first() === null).length;
  }

  set(delayNs: number, kind: number, subject: number): Timer {
    checkEvent(delayNs, kind, subject);
    this.times[0] = this.events.nowNs + delayNs;
    this.tickets[0] = this.events.takeTicket();
    return this.insert(kind, subject);
  }

  /** A timer that fires last at its instant, so that a reply exactly at a timeout is in time. */
  setLimit(delayNs: number, kind: number, subject: number): Timer {
    checkEvent(delayNs, kind, subject);
    this.times[0] = this.events.nowNs + delayNs;
    this.tickets[0] = this.events.takeTicket() + LAST;
    return this.insert(kind, subject);
  }

  /**
   * Sets a stand-in for the first of a list. The list does not tell when that one is stopped, so the stand-in may be too
   * early. That is found out only when its time comes, and makes no event.
   */
  watch(list: TimerList): void {
    const first = list.first();
    list.isWatched = first !== null;
    if (first === null) return;
    this.times[0] = first.atNs;
    this.tickets[0] = first.ticket;
    this.lists.set(this.insert(STAND_IN, first.subject) & SLOT_MASK, list);
  }

  /** Does nothing for `NO_TIMER`. Any other timer must still be pending. */
  cancel(timer: Timer): void {
    if (timer === NO_TIMER) return;
    const slot = timer & SLOT_MASK;
    if (this.handles[slot] !== timer) throw new InvariantError('A timer was cancelled after it had ended.');
    this.remove(slot);
  }

  /** Takes the timer that is due. */
  next(): void {
    const slot = this.slots[1];
    this.kind = this.kinds[slot];
    this.subject = this.subjects[slot];
    if (this.kind !== STAND_IN) return this.remove(slot);
    const list = this.lists.get(slot) as TimerList;
    this.kind = list.kind;
    list.stop(this.subject);
    this.watchAgain(list);
  }

  /** Replaces stand-ins at the top that are out of date. */
  private confirm(): void {
    while (this.size > 0 && this.kinds[this.slots[1]] === STAND_IN) {
      const list = this.lists.get(this.slots[1]) as TimerList;
      if (list.first()?.ticket === this.tickets[1]) return;
      this.watchAgain(list);
    }
  }

  /** For the list whose stand-in is at the top. */
  private watchAgain(list: TimerList): void {
    this.lists.delete(this.slots[1]);
    this.remove(this.slots[1]);
    this.watch(list);
  }

  /** Its time and ticket are in place 0. */
  private insert(kind: number, subject: number): Timer {
    let slot = this.firstFree;
    if (slot >= 0) this.firstFree = this.places[slot];
    else slot = this.newSlot();
    this.kinds[slot] = kind;
    this.subjects[slot] = subject;
    this.slots[0] = slot;
    const place = this.rise(++this.size);
    this.move(0, place);
    if (place === 1) this.announce();
    return this.handles[slot];
  }

  private remove(slot: number): void {
    const hole = this.places[slot];
    const last = this.size--;
    if (hole !== last) {
      this.move(last, 0);
      const risen = this.rise(hole);
      this.move(0, risen === hole ? this.sink(hole) : risen);
    }
    this.handles[slot] = (this.handles[slot] + (1 << SLOT_BITS)) & HANDLE_MASK;
    this.places[slot] = this.firstFree;
    this.firstFree = slot;
    if (hole === 1) this.announce();
  }

  /** These two move a hole to where the timer in place 0 belongs, and return that place. */
  private rise(hole: number): number {
    for (; hole > 1 && this.precedes(0, hole >> 1); hole >>= 1) this.move(hole >> 1, hole);
    return hole;
  }

  private sink(hole: number): number {
    const { size } = this;
    for (let child = hole << 1; child <= size; child = hole << 1) {
      if (child < size) child += +this.precedes(child + 1, child);
      if (this.precedes(0, child)) break;
      this.move(child, hole);
      hole = child;
    }
    return hole;
  }

  private precedes(first: number, second: number): boolean {
    const { times } = this;
    return times[first] === times[second] ? this.tickets[first] < this.tickets[second] : times[first] < times[second];
  }

  private move(from: number, to: number): void {
    const slot = this.slots[from];
    this.times[to] = this.times[from];
    this.tickets[to] = this.tickets[from];
    this.slots[to] = slot;
    this.places[slot] = to;
  }

  private announce(): void {
    const { events } = this;
    if (this.size === 0) events.setSideSlot(Infinity, 0, -1, false);
    else events.setSideSlot(this.times[1], this.tickets[1], this.dueKind, this.kinds[this.slots[1]] === STAND_IN);
  }

  /** Called when no slot is free, so the number of slots equals the number of pending timers. */
  private newSlot(): number {
    const slot = this.size;
    if (slot + 1 === this.times.length) {
      if (slot >= SLOT_MASK) {
        throw new RunLimitError(`Over ${slot.toLocaleString('en')} timers are pending. Lower the load.`);
      }
      this.times = doubled(this.times);
      this.tickets = doubled(this.tickets);
      this.slots = doubled(this.slots);
      this.places = doubled(this.places);
      this.handles = doubled(this.handles);
      this.kinds = doubled(this.kinds);
      this.subjects = doubled(this.subjects);
    }
    this.handles[slot] = slot;
    return slot;
  }
}
