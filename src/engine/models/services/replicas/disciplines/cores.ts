import { z } from 'zod';
import { NO_TIMER } from '../../../../kernel/timers';
import { InvariantError } from '../../../../limits';
import { section } from '../../../../options';
import type { Dispenser } from '../../dispenser';
import { Event } from '../../events';
import type { Work } from '../work';
import { NewestFirst, OldestFirst, type WaitQueue } from '../wait-queues';
import { type CpuPort, type Discipline, disciplineKind } from './discipline';

/** Gives each core to one strand at a time, in the order of a queue, until its work is done. */
export class Cores implements Discipline, Dispenser {
  isDue = false;
  protected readonly kernel: CpuPort['kernel'];
  protected speed: number;
  private readonly replica: CpuPort['replica'];
  private nextTicket = 0;

  constructor(
    protected readonly port: CpuPort,
    protected readonly queue: WaitQueue,
    /** Null where nothing can interrupt a step, which then ends by a plain event. */
    protected readonly running: WaitQueue | null = port.isInterruptible ? new OldestFirst() : null,
  ) {
    this.kernel = port.kernel;
    this.replica = port.replica;
    this.speed = port.replica.fullSpeed;
  }

  add(work: Work): void {
    work.ticket = this.nextTicket++;
    if (this.replica.busy >= this.replica.cores || this.queue.size > 0) return this.enqueue(work);
    this.offerCore(work);
    this.port.recordBusy();
  }

  remove(work: Work): void {
    if (this.running === null) throw new InvariantError('A step was interrupted where none can be.');
    this.pause(work);
    this.freeCore();
  }

  withdraw(work: Work): void {
    this.queue.remove(work);
    this.port.onDequeued(work);
  }

  onTimer(work: Work): void {
    work.timer = NO_TIMER;
    this.running?.remove(work);
    work.visit.cpuNs += this.kernel.events.nowNs - work.sinceNs;
    this.freeCore();
    this.port.onFinished(work);
  }

  setSpeed(speed: number): void {
    if (this.running === null) throw new InvariantError('A speed was changed where none can be.');
    const strands = this.running.toArray();
    for (const work of strands) this.pause(work);
    this.speed = speed;
    for (const work of strands) this.run(work);
  }

  unchargedNs(work: Work): number {
    return this.kernel.events.nowNs - work.sinceNs;
  }

  handOut(): void {
    const { queue, replica } = this;
    for (let work = queue.head(); work !== null && replica.busy < replica.cores; work = queue.head()) {
      this.withdraw(work);
      this.offerCore(work);
    }
    this.port.recordBusy();
  }

  protected enqueue(work: Work): void {
    work.rank = this.rankOf(work);
    this.queue.push(work);
    this.port.onQueued(work);
  }

  /** Matters only in a queue that goes by rank. */
  protected rankOf(work: Work): number {
    return work.visit.request.client.priority;
  }

  /** Starts the work, on a core that is already counted as busy. */
  protected run(work: Work): void {
    const { events, timers } = this.kernel;
    work.sinceNs = events.nowNs;
    if (this.running === null) return events.scheduleAfter(this.takesNs(work), Event.CpuEnds, work.id);
    work.timer = timers.set(this.keepsCoreNs(work), Event.CpuEnds, work.id);
    this.running.push(work);
  }

  /** Stops the work, and leaves the core counted as busy. */
  protected pause(work: Work): void {
    const ranNs = this.unchargedNs(work);
    this.kernel.timers.cancel(work.timer);
    work.timer = NO_TIMER;
    this.running?.remove(work);
    work.visit.cpuNs += ranNs;
    work.workNs = Math.max(0, work.workNs - ranNs * this.speed);
  }

  /** How long its work takes at the present speed. */
  protected takesNs(work: Work): number {
    // `Math.round` has a branch that the processor guesses wrong half of the time.
    return Math.floor(work.workNs / this.speed + 0.5);
  }

  protected keepsCoreNs(work: Work): number {
    return this.takesNs(work);
  }

  protected freeCore(): void {
    this.replica.busy--;
    if (this.queue.size > 0) this.kernel.agenda.add(this);
    else this.port.recordBusy();
  }

  protected offerCore(work: Work): void {
    if (!this.port.admits(work)) return;
    this.replica.busy++;
    this.run(work);
    this.port.onStarted(work);
  }
}

export const fifo = disciplineKind({
  schema: section({ type: z.literal('fifo') }).describe('First in, first out: the oldest step runs to completion.'),
  create: (port) => new Cores(port, new OldestFirst()),
});

export const lifo = disciplineKind({
  schema: section({ type: z.literal('lifo') }).describe(
    'Last in, first out: the newest step runs to completion. Threads also go to the newest visit.',
  ),
  create: (port) => new Cores(port, new NewestFirst()),
  threadQueue: () => new NewestFirst(),
});
