import type { Level } from '../../../recording/level';
import type { ClusterContext } from '../context';
import type { CoreStage } from '../nodes/scheduler';
import { CLUSTER_SIGNALS } from '../signals';

/** A node's measured execution time is a mean over about this many of its latest tasks. */
const TASKS_REMEMBERED = 500;

/** What each node measures of its own capacity at a round of heartbeats. */
export class CapacityGauges {
  /** Each node's busy core time per finished task, as of the latest round. 0 until it has finished one. */
  readonly executionNs: Float64Array;

  private readonly availability: Level;
  private readonly busyAtLastRound: Float64Array;
  private readonly executedAtLastRound: Float64Array;
  private readonly recentBusyNs: Float64Array;
  private readonly recentTasks: Float64Array;
  private lastRoundAtNs = 0;

  constructor(
    private readonly context: ClusterContext,
    private readonly cpu: CoreStage,
  ) {
    const { names, recorder } = context;
    this.availability = recorder.level(CLUSTER_SIGNALS.availability);
    this.executionNs = new Float64Array(names.length);
    this.busyAtLastRound = new Float64Array(names.length);
    this.executedAtLastRound = new Float64Array(names.length);
    this.recentBusyNs = new Float64Array(names.length);
    this.recentTasks = new Float64Array(names.length);
    cpu.cores.forEach((count, node) => this.availability.set(node, count * cpu.speeds[node]));
  }

  measureAll(): void {
    for (let node = 0; node < this.executionNs.length; node++) this.measure(node);
    this.lastRoundAtNs = this.context.events.nowNs;
  }

  /** Availability is (1 − CPU utilization since the last round) × cores × speed, and 0 while the node is down. */
  private measure(node: number): void {
    const { events, living } = this.context;
    const { cores, speeds, running } = this.cpu;
    const busyEverNs = running.areaOf(node);
    const busyNs = busyEverNs - this.busyAtLastRound[node];
    this.busyAtLastRound[node] = busyEverNs;
    const idleCores = Math.max(0, cores[node] - busyNs / (events.nowNs - this.lastRoundAtNs));
    this.availability.set(node, living.has(node) ? idleCores * speeds[node] : 0);

    const finished = this.cpu.finished[node] - this.executedAtLastRound[node];
    this.executedAtLastRound[node] += finished;
    const kept = TASKS_REMEMBERED / (TASKS_REMEMBERED + finished);
    this.recentBusyNs[node] = this.recentBusyNs[node] * kept + busyNs;
    this.recentTasks[node] = this.recentTasks[node] * kept + finished;
    if (this.recentTasks[node] > 0)
      this.executionNs[node] = Math.max(1, this.recentBusyNs[node] / this.recentTasks[node]);
  }
}
