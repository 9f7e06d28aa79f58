import type { Clock } from '../kernel/event-queue';
import type { CommonOptions } from '../options';
import type { NodeSummary, TaskCounts, Usage } from '../result';
import { LATENCY } from '../timings';
import type { Fingerprint } from './fingerprint';
import { binOf } from './histogram';
import type { Samples } from './samples';
import { ARRIVED_AT_NS, ENDED_AT_NS, FIELDS, NODE, TASK, TIME_NS, TimingLog, WAITED_NS } from './timing-log';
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
  private readonly completedOn: Float64Array;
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
    this.completedOn = new Float64Array(latencies.members);
  }

  /** Returns the task's number. */
  arrive(): number {
    const { nowNs } = this.clock;
    if (nowNs >= this.warmupNs) this.measured.arrived++;
    this.presenceNs -= this.measuredPart(nowNs);
    return ++this.all.arrived;
  }

  complete(task: number, node: number, arrivedAtNs: number, waitedNs = 0): void {
    if (this.notedLength === this.noted.length) this.makeRoom();
    const { noted } = this;
    const { nowNs } = this.clock;
    const at = this.notedLength;
    noted[at + NODE] = node;
    noted[at + TIME_NS] = nowNs - arrivedAtNs;
    noted[at + ARRIVED_AT_NS] = arrivedAtNs;
    noted[at + ENDED_AT_NS] = nowNs;
    noted[at + TASK] = task;
    noted[at + WAITED_NS] = waitedNs;
    this.all.completed++;
    this.notedLength = at + FIELDS;
    if (this.notedLength === noted.length) this.catchUp();
  }

  override measure(notes: Float64Array, end: number): void {
    const { completedOn, fingerprint, warmupNs } = this;
    let { presenceNs, slowestNs } = this;
    let measured = 0;
    for (let at = 0; at < end; at += FIELDS) {
      presenceNs += this.measuredPart(notes[at + ENDED_AT_NS]);
      if (notes[at + ARRIVED_AT_NS] < warmupNs) continue;
      measured++;
      if (notes[at + TIME_NS] <= slowestNs) continue;
      slowestNs = notes[at + TIME_NS];
      this.slowestTask = notes[at + TASK];
    }
    this.presenceNs = presenceNs;
    this.slowestNs = slowestNs;
    this.measured.completed += measured;
    if (completedOn.length === 1) completedOn[0] += end / FIELDS;
    else for (let at = 0; at < end; at += FIELDS) completedOn[notes[at + NODE] | 0]++;
    for (let at = 0; fingerprint && at < end; at += FIELDS)
      fingerprint.add(notes[at + ENDED_AT_NS], notes[at + NODE] | 0);
    super.measure(notes, end, TIME_NS);
    this.waiting?.measure(notes, end, WAITED_NS);
    this.byNode?.measureNodes(notes, end);
  }

  /** Only what `nodeSummary` and the nodes' series need. */
  private measureNodes(notes: Float64Array, end: number): void {
    const { completedOn, samples, histograms, warmupNs } = this;
    const hasPercentiles = histograms.rows === samples.members;
    for (let at = 0; at < end; at += FIELDS) {
      const node = notes[at + NODE] | 0;
      const isMeasured = notes[at + ARRIVED_AT_NS] >= warmupNs;
      completedOn[node]++;
      samples.add(node, notes[at + TIME_NS], isMeasured);
      if (isMeasured && hasPercentiles) histograms.add(node, binOf(notes[at + TIME_NS]));
    }
  }

  fail(arrivedAtNs: number): void {
    this.all.failed++;
    this.presenceNs += this.measuredPart(this.clock.nowNs);
    if (arrivedAtNs < this.warmupNs) return;
    this.measured.failed++;
    if (!this.windows) return;
    this.catchUp();
    this.windows.fail(this.clock.nowNs);
  }

  /** The task is no longer wanted. It leaves the counts, as if it had never arrived. */
  withdraw(arrivedAtNs: number): void {
    this.all.arrived--;
    this.presenceNs += this.measuredPart(this.clock.nowNs);
    if (arrivedAtNs >= this.warmupNs) this.measured.arrived--;
  }

  /** The mean number of tasks in the system from warm-up to duration. Call this and `nodeSummary` after the last cut. */
  meanInSystem(): number {
    return this.presenceNs / (this.durationNs - this.warmupNs) + this.all.inSystem;
  }

  nodeSummary(node: number, name: string, usage: Usage): NodeSummary {
    const measured = this.samples.measuredCount(node);
    return { name, completed: this.completedOn[node], measured, ...usage, latency: this.summaryAt(node) };
  }

  /** How much of the time from warm-up to duration has passed at an instant. */
  private measuredPart(atNs: number): number {
    return atNs <= this.warmupNs ? 0 : (atNs < this.durationNs ? atNs : this.durationNs) - this.warmupNs;
  }
}
