import type { Journal } from '../../../balancing/indexes/journal';
import type { Level } from '../../../recording/level';
import { CPU, IO, type ResourceLevels } from '../../../resources';
import type { ClusterContext } from '../context';
import { Event } from '../events';
import { perNode } from '../scenario/options';
import type { Client } from '../tasks/client';
import { type TaskColumn, NONE, TaskLists, TaskQueues } from '../tasks/task-pool';

/** For each node, its waiting and running tasks in both stages: the one number that most policies read. */
export class Holdings {
  readonly counts: Int32Array;
  /** The journal of the live view, if a policy has asked for one. */
  journal: Journal | undefined = undefined;

  constructor(nodes: number) {
    this.counts = new Int32Array(nodes);
  }

  add(node: number, change: number): void {
    this.counts[node] += change;
    this.journal?.note(node);
  }
}

/** One kind of core on every node, with a first-in, first-out queue in front. */
export class CoreStage implements ResourceLevels {
  readonly running: Level;
  readonly waiting: Level;
  readonly cores: Float64Array;
  readonly speeds: Float64Array;
  /** For each node, the tasks that its cores have run to the end. */
  readonly finished: Float64Array;
  private readonly overheadsNs: Float64Array;
  private readonly queues: TaskQueues;
  /** The tasks on each node's cores and when they will end, kept only where a fault can interrupt them. */
  private readonly onCores: { lists: TaskLists; endsAtNs: TaskColumn } | undefined;

  constructor(
    private readonly context: ClusterContext,
    private readonly isCpu: boolean,
    private readonly held: Holdings,
  ) {
    const { options, recorder, tasks, names } = context;
    this.cores = perNode(options, (node) => (isCpu ? node.cores : node.ioCores));
    this.speeds = perNode(options, (node) => (isCpu ? node.speed : node.ioSpeed));
    this.finished = new Float64Array(names.length);
    this.overheadsNs = perNode(options, (node) => (isCpu ? node.overhead : 0));
    this.running = recorder.level((isCpu ? CPU : IO).utilization, this.cores);
    this.waiting = recorder.level((isCpu ? CPU : IO).queue);
    this.queues = new TaskQueues(tasks, names.length);
    this.onCores = options.faults?.length
      ? { lists: new TaskLists(tasks, names.length), endsAtNs: tasks.addColumn() }
      : undefined;
  }

  hasFreeCore(node: number): boolean {
    return this.running.of(node) < this.cores[node];
  }

  enter(node: number, task: number): void {
    this.held.add(node, 1);
    if (this.hasFreeCore(node)) {
      this.running.add(node, 1);
      this.start(node, task);
      return;
    }
    this.queues.push(node, task);
    this.context.tasks.waitedNs[task] -= this.context.events.nowNs;
    this.waiting.add(node, 1);
    this.context.slices?.activity(task, node, this.isCpu ? 'cpuQueue' : 'ioQueue');
  }

  /** A core has ended a task, and takes the next one if there is any. */
  freeCore(node: number, ended: number): void {
    this.finished[node]++;
    this.held.add(node, -1);
    this.onCores?.lists.remove(node, ended);
    const task = this.dequeue(node);
    (task === NONE ? this.running : this.waiting).add(node, -1);
    if (task !== NONE) this.start(node, task);
  }

  /** Takes the oldest waiting task out of the queue, or returns NONE. */
  takeWaiting(node: number): number {
    const task = this.dequeue(node);
    if (task === NONE) return NONE;
    this.held.add(node, -1);
    this.waiting.add(node, -1);
    return task;
  }

  /** Takes any one task off the node, running or waiting, or returns NONE. */
  evict(node: number): number {
    const running = this.onCores?.lists.first(node) ?? NONE;
    if (running === NONE) return this.takeWaiting(node);
    this.held.add(node, -1);
    this.running.add(node, -1);
    return this.interrupt(node, running);
  }

