import { Collection, type Job, reroutedTo } from '../job';
import { type About, type Bid, Kind } from '../network/messages';
import { withRoundTripNs } from '../scenario/options';
import type { Machine } from './machine';
import type { Memory } from './memory';
import type { Processor } from './processor';

/** Decides where the head of newJobs runs, one round at a time, and answers the rounds of peers. */
export class Balancing {
  private phase: 'idle' | 'probing' | 'transferring' = 'idle';
  private roundNs = 0;
  private bestPeer = 0;
  private bestLength = Infinity;
  private equallyGood = 0;
  private sinceLastBalanced = 0;

  constructor(
    private readonly machine: Machine,
    private readonly memory: Memory,
    private readonly processor: Processor,
  ) {}

  /** Where the next of this executor's own jobs goes, when jobQueue has `queueLength` jobs ahead of it. */
  admit(queueLength: number): Collection {
    const { options, context } = this.machine;
    if (queueLength === 0 || options.balanceEvery === 0 || context.names.executor.length === 1) {
      return Collection.JobQueue;
    }
    this.sinceLastBalanced = (this.sinceLastBalanced + 1) % options.balanceEvery;
    return this.sinceLastBalanced === 0 ? Collection.NewJobs : Collection.JobQueue;
  }

  /** Call after each addition to newJobs. */
  keepProbing(): void {
    if (this.phase === 'idle') this.startRound();
  }

  onProbe({ from, to, job, queueLength, roundNs }: Bid<Kind.Probe>): void {
    const { context, options } = this.machine;
    const ownLength = this.memory.jobQueue.length;
    if (this.memory.find(job)) {
      context.channels.send({ kind: Kind.AlreadyHeld, from: to, to: from, job });
    } else if (queueLength - ownLength >= options.minAdvantage) {
      context.channels.send({ kind: Kind.Offer, from: to, to: from, job, queueLength: ownLength, roundNs });
    }
  }

  onOffer({ from, job, queueLength, roundNs }: Bid<Kind.Offer>): void {
    const isOfThisRound = this.phase === 'probing' && roundNs === this.roundNs && this.isHead(job);
    if (!isOfThisRound || queueLength > this.bestLength) return;
    this.equallyGood = queueLength < this.bestLength ? 1 : this.equallyGood + 1;
    this.bestLength = queueLength;
    // The k-th of equal offers wins with chance 1/k, which leaves each of them equally likely.
    if (this.equallyGood === 1 || this.machine.ties.below(this.equallyGood) === 0) this.bestPeer = from;
  }

  onTimeout(): void {
    if (this.phase === 'probing') {
      if (this.bestLength < this.memory.jobQueue.length) return this.transfer();
      this.memory.move(this.memory.newJobs.shift(), Collection.JobQueue);
      this.processor.keepBusy();
    }
    this.startRound();
  }

  onTransfer({ from, to, job }: About<Kind.Transfer>): void {
    const { context, index } = this.machine;
    if (!this.memory.find(job)) {
      this.memory.add(job, Collection.JobQueue);
      context.slices?.activity(job, index, 'queue');
      this.processor.keepBusy();
    }
    context.channels.send({ kind: Kind.TransferAck, from: to, to: from, job });
  }

  /** A peer keeps a job until this executor releases it, so this reply is valid even if it is from an earlier round. */
  onHeldByPeer({ from, job }: About<Kind.TransferAck | Kind.AlreadyHeld>): void {
    if (!this.isHead(job)) return;
    const { context, index } = this.machine;
    this.memory.move(this.memory.newJobs.shift(), Collection.ReRouted, reroutedTo(from, job));
    context.meters.forwarded++;
    context.slices?.activity(job, index, null);
    this.startRound();
  }

  private isHead({ id }: Job): boolean {
    return this.memory.newJobs.head?.job.id === id;
  }

  private startRound(): void {
    const { context, index: from, roundTimeout } = this.machine;
    const job = this.memory.newJobs.head?.job;
    if (!job) {
      this.phase = 'idle';
      roundTimeout.cancel();
      return;
    }
    const queueLength = this.memory.jobQueue.length;
    const roundNs = context.events.nowNs;
    this.roundNs = roundNs;
    this.bestLength = Infinity;
    for (let to = 0; to < context.names.executor.length; to++) {
      if (to !== from) context.channels.send({ kind: Kind.Probe, from, to, job, queueLength, roundNs });
    }
    this.waitIn('probing');
  }

  private transfer(): void {
    const { context, index: from } = this.machine;
    const job = reroutedTo(this.bestPeer, this.memory.newJobs.head?.job as Job);
    context.channels.send({ kind: Kind.Transfer, from, to: this.bestPeer, job });
    this.waitIn('transferring');
  }

  private waitIn(phase: 'probing' | 'transferring'): void {
    const { context, options, roundTimeout } = this.machine;
    this.phase = phase;
    roundTimeout.setIn(withRoundTripNs(context.options, options.probeTimeout));
  }
}
