import { Chain } from '../../kernel/chain';
import type { EventQueue } from '../../kernel/event-queue';
import type { PathDraws } from '../../kernel/path-draws';
import type { Timers } from '../../kernel/timers';
import type { Dispenser } from './dispenser';
import { type Strand, StrandState } from './records';

/**
 * What an event has set off, and is still to be done before the next. A part that frees a core or finishes a step only
 * notes that here. So no part is ever entered while it is in the middle of a change, and no cascade deepens the stack.
 *
 * Strands go first. So a core goes to whoever has the best claim once all that can move at this event has moved.
 */
export class Agenda {
  readonly ready = new Chain<Strand>();
  private readonly due: Dispenser[] = [];
  private dueCount = 0;

  /** The strand takes its `step` before the next event. */
  start(strand: Strand): void {
    strand.state = StrandState.Ready;
    this.ready.push(strand);
  }

  add(dispenser: Dispenser): void {
    if (dispenser.isDue) return;
    dispenser.isDue = true;
    this.due[this.dueCount++] = dispenser;
  }

  /** Lets the latest dispenser hand out what it has. Returns whether there was one. */
  handOut(): boolean {
    if (this.dueCount === 0) return false;
    const dispenser = this.due[--this.dueCount];
    dispenser.isDue = false;
    dispenser.handOut();
    return true;
  }
}

/** Time, order and chance: what every part of this model runs on. It gives access to no other part. */
export interface Kernel {
  events: EventQueue;
  timers: Timers;
  draws: PathDraws;
  agenda: Agenda;
}
