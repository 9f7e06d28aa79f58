import { Collection, type Job } from '../job';
import type { Channels } from '../network/channels';
import { Fifo } from '../network/fifo';
import { Kind } from '../network/messages';

export interface Holding {
  job: Job;
  collection: Collection;
}

/**
 * An executor's four collections, which a crash wipes. A job is in at most one. Every change of membership goes through
 * this class, which is the only writer to the storage: writes toggle, so a second write would undo the first.
 */
export class Memory {
  readonly newJobs = new Fifo<Holding>();
  readonly jobQueue = new Fifo<Holding>();
  private readonly holdings = new Map<number, Holding>();

  constructor(
    private readonly channels: Channels,
    private readonly executor: number,
  ) {}

  find({ id }: Job): Holding | undefined {
    return this.holdings.get(id);
  }

  all(): Iterable<Holding> {
    return this.holdings.values();
  }

  /** Takes back a job that the storage already has. */
  restore(job: Job, collection: Collection): void {
    const holding = { job, collection };
    this.holdings.set(job.id, holding);
    this.enqueue(holding);
  }

  add(job: Job, collection: Collection): void {
    this.restore(job, collection);
    this.write(job, collection);
  }

  /** The caller has shifted the holding off its queue. `job` is its record from now on. */
  move(holding: Holding, collection: Collection, job = holding.job): void {
    this.write(holding.job, holding.collection);
    holding.job = job;
    holding.collection = collection;
    this.enqueue(holding);
    this.write(job, collection);
  }

  /** For a job in reRouted or completed. */
  forget({ job, collection }: Holding): void {
    this.holdings.delete(job.id);
    this.write(job, collection);
  }

  private enqueue(holding: Holding): void {
    if (holding.collection === Collection.JobQueue) this.jobQueue.push(holding);
    else if (holding.collection === Collection.NewJobs) this.newJobs.push(holding);
  }

  private write(job: Job, collection: Collection): void {
    this.channels.send({ kind: Kind.Write, from: this.executor, to: this.executor, job, collection });
  }
}
