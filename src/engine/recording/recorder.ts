import type { Clock } from '../kernel/event-queue';
import type { CommonOptions } from '../options';
import type { Series, SignalInfo, SparseHistogram } from '../result';
import { bucketCapacity, Buckets, bucketWidthNs, type Recording } from './buckets';
import { Curve, type CurveShape } from './curve';
import { Episodes } from './episodes';
import { mergeHistograms } from './histogram';
import { Level } from './level';
import type { Population } from './population';
import { Samples } from './samples';
import { SIGNALS } from './signals';
import { TaskLog } from './task-log';

/**
 * Keeps everything that a run measures, in memory that does not grow with the run's length.
 *
 * Events only add to running totals. The run loop stops at each `nextCutNs` and calls `cut`, which moves those totals
 * into buckets, so no event ever has to find its bucket.
 */
export class Recorder {
  readonly tasks: TaskLog;
  readonly episodes: Episodes;
  /** Completions from warm-up to duration, whenever their tasks arrived. */
  completionsInWindow = 0;

  private readonly recordings: Recording[] = [];
  private readonly capacity: number;
  private latencyHistograms: SparseHistogram[] = [];
  private widthNs: number;
  private lastCutNs = 0;
  private completedAtLastCut = 0;

  constructor(
    private readonly clock: Clock,
    private readonly options: CommonOptions,
    readonly nodes: Population,
  ) {
    this.capacity = bucketCapacity(nodes.tracks.length + 1);
    this.widthNs = bucketWidthNs(options.duration, this.capacity);
    this.tasks = new TaskLog(clock, options.warmup, this.samples(SIGNALS.latency));
    this.episodes = new Episodes(clock, nodes);
  }

  /** A new level for each node. See `Level` for `capacities`. */
  level(info: SignalInfo, capacities?: ArrayLike<number>): Level {
    const { nodes } = this;
    return this.keep(new Level(this.clock, new Buckets(info, nodes, this.capacity), nodes.size, capacities));
  }

  /** New samples for each member. Times are added in nanoseconds. */
  samples(info: SignalInfo, members: Population = this.nodes): Samples {
    return this.keep(new Samples(new Buckets(info, members, this.capacity), members.size, info.unit === 's' ? 1e9 : 1));
  }

  /** A new signal with the cluster's track alone, which follows `shape`. */
  curve(info: SignalInfo, shape: CurveShape): void {
    const untracked = { names: [], tracks: [], size: this.nodes.size };
    this.keep(new Curve(this.clock, new Buckets(info, untracked, this.capacity), shape));
  }

  /** The next end of a bucket, of the warm-up or of the duration. */
  get nextCutNs(): number {
    const { lastCutNs, widthNs } = this;
    const ends = [this.options.warmup, this.options.duration].filter((atNs) => atNs > lastCutNs);
    return Math.min((Math.floor(lastCutNs / widthNs) + 1) * widthNs, ...ends);
  }

  /** Closes the stretch from the last cut until now, which must not be after `nextCutNs`. */
  cut(): void {
    const { nowNs } = this.clock;
    this.tasks.catchUp();
    // Only a drain goes on beyond the planned buckets.
    if (this.lastCutNs >= this.capacity * this.widthNs) this.coarsen();
    const bucket = Math.floor(this.lastCutNs / this.widthNs);
    const isMeasured = this.lastCutNs >= this.options.warmup && nowNs <= this.options.duration;
    const stretch = { bucket, seconds: (nowNs - this.lastCutNs) / 1e9, isMeasured };
    for (const recording of this.recordings) recording.close(stretch);

    const earlier = this.latencyHistograms.slice(bucket);
    this.latencyHistograms[bucket] = mergeHistograms([...earlier, this.tasks.takeCoarseHistogram()]);
    if (isMeasured) this.completionsInWindow += this.tasks.all.completed - this.completedAtLastCut;
    this.completedAtLastCut = this.tasks.all.completed;
    this.lastCutNs = nowNs;
  }

  series(): Series {
    const buckets = this.latencyHistograms.length;
    return {
      bucketSeconds: this.widthNs / 1e9,
      buckets,
      endSeconds: this.lastCutNs / 1e9,
      signals: this.recordings.map((recording) => recording.buckets.toSignal(buckets)),
      latencyHistograms: this.latencyHistograms,
      episodes: this.episodes.list(),
      episodesCutAt: this.episodes.cutAt,
    };
  }

  private keep<Kind extends Recording>(recording: Kind): Kind {
    this.recordings.push(recording);
    return recording;
  }

  private coarsen(): void {
    for (const recording of this.recordings) recording.buckets.coarsen();
    const fine = this.latencyHistograms;
    this.latencyHistograms = Array.from({ length: this.capacity / 2 }, (_, pair) =>
      mergeHistograms(fine.slice(2 * pair, 2 * pair + 2)),
    );
    this.widthNs *= 2;
  }
}
