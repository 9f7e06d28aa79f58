import type { ClusterContext } from '../context';
import { Event } from '../events';
import { type TaskColumn, NONE, TaskLists } from './task-pool';

enum Status {
  Awaited,
  GivenUp,
  /** At least one attempt has run to its end. */
  Executed,
}

/**
 * Timeouts and retries. Each task has an original pool entry, which is never sent and outlives the attempts copied from
 * it. All timeouts are equal, so pending originals are queued in deadline order and share one timer.
 */
export class Timeouts {
  retries = 0;
  /** Executions beyond a task's first. */
  duplicates = 0;
  /** Tasks that failed because their last attempt ran out of time. */
  timedOut = 0;
  attemptsUnderWay = 0;

  private readonly awaited: TaskLists;
  /** Indexed by attempt. The other columns are indexed by original. */
  private readonly original: TaskColumn;
  private readonly deadlineNs: TaskColumn;
  private readonly retriesLeft: TaskColumn;
  private readonly underWay: TaskColumn;
  private readonly status: TaskColumn;
  /** 1 once the last attempt has been lost silently. To the client, it still seems to be in flight. */
  private readonly awaitsInVain: TaskColumn;
  private isTimerSet = false;
  private hasYielded = false;

  constructor(
    private readonly context: ClusterContext,
    private readonly timeoutNs: number,
    private readonly resend: (attempt: number) => void,
  ) {
    const { tasks } = context;
    this.awaited = new TaskLists(tasks, 1);
    this.original = tasks.addColumn();
    this.deadlineNs = tasks.addColumn();
    this.retriesLeft = tasks.addColumn();
    this.underWay = tasks.addColumn();
    this.status = tasks.addColumn();
    this.awaitsInVain = tasks.addColumn();
  }

  /** Keeps a new task as the original, and returns its first attempt. */
  watch(task: number): number {
    this.original.values[task] = task;
    this.retriesLeft.values[task] = this.context.options.workload.retries;
    this.underWay.values[task] = 0;
    this.awaitsInVain.values[task] = 0;
    this.status.values[task] = Status.Awaited;
    const attempt = this.beginAttempt(task);
    if (!this.isTimerSet) this.setTimer();
    return attempt;
  }

  /** An attempt has completed. Returns whether its task was still awaited. */
  settles(attempt: number): boolean {
    const task = this.original.values[attempt] | 0;
    const status = this.status.values[task];
    if (status === Status.Awaited) this.awaited.remove(0, task);
    if (status === Status.Executed) this.duplicates++;
    this.status.values[task] = Status.Executed;
    this.endAttempt(task);
    return status === Status.Awaited;
  }

  /**
   * An attempt was lost or rejected. Returns whether its task is still pending and now has no attempt or retry left.
   */
  dooms(attempt: number): boolean {
    const task = this.original.values[attempt] | 0;
    const isLast =
      this.underWay.values[task] + this.awaitsInVain.values[task] === 1 && this.retriesLeft.values[task] === 0;
    const isDoomed = isLast && this.status.values[task] === Status.Awaited;
    if (isDoomed) {
      this.awaited.remove(0, task);
      this.status.values[task] = Status.GivenUp;
    }
    this.endAttempt(task);
    return isDoomed;
  }

  /** An attempt was lost in a silent crash. */
  onVanished(attempt: number): void {
    const task = this.original.values[attempt] | 0;
    // An attempt is a copy of the original, so it holds the number of retries that were left when it began.
    if (this.retriesLeft.values[attempt] === 0) this.awaitsInVain.values[task] = 1;
    this.endAttempt(task);
  }

  onTimer(): void {
    const { events } = this.context;
    // A task that ends exactly at its deadline is in time, so the timer fires after the other events of this instant.
    this.hasYielded = !this.hasYielded && events.isDueBy(events.nowNs);
    if (this.hasYielded) return events.schedule(events.nowNs, Event.Timeout, 0);
    for (let task = this.awaited.first(0); task !== NONE; task = this.awaited.first(0)) {
      if (this.deadlineNs.values[task] > events.nowNs) break;
      this.awaited.remove(0, task);
      if (this.retriesLeft.values[task] > 0) this.retry(task);
      else this.giveUp(task);
    }
    this.setTimer();
  }

  countAwaited(): number {
    return this.awaited.count(0);
  }

  private retry(task: number): void {
    this.retries++;
    this.retriesLeft.values[task]--;
    this.context.slices?.timeout(task, false);
    this.resend(this.beginAttempt(task));
  }

  private giveUp(task: number): void {
    const { tasks, recorder, slices } = this.context;
    this.timedOut++;
    this.status.values[task] = Status.GivenUp;
    recorder.tasks.fail(tasks.arrivedAtNs[task]);
    slices?.timeout(task, true);
    if (this.underWay.values[task] === 0) tasks.release(task);
  }

  private beginAttempt(task: number): number {
    this.deadlineNs.values[task] = this.context.events.nowNs + this.timeoutNs;
    this.awaited.push(0, task);
    this.underWay.values[task]++;
    this.attemptsUnderWay++;
    return this.context.tasks.copy(task);
  }

  private endAttempt(task: number): void {
    this.attemptsUnderWay--;
    if (--this.underWay.values[task] === 0 && this.status.values[task] !== Status.Awaited)
      this.context.tasks.release(task);
  }

  private setTimer(): void {
    const task = this.awaited.first(0);
    this.isTimerSet = task !== NONE;
    if (this.isTimerSet) this.context.events.schedule(this.deadlineNs.values[task], Event.Timeout, 0);
  }
}
