import { Collection, jobId } from '../job';
import { type FromClientOrPeer, Kind, type Submit } from '../network/messages';
import { Balancing } from './balancing';
import type { Machine } from './machine';
import type { Memory } from './memory';
import { Processor } from './processor';
import { Status } from './status';

/** An executor from one boot to the next crash, which discards this object and all that it knew. */
export class NormalMode {
  readonly processor: Processor;
  readonly balancing: Balancing;
  readonly status: Status;
  private counter: number;

  constructor(
    private readonly machine: Machine,
    private readonly memory: Memory,
    lastId: number | undefined,
  ) {
    this.processor = new Processor(machine, memory);
    this.balancing = new Balancing(machine, memory, this.processor);
    this.status = new Status(machine, memory);
    this.counter = lastId === undefined ? 0 : Math.floor(lastId / machine.context.names.executor.length) + 1;
  }

  receive(message: FromClientOrPeer): void {
    switch (message.kind) {
      case Kind.Submit:
        return this.onSubmit(message);
      case Kind.Status:
      case Kind.PeerStatus:
        return this.status.onRequest(message.job);
      case Kind.PeerNotCompleted:
      case Kind.PeerCompleted:
        return this.status.onPeerReport(message);
      case Kind.Acknowledge:
      case Kind.Release:
        return this.status.onAcknowledged(message.job);
      case Kind.Probe:
        return this.balancing.onProbe(message);
      case Kind.Offer:
        return this.balancing.onOffer(message);
      case Kind.Transfer:
        return this.balancing.onTransfer(message);
      case Kind.TransferAck:
      case Kind.AlreadyHeld:
        return this.balancing.onHeldByPeer(message);
    }
  }

  onJobEnd(): void {
    this.status.awaitRelease(this.processor.finish());
  }

  /** Picks up the jobs that a reboot restored. */
  resume(): void {
    const { context, index } = this.machine;
    this.rebalance();
    // Requests and answers may have been ignored while the executor was down, and senders never repeat them.
    for (const holding of this.memory.all()) {
      const { job, collection } = holding;
      this.status.report(holding);
      if (collection === Collection.Completed) this.status.awaitRelease(job);
      if (collection !== Collection.ReRouted)
        context.slices?.activity(job, index, collection === Collection.Completed ? 'polling' : 'queue');
    }
    this.processor.keepBusy();
    this.balancing.keepProbing();
  }

  /** Admits the executor's own queued jobs again as if they were new. Those of peers stay, so no job moves twice. */
  private rebalance(): void {
    const { jobQueue } = this.memory;
    let kept = 0;
    for (let left = jobQueue.length; left > 0; left--) {
      const holding = jobQueue.shift();
      if (holding.job.original === this.machine.index && this.balancing.admit(kept) === Collection.NewJobs) {
        this.memory.move(holding, Collection.NewJobs);
      } else {
        jobQueue.push(holding);
        kept++;
      }
    }
  }

  private onSubmit({ from, submission }: Submit): void {
    const { context, index } = this.machine;
    const id = jobId(index, this.counter++, context.names.executor.length);
    const job = { id, submission, original: index, actual: index };
    const collection = this.balancing.admit(this.memory.jobQueue.length);
    submission.waitsFromNs ??= context.events.nowNs;
    this.memory.add(job, collection);
    // The id need not wait for the write: any later request for a replay follows it on the same ordered channel.
    context.channels.send({ kind: Kind.Id, from: index, to: from, job });
    context.slices?.accept(job);
    context.slices?.activity(job, index, 'queue');
    if (collection === Collection.JobQueue) this.processor.keepBusy();
    else this.balancing.keepProbing();
  }
}
