import type { Clock } from '../kernel/event-queue';
import type { CommonOptions } from '../options';
import type { NodeSummary, TaskCounts, Usage } from '../result';
import { LATENCY } from '../timings';
import type { Fingerprint } from './fingerprint';
import type { Samples } from './samples';
import { ARRIVED_AT_NS, ENDED_AT_NS, FIELDS, NODE, TASK, TIME_NS, TimingLog } from './timing-log';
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

  complete(task: number, node: number, arrivedAtNs: number): void {
    const { noted } = this;
    const { nowNs } = this.clock;
    const at = this.notedLength;
    noted[at + NODE] = node;
    noted[at + TIME_NS] = nowNs - arrivedAtNs;
    noted[at + ARRIVED_AT_NS] = arrivedAtNs;
    noted[at + ENDED_AT_NS] = nowNs;
    noted[at + TASK] = task;
    this.all.completed++;
    this.notedLength = at + FIELDS;
    if (this.notedLength === noted.length) this.catchUp();
  }

  override catchUp(): void {
    const { noted, completedOn, fingerprint, warmupNs } = this;
    for (let at = 0; at < this.notedLength; at += FIELDS) {
      const node = noted[at + NODE] | 0;
      completedOn[node]++;
      fingerprint?.add(noted[at + ENDED_AT_NS], node);
      this.presenceNs += this.measuredPart(noted[at + ENDED_AT_NS]);
      if (noted[at + ARRIVED_AT_NS] < warmupNs) continue;
      this.measured.completed++;
      if (noted[at + TIME_NS] > this.slowestNs) {
        this.slowestNs = noted[at + TIME_NS];
        this.slowestTask = noted[at + TASK];
      }
    }
    super.catchUp();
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
