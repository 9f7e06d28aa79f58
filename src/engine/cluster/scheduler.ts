import type { Level } from '../recording/level';
import { SIGNALS, type StageLevels } from '../recording/signals';
import type { ClusterContext } from './context';
import { Event } from './events';
import { perNode } from './options';
import { NONE, TaskQueues } from './task-pool';

/** One kind of core on every node, with a first-in, first-out queue in front. */
export class Stage implements StageLevels {
  readonly running: Level;
  readonly waiting: Level;
  readonly cores: Float64Array;
  readonly speeds: Float64Array;
  private readonly overheadsNs: Float64Array;
  private readonly queues: TaskQueues;

  constructor(
    private readonly context: ClusterContext,
    private readonly isCpu: boolean,
  ) {
    const { options, recorder, tasks, names } = context;
    this.cores = perNode(options, (node) => (isCpu ? node.cores : node.ioCores));
    this.speeds = perNode(options, (node) => (isCpu ? node.speed : node.ioSpeed));
    this.overheadsNs = perNode(options, (node) => (isCpu ? node.overhead : 0));
    this.running = recorder.level(isCpu ? SIGNALS.cpuUtilization : SIGNALS.ioUtilization, this.cores);
    this.waiting = recorder.level(isCpu ? SIGNALS.cpuQueue : SIGNALS.ioQueue);
    this.queues = new TaskQueues(tasks, names.length);
  }

  hasFreeCore(node: number): boolean {
    return this.running.of(node) < this.cores[node];
  }

  enter(node: number, task: number): void {
    if (this.hasFreeCore(node)) {
      this.running.add(node, 1);
      this.start(node, task);
      return;
    }
    const { tracer, tasks, names } = this.context;
    this.queues.push(node, task);
    this.waiting.add(node, 1);
    tracer?.activity(tasks.number[task], names[node], this.isCpu ? 'waiting' : 'waiting for IO');
  }

  /** A core has ended its task, and takes the next one if there is any. */
  freeCore(node: number): void {
    const task = this.queues.shift(node);
    if (task === NONE) {
      this.running.add(node, -1);
      return;
    }
    this.waiting.add(node, -1);
    this.start(node, task);
  }

  countTasks(): number {
    return this.queues.countAll() + this.running.of(this.running.cluster);
  }

  private start(node: number, task: number): void {
    const { events, tasks, tracer, names } = this.context;
    const workNs = (this.isCpu ? tasks.cpuNs[task] : tasks.ioNs[task]) + this.overheadsNs[node];
    events.schedule(
      events.nowNs + Math.round(workNs / this.speeds[node]),
      this.isCpu ? Event.CpuDone : Event.IoDone,
      task,
    );
    tracer?.activity(tasks.number[task], names[node], this.isCpu ? 'running' : 'IO');
  }
}

/** Every node's scheduler: a task holds a CPU core and then, if it has any IO, an IO core. */
export class Scheduler {
  readonly cpu: Stage;
  readonly io: Stage;
  rejected = 0;
  private readonly queueLimits: Float64Array;

  constructor(private readonly context: ClusterContext) {
    this.cpu = new Stage(context, true);
    this.io = new Stage(context, false);
    this.queueLimits = perNode(context.options, ({ queueLimit }) => queueLimit ?? Infinity);
  }

  waiting(node: number): number {
    return this.cpu.waiting.of(node) + this.io.waiting.of(node);
  }

  running(node: number): number {
    return this.cpu.running.of(node) + this.io.running.of(node);
  }

  submit(node: number, task: number): void {
    const { cpu } = this;
    if (cpu.hasFreeCore(node) || cpu.waiting.of(node) < this.queueLimits[node]) cpu.enter(node, task);
    else this.reject(node, task);
  }

  onCpuDone(task: number): void {
    const { tasks } = this.context;
    const node = tasks.node[task];
    this.cpu.freeCore(node);
    if (tasks.ioNs[task] > 0) this.io.enter(node, task);
    else this.complete(node, task);
  }

  onIoDone(task: number): void {
    const node = this.context.tasks.node[task];
    this.io.freeCore(node);
    this.complete(node, task);
  }

  private complete(node: number, task: number): void {
    const { tasks, recorder, tracer, names } = this.context;
    recorder.tasks.complete(tasks.number[task], node, tasks.arrivedAtNs[task]);
    tracer?.activity(tasks.number[task], names[node], null);
    tracer?.note(tasks.number[task], names[node], 'completed');
    tasks.release(task);
  }

  private reject(node: number, task: number): void {
    const { tasks, recorder, tracer, names } = this.context;
    this.rejected++;
    recorder.tasks.fail(tasks.arrivedAtNs[task]);
    tracer?.note(tasks.number[task], names[node], 'rejected');
    tasks.release(task);
  }
}
