import { NO_TIMER } from '../../../kernel/timers';
import type { Dispenser } from '../dispenser';
import { Event } from '../events';
import type { Kernel } from '../kernel';
import type { Strand, Visit } from '../records';
import type { WaitQueue } from './wait-queues';

/** All that a replica's threads can see and do. */
export interface ThreadPort {
  readonly realTime: Kernel;
  onNoThreadFree(strand: Strand): void;
  onDequeued(strand: Strand): void;
  /** A strand that had to wait has its thread. */
  onThreadFree(strand: Strand): void;
}

/** A replica's threads. A visit that finds none free puts its first strand in the queue. */
export class Threads implements Dispenser {
  isDue = false;
  inUse = 0;
  private nextTicket = 0;

  constructor(
    private readonly port: ThreadPort,
    private readonly limit: number,
    private readonly queue: WaitQueue,
    private readonly timeoutNs: number | undefined,
  ) {}

  /** Returns whether the visit has a thread at once. */
  request(visit: Visit): boolean {
    if (this.inUse < this.limit) {
      this.inUse++;
      return true;
    }
    const { strand } = visit;
    strand.rank = visit.request.client.priority;
    strand.ticket = this.nextTicket++;
    this.queue.push(strand);
    this.port.onNoThreadFree(strand);
    if (this.timeoutNs !== undefined)
      strand.timer = this.port.realTime.timers.setLimit(this.timeoutNs, Event.QueueTimeout, strand.id);
    return false;
  }

  withdraw(strand: Strand): void {
    this.queue.remove(strand);
    this.port.onDequeued(strand);
    if (this.timeoutNs === undefined) return;
    this.port.realTime.timers.cancel(strand.timer);
    strand.timer = NO_TIMER;
  }

  release(): void {
    this.inUse--;
    if (this.queue.size > 0) this.port.realTime.agenda.add(this);
  }

  handOut(): void {
    const { queue, port } = this;
    while (queue.size > 0 && this.inUse < this.limit) {
      const strand = queue.head() as Strand;
      this.withdraw(strand);
      strand.visit.threadWaitNs = port.realTime.events.nowNs - strand.visit.arrivedAtNs;
      this.inUse++;
      port.onThreadFree(strand);
    }
  }
}
