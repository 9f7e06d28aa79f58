import type { Clock } from '../kernel/event-queue';
import type { CommonOptions } from '../options';
import type { Counter } from '../replay/stream';
import type { ScopeDetails, SignalInfo, TaskFigures } from '../result';
import { LATENCY, type Timing, WAITING } from '../timings';
import { Buckets, type BucketedSignal, type RecordedInterval } from './buckets';
import { PlannedCurve, type CurveShape } from './curve';
import { ElasticLevel } from './elastic-level';
import type { Fingerprint } from './fingerprint';
import { Level } from './level';
import type { Population } from './population';
import { Ratio, type RunningTotal } from './ratio';
import { Samples } from './samples';
import { TaskLog } from './task-log';
import { type OnTime, TimingLog } from './timing-log';
import { Windows } from './windows';

/** A population with no members, for a signal that has only the track of the whole. */
const noMembers = (size: number): Population => ({ names: [], tracks: [], size });

/** The tasks and signals of the whole system, or of one scope. A scope's has one node, number 0, without a track. */
export class Ledger {
  tasks: TaskLog;
  /** For the logs that `timing` makes from now on. */
  onTime: OnTime | undefined = undefined;

  private readonly recordings: BucketedSignal[] = [];
  private readonly timings: TimingLog[] = [];
  private visits: TaskLog | undefined = undefined;
  /** From warm-up to duration, whenever their tasks arrived. */
  private completionsMeasured = 0;
  private completedAtLastCut = 0;

  constructor(
    protected readonly clock: Clock,
    protected readonly options: CommonOptions,
    readonly nodes: Population,
    /** How many buckets each track has room for. */
    protected readonly capacity: number,
    fingerprint?: Fingerprint,
  ) {
    const latencies = new Samples(this.buckets({ ...LATENCY, unit: 's' }, nodes), nodes.size, 1e9);
    this.tasks = new TaskLog(clock, options, latencies, this.windows(), fingerprint);
  }

  /**
   * For a model whose tasks each visit many nodes. Returns a log for those visits, which gives the nodes their counts
   * and latencies, and can be the `byNode` of scopes. From then on `tasks` has only node 0, and no fingerprint. Call it before the first task.
   */
  logVisits(): TaskLog {
    const { clock, options, nodes } = this;
    const { samples, windows } = this.tasks;
    this.tasks = new TaskLog(clock, options, new Samples(samples.buckets, 1, 1e9, 'total'), windows);
    return (this.visits = new TaskLog(clock, options, new Samples(samples.buckets, nodes.size, 1e9, 'members')));
  }

  /** A new log for one of the timings that the model declares. */
  timing(timing: Timing): TimingLog {
    const samples = new Samples(this.buckets({ ...timing, unit: 's' }), 1, 1e9, 'total');
    const log = new TimingLog(this.clock, this.options.warmup, timing, samples, this.windows());
    log.onTime = this.onTime;
    this.timings.push(log);
    return log;
  }

  /** From now on, the waiting time that comes with each completion is measured too. */
  measureWaiting(): void {
    this.tasks.waiting = this.timing(WAITING);
  }

  /** A new level for each node. See `Level` for `capacities`. */
  level(info: SignalInfo, capacities?: ArrayLike<number>): Level {
    return this.keep(new Level(this.clock, this.buckets(info, this.nodes), this.nodes.size, capacities));
  }

  /** A new level with the cluster's track alone. Change it with `shift`. */
  totalLevel(info: SignalInfo): Level {
    return this.keep(new Level(this.clock, this.buckets(info, noMembers(0)), 0));
  }

  elasticLevel(info: SignalInfo): ElasticLevel {
    return this.keep(new ElasticLevel(this.clock, this.buckets(info, this.nodes), this.nodes.size));
  }

  /** New samples for each member. Times are added in nanoseconds. */
  samples(info: SignalInfo, members: Population = this.nodes): Samples {
    return this.keep(new Samples(this.buckets(info, members), members.size, info.unit === 's' ? 1e9 : 1));
  }

  /** A new signal with the cluster's track alone, which follows `shape`. */
  curve(info: SignalInfo, shape: CurveShape): void {
    this.keep(new PlannedCurve(this.clock, this.buckets(info), shape));
  }

  /** A new signal with the cluster's track alone. Without `below`, it is a rate. */
  ratio(info: SignalInfo, above: RunningTotal, below?: RunningTotal): void {
    this.keep(new Ratio(this.buckets(info), above, below));
  }

  /** Reports the present value of each node's levels, and from then on every change. */
  reportCounters(onCounter: (counter: Counter) => void): void {
    for (const level of this.recordings.filter((recording) => recording instanceof Level)) {
      const signal = level.buckets.info.id;
      level.onChange = (node) => onCounter({ signal, node, value: level.shown(node), atNs: this.clock.nowNs });
      for (let node = 0; node < level.total; node++) level.onChange(node);
    }
  }

  close(interval: RecordedInterval): void {
    const { tasks } = this;
    tasks.close(interval);
    this.visits?.close(interval);
    for (const timing of this.timings) timing.close(interval);
    for (const recording of this.recordings) recording.close(interval);
    if (interval.isMeasured) this.completionsMeasured += tasks.all.completed - this.completedAtLastCut;
    this.completedAtLastCut = tasks.all.completed;
  }

  /** Merges neighbouring buckets in pairs. */
  coarsen(): void {
    for (const buckets of this.allBuckets()) buckets.coarsen();
    for (const log of [this.tasks, this.visits, ...this.timings]) log?.coarsen();
  }

  /** Call this and `details` after the last cut. */
  figures(): TaskFigures {
    const { tasks, timings, options } = this;
    const { worstWindow, ...latency } = tasks.summary();
    return {
      tasks: tasks.all.toPlain(),
      measuredTasks: tasks.measured.toPlain(),
      latency,
      throughput: this.completionsMeasured / ((options.duration - options.warmup) / 1e9),
      inSystem: tasks.meanInSystem(),
      slowestTask: tasks.slowestTask || null,
      ...(worstWindow && { worstWindow: { ...worstWindow, failed: tasks.windows?.worstFailedShare() ?? null } }),
      ...(timings.length > 0 && { timings: this.byTiming((log) => log.summary()) }),
    };
  }

  details(): ScopeDetails {
    const { histogram, byBucket } = this.tasks.details();
    return {
      histogram,
      signals: this.allBuckets().map((buckets) => buckets.toSignal(byBucket.length)),
      latencyHistograms: byBucket,
      ...(this.timings.length > 0 && { timings: this.byTiming((log) => log.details()) }),
    };
  }

  private byTiming<Value>(valueOf: (log: TimingLog) => Value): Record<string, Value> {
    return Object.fromEntries(this.timings.map((log) => [log.timing.id, valueOf(log)]));
  }

  private allBuckets(): Buckets[] {
    return [this.tasks.samples, ...this.recordings, ...this.timings.map(({ samples }) => samples)].map(
      ({ buckets }) => buckets,
    );
  }

  private windows(): Windows | undefined {
    const { options } = this;
    return options.window === undefined ? undefined : new Windows(options, options.window);
  }

  private buckets(info: SignalInfo, members = noMembers(this.nodes.size)): Buckets {
    return new Buckets(info, members, this.capacity);
  }

  private keep<Kind extends BucketedSignal>(recording: Kind): Kind {
    this.recordings.push(recording);
    return recording;
  }
}
