import { z } from 'zod';
import { section } from '../../../../options';
import type { Work } from '../work';
import { ByRank } from '../wait-queues';
import { Cores } from './cores';
import { type CpuPort, disciplineKind } from './discipline';

/** The best of the strands that wait displaces the worst of those that run, if it is better. */
class Preemptive extends Cores {
  constructor(port: CpuPort) {
    super(port, new ByRank(), new ByRank(-1));
  }

  override handOut(): void {
    for (;;) {
      super.handOut();
      const best = this.queue.head();
      const worst = this.running?.head() ?? null;
      if (best === null || worst === null) return;
      const leftNs = worst.sinceNs + this.takesNs(worst) - this.kernel.events.nowNs;
      // Work that is done at this very instant is about to free its core anyway.
      if (leftNs === 0 || !this.displaces(best, worst, leftNs)) return;
      this.remove(worst);
      this.enqueue(worst);
    }
  }

  protected displaces(best: Work, worst: Work, _leftNs: number): boolean {
    return best.rank < worst.rank;
  }

  protected runningRankOf(work: Work): number {
    return this.rankOf(work);
  }

  protected override enqueue(work: Work): void {
    super.enqueue(work);
    this.kernel.agenda.add(this);
  }

  protected override run(work: Work): void {
    work.rank = this.runningRankOf(work);
    super.run(work);
  }
}

/** Those that run all advance alike, so the one with the most work left is the one that would end last. */
class ShortestRemaining extends Preemptive {
  protected override rankOf(work: Work): number {
    return work.workNs;
  }

  protected override runningRankOf(work: Work): number {
    return this.kernel.events.nowNs + this.takesNs(work);
  }

  protected override displaces(best: Work, _worst: Work, leftNs: number): boolean {
    return this.takesNs(best) < leftNs;
  }
}

export const priority = disciplineKind({
  schema: section({
    type: z.literal('priority'),
    preempt: z
      .boolean()
      .default(false)
      .describe('Whether a step preempts a running step with a higher `priority` number, which later resumes.'),
  }).describe(
    'The step whose client has the lowest `priority` number, then the oldest. Threads are assigned in the same order.',
  ),
  create: (port, { preempt }) => (preempt ? new Preemptive(port) : new Cores(port, new ByRank())),
  threadQueue: () => new ByRank(),
});

export const srpt = disciplineKind({
  schema: section({ type: z.literal('srpt') }).describe(
    'Shortest remaining processing time, with preemption. This is an ideal, since it knows the work in advance.',
  ),
  create: (port) => new ShortestRemaining(port),
});
