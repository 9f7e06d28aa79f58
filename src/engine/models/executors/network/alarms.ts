import type { EventQueue } from '../../../kernel/event-queue';
import type { Channels } from './channels';
import { Event } from './events';

const OFF = -1;

/** A timer that can be reset or cancelled. Events cannot be removed from the queue, so outdated ones are ignored. */
export class Alarm {
  private dueAtNs = OFF;

  constructor(
    private readonly events: EventQueue,
    private readonly channels: Channels,
    private readonly index: number,
    private readonly ring: () => void,
  ) {}

  get isSet(): boolean {
    return this.dueAtNs !== OFF;
  }

  /** `delayNs` is a whole number. */
  setIn(delayNs: number): void {
    this.dueAtNs = this.events.nowNs + delayNs;
    this.channels.closeBatchesAt(this.dueAtNs);
    this.events.schedule(this.dueAtNs, Event.Alarm, this.index);
  }

  cancel(): void {
    this.dueAtNs = OFF;
  }

  onEvent(): void {
    if (this.dueAtNs !== this.events.nowNs) return;
    this.dueAtNs = OFF;
    this.ring();
  }
}

export class Alarms {
  private readonly all: Alarm[] = [];

  constructor(
    private readonly events: EventQueue,
    private readonly channels: Channels,
  ) {}

  create(ring: () => void): Alarm {
    const alarm = new Alarm(this.events, this.channels, this.all.length, ring);
    this.all.push(alarm);
    return alarm;
  }

  onEvent(index: number): void {
    this.all[index].onEvent();
  }
}
