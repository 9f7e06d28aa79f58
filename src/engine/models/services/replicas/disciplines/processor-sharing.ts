import { z } from 'zod';
import { NO_TIMER } from '../../../../kernel/timers';
import { section } from '../../../../options';
import { Event } from '../../events';
import type { Work } from '../work';
import { ByRank } from '../wait-queues';
import { type CpuPort, type Discipline, disciplineKind } from './discipline';

/**
 * All strands advance alike, so two virtual clocks tell what each has had, and one timer serves the one that ends first.
 * A strand's `rank` is the reading of `workNs` at which it ends, and its `sinceNs` that of `coreNs` when it came.
 */
class ProcessorSharing implements Discipline {
  private readonly strands = new ByRank();
  private speed: number;
  private workNs = 0;
  private coreNs = 0;
  private readAtNs = 0;
  private timer = NO_TIMER;
  private nextTicket = 0;

  constructor(private readonly port: CpuPort) {
    this.speed = port.replica.fullSpeed;
  }

  add(work: Work): void {
    const { port } = this;
    const { replica } = port;
    if (!port.admits(work)) return;
    this.readClocks();
    work.rank = this.workNs + work.workNs;
    work.ticket = this.nextTicket++;
    work.sinceNs = this.coreNs;
    this.strands.push(work);
    if (replica.busy < replica.cores) replica.busy++;
    else port.addQueued(1);
    port.recordBusy();
    this.plan();
    port.onShareBegan(work);
  }

  remove(work: Work): void {
    const { port } = this;
    const coreNs = this.unchargedNs(work);
    work.visit.cpuNs += coreNs;
    port.onShareEnded(work, coreNs);
    this.strands.remove(work);
    if (this.strands.size < port.replica.busy) port.replica.busy--;
    else port.addQueued(-1);
    port.recordBusy();
    this.plan();
  }

  onTimer(work: Work): void {
    this.timer = NO_TIMER;
    this.remove(work);
    this.port.onFinished(work);
  }

  setSpeed(speed: number): void {
    this.readClocks();
    this.speed = speed;
    this.plan();
  }

  unchargedNs(work: Work): number {
    this.readClocks();
    return this.coreNs - work.sinceNs;
  }

  private readClocks(): void {
    const { nowNs } = this.port.kernel.events;
    const { size } = this.strands;
    const eachNs = size === 0 ? 0 : ((nowNs - this.readAtNs) * this.port.replica.busy) / size;
    // Starting each busy period from 0 keeps the clocks precise.
    this.coreNs = size === 0 ? 0 : this.coreNs + eachNs;
    this.workNs = size === 0 ? 0 : this.workNs + eachNs * this.speed;
    this.readAtNs = nowNs;
  }

  private plan(): void {
    const { kernel, replica } = this.port;
    const first = this.strands.head();
    kernel.timers.cancel(this.timer);
    this.timer = NO_TIMER;
    if (first === null) return;
    const takesNs = ((first.rank - this.workNs) * this.strands.size) / (this.speed * replica.busy);
    this.timer = kernel.timers.set(Math.max(0, Math.floor(takesNs + 0.5)), Event.CpuEnds, first.id);
  }
}

export const processorSharing = disciplineKind({
  schema: section({ type: z.literal('ps') }).describe(
    'Processor sharing: each of n steps advances at min(1, cores / n).',
  ),
  create: (port) => new ProcessorSharing(port),
});
