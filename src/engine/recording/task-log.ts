import type { Clock } from '../kernel/event-queue';
import { RUN_LIMITS } from '../limits';
import type { CommonOptions } from '../options';
import type { NodeSummary, TaskCounts, Usage } from '../result';
import { LATENCY } from '../timings';
import type { Fingerprint } from './fingerprint';
import { NodeHistograms, PERCENTILES } from './histogram';
import { ARRIVED_AT_NS, ENDED_AT_NS, FIELDS, NODE, type Notes, TASK, TIME_NS, WAITED_NS } from './notes';
import type { Samples } from './samples';
import { TimingLog } from './timing-log';
import type { Windows } from './windows';

class Counts {
  arrived = 0;
  completed = 0;
  failed = 0;

  get inSystem(): number {
    return this.arrived - this.completed - this.failed;
  }

  toPlain(): TaskCounts {
    return { arrived: this.arrived, completed: this.completed, failed: this.failed, inSystem: this.inSystem };
  }
}

/** What became of the tasks: counts, latencies and the fingerprint. A model reports each task's start and end once. */
export class TaskLog extends TimingLog {
  readonly all = new Counts();
  /** Those that arrived at or after the warm-up. Its completions are up to date only after `catchUp`. */
  readonly measured = new Counts();
  slowestTask = 0;
  /** These two logs measure its notes as well: the one their waiting times, and the other their latencies by node. */
  waiting: TimingLog | null = null;
  byNode: TaskLog | null = null;

  private slowestNs = -1;
  /** Null for one node, which has the log's own histogram, and for too many. */
  private readonly nodeHistograms: NodeHistograms | null;
  private readonly durationNs: number;
  /** The sum of all ends minus that of all arrivals, each moved to within the time from warm-up to duration. */
  private presenceNs = 0;

  constructor(
    clock: Clock,
    { warmup, duration }: CommonOptions,
    latencies: Samples,
    windows?: Windows,
    private readonly fingerprint?: Fingerprint,
  ) {
    super(clock, warmup, LATENCY, latencies, windows);
    this.durationNs = duration;
    const { members } = latencies;
    this.nodeHistograms =
      members > 1 && members <= RUN_LIMITS.nodesWithPercentiles ? new NodeHistograms(members) : null;
  }

  /** Returns the task's number. */
  arrive(): number {
    const { nowNs } = this.clock;
    if (nowNs >= this.warmupNs) this.measured.arrived++;
    this.presenceNs -= measuredPart(nowNs, this.warmupNs, this.durationNs);
    return ++this.all.arrived;
  }

  complete(task: number, node: number, arrivedAtNs: number, waitedNs = 0): void {
    if (this.notes.end === this.notes.values.length) this.makeRoom();
    const { notes } = this;
    const { values, end: at } = notes;
    const { nowNs } = this.clock;
    values[at + NODE] = node;
    values[at + TIME_NS] = nowNs - arrivedAtNs;
    values[at + ARRIVED_AT_NS] = arrivedAtNs;
    values[at + ENDED_AT_NS] = nowNs;
    values[at + TASK] = task;
    values[at + WAITED_NS] = waitedNs;
    notes.end = at + FIELDS;
    this.all.completed++;
  }

  override measure(notes: Notes): void {
    this.count(notes);
    this.fingerprint?.addEach(notes);
    super.measure(notes, TIME_NS);
    this.nodeHistograms?.addEach(notes, this.warmupNs);
    this.waiting?.measure(notes, WAITED_NS);
    this.byNode?.measureNodes(notes);
  }

  fail(arrivedAtNs: number): void {
    this.all.failed++;
    this.presenceNs += measuredPart(this.clock.nowNs, this.warmupNs, this.durationNs);
    if (arrivedAtNs < this.warmupNs) return;
    this.measured.failed++;
    if (!this.windows) return;
    this.catchUp();
    this.windows.fail(this.clock.nowNs);
  }

  /** The task is no longer wanted. It leaves the counts, as if it had never arrived. */
  withdraw(arrivedAtNs: number): void {
    this.all.arrived--;
    this.presenceNs += measuredPart(this.clock.nowNs, this.warmupNs, this.durationNs);
    if (arrivedAtNs >= this.warmupNs) this.measured.arrived--;
  }

  /** The mean number of tasks in the system from warm-up to duration. Call this and `nodeSummary` after the last cut. */
  meanInSystem(): number {
    return this.presenceNs / (this.durationNs - this.warmupNs) + this.all.inSystem;
  }

  nodeSummary(node: number, name: string, usage: Usage): NodeSummary {
    const measured = this.samples.measuredCount(node);
    const quantilesNs =
      this.samples.members === 1
        ? this.quantilesNs()
        : (this.nodeHistograms?.quantiles(node, measured, PERCENTILES) ?? []);
    return {
      name,
      completed: this.samples.count(node),
      measured,
      ...usage,
      latency: this.summarize(node, quantilesNs),
    };
  }

  private count(notes: Notes): void {
    const { values, end } = notes;
    const { warmupNs, durationNs } = this;
    let { presenceNs, slowestNs, slowestTask } = this;
    let unmeasured = 0;
    for (let at = 0; at < end; at += FIELDS) {
      presenceNs += measuredPart(values[at + ENDED_AT_NS], warmupNs, durationNs);
      if (values[at + ARRIVED_AT_NS] < warmupNs) unmeasured++;
      else if (values[at + TIME_NS] > slowestNs) {
        slowestNs = values[at + TIME_NS];
        slowestTask = values[at + TASK];
      }
    }
    this.presenceNs = presenceNs;
    this.slowestNs = slowestNs;
    this.slowestTask = slowestTask;
    this.measured.completed += end / FIELDS - unmeasured;
    notes.areAllMeasured = unmeasured === 0;
  }

  /** Only what `nodeSummary` and the nodes' series need. */
  private measureNodes(notes: Notes): void {
    if (this.samples.members === 1) return super.measure(notes, TIME_NS);
    this.samples.addEach(notes, TIME_NS, this.warmupNs);
    this.nodeHistograms?.addEach(notes, this.warmupNs);
  }
}

/** How much of the time from warm-up to duration has passed at an instant. */
function measuredPart(atNs: number, warmupNs: number, durationNs: number): number {
  return atNs <= warmupNs ? 0 : (atNs < durationNs ? atNs : durationNs) - warmupNs;
}
