import { doubled } from './arrays';
import type { EventQueue } from './event-queue';
import { LAST, type TimerList, type Timers } from './timers';

// Each entry has two numbers in each array.
const PREVIOUS = 0;
const NEXT = 1;
const AT_NS = 0;
const TICKET = 1;

/**
 * Time limits of one kind, at most one for each subject, which fire as those of `Timers.setLimit` do. Nearly all are
 * stopped in time, and they have few different lengths. Those of one length fall due in the order in which they were
 * started, so each length has a linked list and needs no heap.
 */
export class Timeouts {
  private readonly lists = new Map<number, TimeoutList>();
  /** The lists are circular. The first entries are their heads, and each subject has one after those. */
  private links: Int32Array;
  private values: Float64Array;

  constructor(
    private readonly events: EventQueue,
    private readonly timers: Timers,
    readonly kind: number,
    private readonly mostLengths: number,
  ) {
    this.links = new Int32Array(2 * (mostLengths + 64));
    this.values = new Float64Array(2 * (mostLengths + 64));
  }

  ofLength(lengthNs: number): TimeoutList {
    const known = this.lists.get(lengthNs);
    if (known) return known;
    const list = new TimeoutList(this, 2 * this.lists.size, lengthNs);
    this.links.fill(list.head, list.head, list.head + 2);
    this.lists.set(lengthNs, list);
    return list;
  }

  start(list: TimeoutList, subject: number): void {
    const entry = 2 * (this.mostLengths + subject);
    while (entry >= this.links.length) this.grow();
    const { links, values, events } = this;
    const { head } = list;
    const last = links[head + PREVIOUS];
    values[entry + AT_NS] = events.nowNs + list.lengthNs;
    values[entry + TICKET] = events.takeTicket() + LAST;
    links[entry + PREVIOUS] = last;
    links[entry + NEXT] = head;
    links[last + NEXT] = links[head + PREVIOUS] = entry;
    if (!list.isWatched) this.timers.watch(list);
  }

  /** It must be pending. */
  stop(subject: number): void {
    const { links } = this;
    const entry = 2 * (this.mostLengths + subject);
    const previous = links[entry + PREVIOUS];
    const next = links[entry + NEXT];
    links[previous + NEXT] = next;
    links[next + PREVIOUS] = previous;
  }

  firstOf({ head }: TimeoutList): ReturnType<TimerList['first']> {
    const entry = this.links[head + NEXT];
    if (entry === head) return null;
    return {
      atNs: this.values[entry + AT_NS],
      ticket: this.values[entry + TICKET],
      subject: entry / 2 - this.mostLengths,
    };
  }

  private grow(): void {
    this.links = doubled(this.links);
    this.values = doubled(this.values);
  }
}

/** The timeouts of one length. */
export class TimeoutList implements TimerList {
  isWatched = false;
  readonly kind: number;

  constructor(
    private readonly all: Timeouts,
    readonly head: number,
    readonly lengthNs: number,
  ) {
    this.kind = all.kind;
  }

  start(subject: number): void {
    this.all.start(this, subject);
  }

  stop(subject: number): void {
    this.all.stop(subject);
  }

  first(): ReturnType<TimerList['first']> {
    return this.all.firstOf(this);
  }
}
