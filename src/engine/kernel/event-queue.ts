import { InvariantError, RUN_LIMITS, RunLimitError } from '../limits';
import { doubled } from './arrays';
import { Lane } from './lane';

export interface Clock {
  readonly nowNs: number;
}

const KIND_BITS = 5;
const KIND_MASK = (1 << KIND_BITS) - 1;
const SUBJECT_BITS = 31 - KIND_BITS;

/** Stops the run unless an event's parts fit, and its time is not in the past. */
export function checkEvent(delayNs: number, kind: number, subject: number): void {
  if (!(delayNs >= 0) || ((kind >>> KIND_BITS) | (subject >>> SUBJECT_BITS)) !== 0) refuse(delayNs, kind, subject);
}

function refuse(delayNs: number, kind: number, subject: number): never {
  throw new InvariantError(`An event cannot have kind ${kind}, subject ${subject} and a delay of ${delayNs} ns.`);
}

/**
 * The clock and the events that lie ahead of it. An event is a kind (0 to 31) and a subject (below 2^26), whose
 * meanings belong to the model.
 *
 * Events fire in order of time. Events at one instant fire in the order in which they were scheduled.
 *
 * The heap holds the events themselves, since one of indices into them is slower.
 */
export class EventQueue implements Clock {
  nowNs = 0;
  /** Of the event that `next` took last. */
  kind = 0;
  subject = 0;

  // A binary heap from index 1. Slot 0 holds the event that is being placed, and slots past the end are due never.
  private times = new Float64Array(256).fill(Infinity);
  private tickets = new Float64Array(256);
  private payloads = new Int32Array(256);
  private size = 0;
  private nextTicket = 0;
  // Most handlers schedule a successor. Leaving the root open for it saves one pass through the heap.
  private rootIsOpen = false;
  // One more event can wait in a slot beside the heap. Its kind is −1 while the slot is empty.
  private sideAtNs = Infinity;
  private sideTicket = 0;
  private sideKind = -1;
  // Where `Timers` has the slot, it may hold a time that is too early until it is confirmed.
  private isSideUnsure = false;
  private confirmSide: (() => void) | null = null;
  private readonly lane = new Lane();

  /** `atNs` is a whole number, and not before now. */
  schedule(atNs: number, kind: number, subject: number): void {
    checkEvent(atNs - this.nowNs, kind, subject);
    this.times[0] = atNs;
    this.insert((subject << KIND_BITS) | kind);
  }

  /** Schedules by delay, for hot paths: V8 can usually pass a delay without boxing it, but not an absolute time. */
  scheduleAfter(delayNs: number, kind: number, subject: number): void {
    checkEvent(delayNs, kind, subject);
    this.times[0] = this.nowNs + delayNs;
    this.insert((subject << KIND_BITS) | kind);
  }

  /**
   * Schedules by delay, for a kind that has only one pending event at a time, such as the next arrival. The event waits
   * in the side slot, since it would otherwise sift from the bottom of the heap to the top nearly every time. Only one
   * kind in a model may use this, and none if the model has `Timers`.
   */
  scheduleBesideHeap(delayNs: number, kind: number): void {
    checkEvent(delayNs, kind, 0);
    if (this.sideKind >= 0 || this.confirmSide) throw new InvariantError('The side slot is taken.');
    this.sideAtNs = this.nowNs + delayNs;
    this.sideTicket = this.nextTicket++;
    this.sideKind = kind;
  }

  /** Names the model's commonest delay, such as a network's latency. Events that are posted after it need no heap. */
  openLane(delayNs: number): void {
    this.lane.delayNs = delayNs;
  }

  post(kind: number, subject: number): void {
    checkEvent(0, kind, subject);
    this.lane.push(this.nowNs, this.nextTicket++, (subject << KIND_BITS) | kind);
  }

  /** For `Timers`, which keeps its earliest in the side slot. */
  reserveSideSlot(confirm: () => void): void {
    if (this.sideKind >= 0 || this.confirmSide) throw new InvariantError('The side slot is taken.');
    this.confirmSide = confirm;
  }

  /** For `Timers`. Of two events at one instant, the one with the lower ticket fires first. */
  takeTicket(): number {
    return this.nextTicket++;
  }

  /** For `Timers`. The kind −1, at Infinity, leaves the side slot empty. */
  setSideSlot(atNs: number, ticket: number, kind: number, isUnsure: boolean): void {
    this.isSideUnsure = isUnsure;
    this.sideAtNs = atNs;
    this.sideTicket = ticket;
    this.sideKind = kind;
  }

