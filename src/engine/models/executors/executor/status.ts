import { Collection, type Job } from '../job';
import { Fifo } from '../network/fifo';
import { type About, Kind } from '../network/messages';
import type { Machine } from './machine';
import type { Holding, Memory } from './memory';

/** Tells clients and peers how far their jobs are, and forgets a job once its client has the result. */
export class Status {
  /** The results that this executor holds for peers, oldest first. Released ones drop out at the next reminder. */
  private readonly unreleased = new Fifo<{ job: Job; remindAtNs: number }>();

  constructor(
    private readonly machine: Machine,
    private readonly memory: Memory,
  ) {}

  /** From the client, or from the original executor. */
  onRequest(job: Job): void {
    const holding = this.memory.find(job);
    if (holding) return this.report(holding);
    const { context, name } = this.machine;
    throw new Error(`Broken invariant with seed ${context.options.seed}: ${name} lost task ${job.submission.task}.`);
  }

  /** Reports a job's status to whoever may be waiting for it, or asks the executor that runs the job. */
  report({ job, collection }: Holding): void {
    const { context, index: from } = this.machine;
    const hasEnded = collection === Collection.Completed;
    if (collection === Collection.ReRouted) {
      context.channels.send({ kind: Kind.PeerStatus, from, to: job.actual, job });
    } else if (job.original === from) {
      this.tellClient(job, hasEnded);
    } else {
      context.channels.send({
        kind: hasEnded ? Kind.PeerCompleted : Kind.PeerNotCompleted,
        from,
        to: job.original,
        job,
      });
    }
  }

  onPeerReport({ kind, from, to, job }: About<Kind.PeerCompleted | Kind.PeerNotCompleted>): void {
    const holding = this.memory.find(job);
    const hasEnded = kind === Kind.PeerCompleted;
    if (holding?.collection === Collection.ReRouted && holding.job.actual === from) {
      this.tellClient(holding.job, hasEnded);
    } else if (!holding && hasEnded) {
      // Do not release a job that is still held here: a probing round could still choose the released copy.
      this.machine.context.channels.send({ kind: Kind.Release, from: to, to: from, job });
    }
  }

  /** From the client, or passed on by the original executor. It may come more than once. */
  onAcknowledged(job: Job): void {
    const holding = this.memory.find(job);
    if (!holding) return;
    const { context, index: from } = this.machine;
    this.memory.forget(holding);
    context.slices?.activity(job, from, null);
    if (holding.collection !== Collection.ReRouted) return;
    context.channels.send({ kind: Kind.Release, from, to: holding.job.actual, job });
  }

  /**
   * Call for each job that enters completed. The original executor may not know of this copy, and would then never ask.
   */
  awaitRelease(job: Job): void {
    const { context, index, reminder } = this.machine;
    if (job.original === index) return;
    this.unreleased.push({ job, remindAtNs: context.events.nowNs + context.patienceNs });
    if (!reminder.isSet) reminder.setIn(context.patienceNs);
  }

  onReminder(): void {
    const { context, reminder } = this.machine;
    const { unreleased } = this;
    for (let left = unreleased.length; left > 0; left--) {
      const result = unreleased.shift();
      const holding = this.memory.find(result.job);
      if (!holding) continue;
      if (result.remindAtNs <= context.events.nowNs) this.report(holding);
      unreleased.push(result);
    }
    if (unreleased.length > 0) reminder.setIn(context.patienceNs);
  }

  private tellClient(job: Job, hasEnded: boolean): void {
    const { context, index: from } = this.machine;
    context.channels.send({
      kind: hasEnded ? Kind.Completed : Kind.NotCompleted,
      from,
      to: job.submission.client,
      job,
    });
  }
}
