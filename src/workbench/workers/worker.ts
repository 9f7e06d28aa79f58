import { cancelled, type Reply, WorkbenchError } from '../errors';
import type { JobInput, JobMessage, JobName, JobResult } from './jobs';

export type WorkerMessage = { progress: number } | Reply<unknown>;

export interface WorkerProcess {
  send(message: JobMessage): void;
  kill(): void;
}

/** How a host starts a process that runs `entry.ts`. `onExit` is given the reason in words. */
export type StartProcess = (listener: {
  onMessage(message: WorkerMessage): void;
  onExit(reason: string): void;
}) => WorkerProcess;

/** The reason for `onExit`, from what the process last wrote to standard error. */
export function exitReason(how: string, errorOutput: string): string {
  if (/out of memory|allocation failed/i.test(errorOutput)) return 'it ran out of memory';
  return [how, /^\w*Error\b.*$/m.exec(errorOutput)?.[0]].filter(Boolean).join(', ');
}

interface Started {
  process: WorkerProcess;
  job?: { onProgress?: (share: number) => void; settle(reply: Reply<unknown>): void; ended?: () => void };
}

const IDLE_MS = 120_000;

/** Runs one job at a time in a process of its own, which is started when needed and reused. */
export class Worker {
  private started: Started | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly startProcess: StartProcess) {}

  get isStarted(): boolean {
    return this.started !== undefined;
  }

  /** Call only after the job before has ended or was stopped. */
  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    onProgress?: (share: number) => void,
  ): Promise<JobResult<Name>> {
    clearTimeout(this.idleTimer);
    return new Promise((resolve, reject) => {
      const settle = (reply: Reply<unknown>): void =>
        reply.ok
          ? resolve(reply.value as JobResult<Name>)
          : reject(new WorkbenchError(reply.error.code, reply.error.message));
      const started = this.start();
      started.job = { onProgress, settle };
      started.process.send({ name, input });
    });
  }

  /** Starts the process, unless it is running. */
  start(): Started {
    if (this.started) return this.started;
    const settle = (reply: Reply<unknown>): void => {
      const { job } = started;
      started.job = undefined;
      job?.settle(reply);
      job?.ended?.();
      if (this.started === started) this.idleTimer = setTimeout(() => void this.stop(), IDLE_MS).unref();
    };
    const started: Started = {
      process: this.startProcess({
        onMessage: (message) => ('progress' in message ? started.job?.onProgress?.(message.progress) : settle(message)),
        // Only a reply means that a job finished, since a killed utility process reports success.
        onExit: (reason) => {
          if (this.started !== started) return settle({ ok: false, error: cancelled() });
          clearTimeout(this.idleTimer);
          this.started = undefined;
          settle({ ok: false, error: { code: 'failed', message: `The engine process stopped: ${reason}.` } });
        },
      }),
    };
    return (this.started = started);
  }

  /** Kills the process. Its job fails as cancelled once the process is gone, unless the reply was already on its way. */
  stop(): Promise<void> {
    clearTimeout(this.idleTimer);
    const { process, job } = this.started ?? {};
    this.started = undefined;
    return new Promise((resolve) => {
      if (job) job.ended = resolve;
      else resolve();
      process?.kill();
    });
  }
}