  /** When the next event is due: Infinity if there is none. */
  get nextAtNs(): number {
    if (this.rootIsOpen) this.closeRoot();
    this.confirmSide?.();
    return Math.min(this.times[1], this.sideAtNs, this.lane.firstAtNs);
  }

  isDueBy(lastNs: number): boolean {
    const { nextAtNs } = this;
    return nextAtNs <= lastNs && nextAtNs < Infinity;
  }

  /** Takes the earliest event and moves the clock to it, unless it is later than `lastNs`, which is finite. */
  takeBy(lastNs: number): boolean {
    if (this.rootIsOpen) this.closeRoot();
    const { lane } = this;
    const heapAtNs = this.times[1];
    const laneAtNs = lane.firstAtNs;
    const isPosted = laneAtNs < heapAtNs || (laneAtNs === heapAtNs && lane.firstTicket < this.tickets[1]);
    const atNs = isPosted ? laneAtNs : heapAtNs;
    if (this.sideAtNs <= atNs) {
      if (this.isSideUnsure) this.confirmSide?.();
      if (
        this.sideAtNs < atNs ||
        (this.sideAtNs === atNs && this.sideTicket < (isPosted ? lane.firstTicket : this.tickets[1]))
      )
        return this.sideAtNs <= lastNs && this.takeSide();
    }
    if (atNs > lastNs) return false;
    let payload;
    if (isPosted) payload = lane.shift();
    else {
      payload = this.payloads[1];
      this.rootIsOpen = true;
    }
    this.nowNs = atNs;
    this.kind = payload & KIND_MASK;
    this.subject = payload >> KIND_BITS;
    return true;
  }

  private takeSide(): true {
    this.nowNs = this.sideAtNs;
    this.kind = this.sideKind;
    this.subject = 0;
    this.sideAtNs = Infinity;
    this.sideKind = -1;
    return true;
  }

  private insert(payload: number): void {
    this.tickets[0] = this.nextTicket++;
    this.payloads[0] = payload;
    if (this.rootIsOpen) {
      this.sinkFromRoot();
      return;
    }
    if (++this.size === this.times.length) this.grow();
    const { times } = this;
    const atNs = times[0];
    let slot = this.size;
    // A new event has the highest ticket and loses every tie, so comparing times is enough.
    for (; slot > 1 && times[slot >> 1] > atNs; slot >>= 1) this.move(slot >> 1, slot);
    this.move(0, slot);
  }

  private closeRoot(): void {
    const last = this.size--;
    this.move(last, 0);
    this.times[last] = Infinity;
    this.rootIsOpen = false;
    if (this.size > 0) this.sinkFromRoot();
  }

  /** Fills the open root with the event in slot 0. */
  private sinkFromRoot(): void {
    const { times, tickets, payloads, size } = this;
    const atNs = times[0];
    const ticket = tickets[0];
    let slot = 1;
    for (let child = 2; child <= size; child = slot << 1) {
      const left = times[child];
      const right = times[child | 1];
      // Arithmetic in place of a branch, which the processor would guess wrong half of the time.
      child |= left === right ? +(child < size && tickets[child | 1] < tickets[child]) : +(right < left);
      const childAtNs = times[child];
      if (childAtNs >= atNs && (childAtNs > atNs || tickets[child] > ticket)) break;
      times[slot] = childAtNs;
      tickets[slot] = tickets[child];
      payloads[slot] = payloads[child];
      slot = child;
    }
    times[slot] = atNs;
    tickets[slot] = ticket;
    payloads[slot] = payloads[0];
    this.rootIsOpen = false;
  }

  private move(from: number, to: number): void {
    this.times[to] = this.times[from];
    this.tickets[to] = this.tickets[from];
    this.payloads[to] = this.payloads[from];
  }

  private grow(): void {
    if (this.size >= RUN_LIMITS.pendingEvents) {
      throw new RunLimitError(
        `The network is overloaded: over ${RUN_LIMITS.pendingEvents.toLocaleString('en')} packets and timers are ` +
          'pending. Raise the bandwidth, send less or shorten the run.',
      );
    }
    this.times = doubled(this.times).fill(Infinity, this.size);
    this.tickets = doubled(this.tickets);
    this.payloads = doubled(this.payloads);
  }
}
