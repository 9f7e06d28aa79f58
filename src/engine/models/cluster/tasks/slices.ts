import { type Slice, UNFINISHED } from '../../../replay/stream';
import type { Tracer } from '../../../replay/tracer';
import type { ClusterOptions } from '../scenario/options';
import type { TaskColumn, TaskPool } from './task-pool';

const OUTCOMES = { completed: 'success', discarded: 'cancelled', rejected: 'rejection', lost: 'crash' };

/**
 * Writes the slices of each task in a replay. An attempt lasts until its work ends, since its answer still counts after
 * its timeout, and its time counts against the entry of `nodes` where it ended. Tasks and attempts are entries of the pool.
 */
export class TaskSlices {
  /** The call of each task that has not ended, by the task's number. */
  private readonly calls = new Map<number, Slice>();
  /** For each attempt, its place among its call's children. */
  private readonly place: TaskColumn;
  private readonly groups: string[];
  /** Attempts that were lost in a silent crash, and that their client still waits for. */
  private readonly vanished = new Set<Slice>();

  constructor(
    private readonly tracer: Tracer,
    private readonly tasks: TaskPool,
    private readonly names: readonly string[],
    { nodes }: ClusterOptions,
  ) {
    this.place = tasks.addColumn();
    this.groups = nodes.flatMap(({ name, count }) => Array<string>(count).fill(name));
  }

  beginAttempt(attempt: number): void {
    const { tracer, calls } = this;
    const task = this.tasks.number[attempt];
    const call = calls.get(task) ?? tracer.begin(tracer.beginTask(task), 'call', '');
    if (!call) return;
    calls.set(task, call);
    this.place.values[attempt] = call.children.length;
    const slice = tracer.begin(call, 'attempt', call.children.length === 0 ? 'first' : 'retry') as Slice;
    slice.service = 'dispatcher';
  }

  /** Null where the attempt leaves the node's queue for another node. */
  activity(attempt: number, node: number, name: 'cpuQueue' | 'cpu' | 'ioQueue' | 'io' | null): void {
    const slice = this.sliceAt(attempt, node);
    if (name === null) this.tracer.end(slice?.children.at(-1));
    else this.tracer.activity(slice, slice?.children.at(-1), name, this.names[node]);
  }

  /** `hasFailed` is whether its task fails with it. */
  endAttempt(attempt: number, node: number, how: keyof typeof OUTCOMES, hasFailed: boolean): void {
    const { tracer } = this;
    const slice = this.sliceAt(attempt, node);
    if (!slice) return;
    tracer.end(slice.children.at(-1));
    tracer.instant(slice.task, this.names[node], how);
    tracer.end(slice, slice.outcome === UNFINISHED || how === 'completed' ? OUTCOMES[how] : slice.outcome);
    this.settle(slice.parent as Slice, how === 'completed' || hasFailed ? OUTCOMES[how] : undefined);
  }

  /** The attempt was lost in a silent crash. Its client cannot know, so it stays open until its timeout. */
  vanish(attempt: number, node: number): void {
    const slice = this.sliceAt(attempt, node);
    if (!slice) return;
    const isAwaited = slice.outcome === UNFINISHED && slice.parent?.toNs === Infinity;
    if (!isAwaited) return this.endAttempt(attempt, node, 'lost', false);
    this.tracer.end(slice.children.at(-1));
    this.tracer.instant(slice.task, this.names[node], 'lost');
    this.vanished.add(slice);
  }

  /** With `isLast`, the task fails. Otherwise it is about to be sent again. */
  timeout(task: number, isLast: boolean): void {
    const call = this.calls.get(this.tasks.number[task]);
    if (!call) return;
    const latest = call.children[call.children.length - 1];
    this.tracer.instant(call.task, 'client', isLast ? 'timed out' : 'retry');
    if (this.vanished.delete(latest)) this.tracer.end(latest, 'timeout');
    else if (latest.outcome === UNFINISHED) this.tracer.timeOut(latest);
    if (isLast) this.settle(call, 'timeout');
  }

  private sliceAt(attempt: number, node: number): Slice | undefined {
    const slice = this.calls.get(this.tasks.number[attempt])?.children[this.place.values[attempt]];
    return slice && Object.assign(slice, { service: this.groups[node], track: this.names[node] });
  }

  /** Ends the call if it has an outcome, and the task once nothing of it is left. */
  private settle(call: Slice, outcome: string | undefined): void {
    if (outcome) {
      for (const attempt of call.children) if (this.vanished.delete(attempt)) this.tracer.end(attempt, 'cancelled');
      this.tracer.end(call, outcome);
    }
    if ([call, ...call.children].some(({ toNs }) => toNs === Infinity)) return;
    this.calls.delete(call.task);
    this.tracer.end(call.parent);
  }
}
