import { Collection, type Job } from '../job';
import type { Machine } from './machine';
import type { Memory } from './memory';

/** Runs the head of jobQueue. */
export class Processor {
  private isRunning = false;
  private startedAtNs = 0;

  constructor(
    private readonly machine: Machine,
    private readonly memory: Memory,
  ) {}

  /** Call after each change to jobQueue. */
  keepBusy(): void {
    const { context, index } = this.machine;
    const { head, length } = this.memory.jobQueue;
    if (head && !this.isRunning) this.start(head.job);
    context.meters.running.set(index, head ? 1 : 0);
    context.meters.waiting.set(index, head ? length - 1 : 0);
  }

  /** Moves the running job to completed, and returns it. */
  finish(): Job {
    const { context, index } = this.machine;
    const holding = this.memory.jobQueue.shift();
    const { submission } = holding.job;
    this.isRunning = false;
    this.memory.move(holding, Collection.Completed);
    context.meters.processed[index]++;
    if (++submission.executions > 1) context.meters.duplicates++;
    else submission.waitedNs = Math.max(0, this.startedAtNs - (submission.waitsFromNs ?? 0));
    context.slices?.activity(holding.job, index, 'polling');
    this.keepBusy();
    return holding.job;
  }

  /** Accounts for a crash. The interrupted job waits with the rest, in the storage. */
  abort(): void {
    const { context, index } = this.machine;
    const submission = this.memory.jobQueue.head?.job.submission;
    const lostNs = this.isRunning ? context.events.nowNs - this.startedAtNs : 0;
    context.meters.lostWorkNs += lostNs;
    if (submission?.waitsFromNs !== undefined) submission.waitsFromNs += lostNs;
    context.meters.running.set(index, 0);
    context.meters.waiting.set(index, this.memory.jobQueue.length);
  }

  private start(job: Job): void {
    const { context, index, options, jobFaults, jobEnd, jobCrash } = this.machine;
    const { duringJob } = options.crash;
    const runNs = Math.round(job.submission.workNs / options.speed);
    this.isRunning = true;
    this.startedAtNs = context.events.nowNs;
    const crashInNs = duringJob > 0 && jobFaults.chance(duringJob) ? Math.floor(jobFaults.uniform() * runNs) : Infinity;
    if (this.startedAtNs + crashInNs < context.options.duration) jobCrash.setIn(crashInNs);
    else jobEnd.setIn(runNs);
    context.slices?.activity(job, index, 'cpu');
  }
}
