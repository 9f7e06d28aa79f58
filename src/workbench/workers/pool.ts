// Shares a few worker processes among all jobs but the queue's runs.
import { setImmediate } from 'node:timers/promises';
import type { JobOptions } from '../api';
import { cancelled } from '../errors';
import type { JobInput, JobName, JobResult } from './jobs';
import { type StartProcess, Worker } from './worker';

/**
 * A job starts only while fewer than this many are running. So replays and fits always leave two processes to exports
 * and file readings, and those leave one to figures and queuing.
 */
const MOST_RUNNING = { high: 6, normal: 5, low: 3 };

export interface Scheduling {
  /** Only a job that is known to be short may be `high`, since others wait for its process. */
  priority: keyof typeof MOST_RUNNING;
  /** Jobs with the same `cache` prefer the same process, which has what the earlier ones loaded. */
  cache: string;
  /** Jobs that share a lock run one at a time. Those with the same scheduling start in the order of asking. */
  locks?: string[];
  /** How long a cancelled job may go on, to save its process and cache. A job that writes has none, and is killed at once. */
  graceMs?: number;
}

interface Job extends Scheduling {
  start(slot: Slot): void;
  drop(): void;
}

interface Slot {
  worker: Worker;
  cache?: string;
  job?: Job;
}

export class JobPool {
  /** The one that ended a job last comes first. */
  private slots: Slot[];
  private waiting: Job[] = [];

  constructor(startProcess: StartProcess) {
    this.slots = Array.from({ length: MOST_RUNNING.high }, () => ({ worker: new Worker(startProcess) }));
  }

  /** A job without a grace period settles only when it has ended, so it cannot write after its caller has tidied up. */
  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    scheduling: Scheduling,
    { signal, onProgress }: JobOptions = {},
  ): Promise<JobResult<Name>> {
    if (signal?.aborted) return Promise.reject(cancelled());
    const result = new Promise<JobResult<Name>>((resolve, reject) => {
      const job: Job = {
        ...scheduling,
        start: (slot) =>
          void slot.worker
            .run(name, input, onProgress)
            .finally(() => this.free(slot))
            .then(resolve, reject),
        drop: () => reject(cancelled()),
      };
      signal?.addEventListener('abort', () => this.cancel(job), { once: true });
      this.waiting.push(job);
    });
    onProgress?.(0);
    this.startWaiting();
    return result;
  }

  /** Cancels every job, and resolves when their processes are gone and their callers have heard of it. */
  async stop(): Promise<void> {
    for (const job of this.waiting.splice(0)) job.drop();
    await Promise.all(this.slots.map(({ worker }) => worker.stop()));
    await setImmediate();
  }

  private cancel(job: Job): void {
    this.waiting = this.waiting.filter((other) => other !== job);
    const slot = this.slots.find((each) => each.job === job);
    if (slot && !job.graceMs) return void slot.worker.stop();
    job.drop();
    if (slot) setTimeout(() => slot.job === job && slot.worker.stop(), job.graceMs).unref();
  }

  private free(slot: Slot): void {
    slot.job = undefined;
    this.slots = [slot, ...this.slots.filter((other) => other !== slot)];
    this.startWaiting();
  }

  private startWaiting(): void {
    for (const job of this.waiting.toSorted((a, b) => MOST_RUNNING[b.priority] - MOST_RUNNING[a.priority])) {
      const slot = this.slotFor(job);
      if (!slot) continue;
      this.waiting = this.waiting.filter((other) => other !== job);
      Object.assign(slot, { job, cache: job.cache });
      job.start(slot);
    }
  }

  /** Undefined where the job has to wait. */
  private slotFor({ priority, cache, locks = [] }: Job): Slot | undefined {
    const running = this.slots.flatMap(({ job }) => job ?? []);
    const isLocked = running.some((other) => other.locks?.some((lock) => locks.includes(lock)));
    if (isLocked || running.length >= MOST_RUNNING[priority]) return undefined;
    // Waiting for a short job costs less than loading the same data in another process.
    const warm = this.slots.find(
      (slot) => slot.cache === cache && slot.worker.isStarted && (!slot.job || slot.job.priority === 'high'),
    );
    if (warm) return warm.job ? undefined : warm;
    const idle = this.slots.filter(({ job }) => !job);
    return idle.find(({ worker }) => !worker.isStarted) ?? idle.at(-1);
  }
}
