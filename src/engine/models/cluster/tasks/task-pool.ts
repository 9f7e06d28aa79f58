import { doubled } from '../../../kernel/arrays';
import { RUN_LIMITS, RunLimitError } from '../../../limits';

/** Ends a chain of tasks. */
export const NONE = -1;

/** One more number for each task. `values` is replaced when the pool grows. */
export interface TaskColumn {
  values: Float64Array;
}

/**
 * The tasks that are in the system. A task is an index into these arrays, which is reused once the task has ended.
 * The arrays are replaced when the pool grows, so hold none of them across `take`.
 */
export class TaskPool {
  /** From 1, in order of arrival. */
  number = new Float64Array(256);
  arrivedAtNs = new Float64Array(256);
  /** For the scheduler alone. */
  cpuNs = new Float64Array(256);
  ioNs = new Float64Array(256);
  /** Its time in queues. The time at which it joins one is subtracted, and the time at which it leaves is added. */
  waitedNs = new Float64Array(256);
  /** For the network alone. */
  payloadBytes = new Float64Array(256);
  /** Where the task is, or where it is going. */
  node = new Int32Array(256);
  hops = new Int32Array(256);
  /** The hops since `lastHopAtNs` was first reached. */
  hopsAtOnce = new Int32Array(256);
  lastHopAtNs = new Float64Array(256);
  /** The task behind this one in its queue. */
  next = new Int32Array(256);

  private readonly columns: TaskColumn[] = [];
  private firstFree = NONE;
  private used = 0;

  /** Adds an optional per-task column, so that scenarios which do not need it do not pay for it. */
  addColumn(): TaskColumn {
    const column = { values: new Float64Array(this.next.length) };
    this.columns.push(column);
    return column;
  }

  take(): number {
    const task = this.firstFree;
    if (task === NONE) {
      if (this.used === this.next.length) this.grow();
      return this.used++;
    }
    this.firstFree = this.next[task];
    return task;
  }

  /** A copy of `task` in a new entry, which is in no queue. */
  copy(task: number): number {
    const copy = this.take();
    this.number[copy] = this.number[task];
    this.arrivedAtNs[copy] = this.arrivedAtNs[task];
    this.cpuNs[copy] = this.cpuNs[task];
    this.ioNs[copy] = this.ioNs[task];
    this.waitedNs[copy] = this.waitedNs[task];
    this.payloadBytes[copy] = this.payloadBytes[task];
    this.node[copy] = this.node[task];
    this.hops[copy] = this.hops[task];
    this.hopsAtOnce[copy] = this.hopsAtOnce[task];
    this.lastHopAtNs[copy] = this.lastHopAtNs[task];
    for (let index = 0; index < this.columns.length; index++) {
      const { values } = this.columns[index];
      values[copy] = values[task];
    }
    return copy;
  }

  release(task: number): void {
    this.next[task] = this.firstFree;
    this.firstFree = task;
  }

  private grow(): void {
    if (this.used >= RUN_LIMITS.tasksInSystem) {
      throw new RunLimitError(
        `The cluster is overloaded: its backlog passed ${RUN_LIMITS.tasksInSystem.toLocaleString('en')} tasks. ` +
          'Lower the load, set a `queueLimit` or shorten the run.',
      );
    }
    this.number = doubled(this.number);
    this.arrivedAtNs = doubled(this.arrivedAtNs);
    this.cpuNs = doubled(this.cpuNs);
    this.ioNs = doubled(this.ioNs);
    this.waitedNs = doubled(this.waitedNs);
    this.payloadBytes = doubled(this.payloadBytes);
    this.node = doubled(this.node);
    this.hops = doubled(this.hops);
    this.hopsAtOnce = doubled(this.hopsAtOnce);
    this.lastHopAtNs = doubled(this.lastHopAtNs);
    this.next = doubled(this.next);
    for (const column of this.columns) column.values = doubled(column.values);
  }
}

/** First-in, first-out queues of tasks, chained through the pool. A task is in at most one queue. */
export class TaskQueues {
  private readonly heads: Int32Array;
  private readonly tails: Int32Array;

  constructor(
    private readonly tasks: TaskPool,
    count: number,
  ) {
    this.heads = new Int32Array(count).fill(NONE);
    this.tails = new Int32Array(count);
  }

  push(queue: number, task: number): void {
    const { next } = this.tasks;
    next[task] = NONE;
    if (this.heads[queue] === NONE) this.heads[queue] = task;
    else next[this.tails[queue]] = task;
    this.tails[queue] = task;
  }

  /** Takes the oldest task, or returns NONE. */
  shift(queue: number): number {
    const task = this.heads[queue];
    if (task !== NONE) this.heads[queue] = this.tasks.next[task];
    return task;
  }

  /** Walks every queue, so it is for checks only. */
  countAll(): number {
    let count = 0;
    for (const head of this.heads) for (let task = head; task !== NONE; task = this.tasks.next[task]) count++;
    return count;
  }
}

/** Like `TaskQueues`, but a task can leave from the middle. */
export class TaskLists {
  private readonly heads: Int32Array;
  private readonly tails: Int32Array;
  private readonly previous: TaskColumn;

  constructor(
    private readonly tasks: TaskPool,
    count: number,
  ) {
    this.heads = new Int32Array(count).fill(NONE);
    this.tails = new Int32Array(count).fill(NONE);
    this.previous = tasks.addColumn();
  }

  /** The oldest task, or NONE. */
  first(list: number): number {
    return this.heads[list];
  }

  push(list: number, task: number): void {
    const last = this.tails[list];
    this.tasks.next[task] = NONE;
    this.previous.values[task] = last;
    if (last === NONE) this.heads[list] = task;
    else this.tasks.next[last] = task;
    this.tails[list] = task;
  }

  remove(list: number, task: number): void {
    const before = this.previous.values[task] | 0;
    const after = this.tasks.next[task];
    if (before === NONE) this.heads[list] = after;
    else this.tasks.next[before] = after;
    if (after === NONE) this.tails[list] = before;
    else this.previous.values[after] = before;
  }

  /** Walks the list. */
  count(list: number): number {
    let count = 0;
    for (let task = this.heads[list]; task !== NONE; task = this.tasks.next[task]) count++;
    return count;
  }
}