  /** The running tasks do the rest of their work at the new speed. */
  setSpeed(node: number, speed: number): void {
    const slowing = this.speeds[node] / speed;
    this.speeds[node] = speed;
    if (!this.onCores) return;
    const { lists, endsAtNs } = this.onCores;
    const { events } = this.context;
    for (let left = this.running.of(node); left > 0; left--) {
      const task = this.interrupt(node, lists.first(node));
      endsAtNs.values[task] = events.nowNs + Math.round((endsAtNs.values[task] - events.nowNs) * slowing);
      lists.push(node, task);
      events.schedule(endsAtNs.values[task], this.isCpu ? Event.CpuDone : Event.IoDone, task);
    }
  }

  countTasks(): number {
    return this.queues.countAll() + this.running.of(this.running.total);
  }

  private dequeue(node: number): number {
    const task = this.queues.shift(node);
    if (task !== NONE) this.context.tasks.waitedNs[task] += this.context.events.nowNs;
    return task;
  }

  private start(node: number, task: number): void {
    const { events, tasks, slices } = this.context;
    const workNs = (this.isCpu ? tasks.cpuNs[task] : tasks.ioNs[task]) + this.overheadsNs[node];
    // `Math.round` has a branch that the processor guesses wrong half of the time.
    const takesNs = Math.floor(workNs / this.speeds[node] + 0.5);
    events.scheduleAfter(takesNs, this.isCpu ? Event.CpuDone : Event.IoDone, task);
    slices?.activity(task, node, this.isCpu ? 'cpu' : 'io');
    if (!this.onCores) return;
    this.onCores.lists.push(node, task);
    this.onCores.endsAtNs.values[task] = events.nowNs + takesNs;
  }

  /**
   * A scheduled event cannot be cancelled. So the task is copied to a new pool entry, which is returned. The old entry
   * belongs to no node, and is released when its event fires.
   */
  private interrupt(node: number, task: number): number {
    const { tasks } = this.context;
    this.onCores?.lists.remove(node, task);
    const moved = tasks.copy(task);
    tasks.node[task] = NONE;
    return moved;
  }
}

/** Every node's scheduler: a task holds a CPU core and then, if it has any IO, an IO core. */
export class Scheduler {
  readonly cpu: CoreStage;
  readonly io: CoreStage;
  /** For each node, the tasks that it has turned away. */
  readonly rejected: Float64Array;
  readonly held: Holdings;
  private readonly queueLimits: Float64Array | undefined;

  constructor(
    private readonly context: ClusterContext,
    private readonly client: Client,
  ) {
    const { options, names } = context;
    this.held = new Holdings(names.length);
    this.cpu = new CoreStage(context, true, this.held);
    this.io = new CoreStage(context, false, this.held);
    this.rejected = new Float64Array(names.length);
    this.queueLimits = options.nodes.some(({ queueLimit }) => queueLimit !== undefined)
      ? perNode(options, ({ queueLimit }) => queueLimit ?? Infinity)
      : undefined;
  }

  waiting(node: number): number {
    return this.cpu.waiting.of(node) + this.io.waiting.of(node);
  }

  running(node: number): number {
    return this.cpu.running.of(node) + this.io.running.of(node);
  }

  hasRoom(node: number): boolean {
    const { cpu, queueLimits } = this;
    return queueLimits === undefined || cpu.hasFreeCore(node) || cpu.waiting.of(node) < queueLimits[node];
  }

  submit(node: number, task: number): void {
    if (this.hasRoom(node)) {
      this.cpu.enter(node, task);
      return;
    }
    this.rejected[node]++;
    this.client.onRejected(node, task);
  }

  onCpuDone(node: number, task: number): void {
    this.cpu.freeCore(node, task);
    if (this.context.tasks.ioNs[task] > 0) this.io.enter(node, task);
    else this.client.onCompleted(node, task);
  }

  onIoDone(node: number, task: number): void {
    this.io.freeCore(node, task);
    this.client.onCompleted(node, task);
  }

  loseAll(node: number): void {
    const { cpu, io, client } = this;
    for (let task = cpu.evict(node); task !== NONE; task = cpu.evict(node)) client.onLost(node, task);
    for (let task = io.evict(node); task !== NONE; task = io.evict(node)) client.onLost(node, task);
  }
}
