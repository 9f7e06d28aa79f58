import { z } from 'zod';
import { NO_TIMER } from '../../../../kernel/timers';
import { delay, period, section } from '../../../../options';
import { Event } from '../../events';
import type { Work } from '../work';
import { OldestFirst } from '../wait-queues';
import { Cores } from './cores';
import { type CpuPort, disciplineKind } from './discipline';

/** Strands take turns. One that finds nobody waiting at the end of its turn has another, at no cost. */
class RoundRobin extends Cores {
  constructor(
    port: CpuPort,
    private readonly quantumNs: number,
    private readonly switchNs: number,
  ) {
    super(port, new OldestFirst(), new OldestFirst());
  }

  override onTimer(work: Work): void {
    const { events } = this.kernel;
    if (events.nowNs - work.sinceNs >= this.takesNs(work)) return super.onTimer(work);
    work.timer = NO_TIMER;
    this.pause(work);
    if (this.queue.size === 0) {
      this.beginTurn(work);
      return this.run(work);
    }
    this.enqueue(work);
    if (this.switchNs > 0) events.scheduleAfter(this.switchNs, Event.SwitchEnds, this.port.replica.id);
    else this.freeCore();
  }

  onSwitched(): void {
    this.freeCore();
  }

  protected override offerCore(work: Work): void {
    this.beginTurn(work);
    super.offerCore(work);
  }

  protected override keepsCoreNs(work: Work): number {
    return Math.min(this.takesNs(work), work.rank - this.kernel.events.nowNs);
  }

  /** A running strand's rank is when its turn ends. */
  private beginTurn(work: Work): void {
    work.rank = this.kernel.events.nowNs + this.quantumNs;
  }
}

export const roundRobin = disciplineKind({
  schema: section({
    type: z.literal('round-robin'),
    quantum: period().describe('The longest turn on a core while others wait.'),
    switchCost: delay().prefault(0).describe('The core time that each context switch costs.'),
  }).describe('Steps take turns on a core, each for at most `quantum`.'),
  create: (port, { quantum, switchCost }) => new RoundRobin(port, quantum, switchCost),
});
