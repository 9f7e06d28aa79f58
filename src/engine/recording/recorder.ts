import type { Clock } from '../kernel/event-queue';
import type { CommonOptions } from '../options';
import type { RunResult, Scope } from '../result';
import { bucketCapacity, bucketWidthNs } from './buckets';
import { Episodes } from './episodes';
import { Fingerprint } from './fingerprint';
import { Ledger } from './ledger';
import type { Population } from './population';

/**
 * Keeps everything that a run measures, in memory that does not grow with the run's length. It is the whole system's
 * ledger, and has another for each scope.
 *
 * Events only add to running totals. The run loop stops at each `nextCutNs` and calls `cut`, which moves those totals
 * into buckets, so no event ever has to find its bucket.
 */
export class Recorder extends Ledger {
  /** Of the completions that `tasks` logs node by node. */
  readonly fingerprint: Fingerprint;
  readonly episodes: Episodes;
  readonly scopes: readonly Ledger[];

  private readonly ledgers: readonly Ledger[];
  private widthNs: number;
  private lastCutNs = 0;

  constructor(
    clock: Clock,
    options: CommonOptions,
    nodes: Population,
    scopes: readonly Scope[] = [],
    capacity = bucketCapacity(nodes.tracks.length + 1 + scopes.length),
  ) {
    const fingerprint = new Fingerprint();
    super(clock, options, nodes, capacity, fingerprint);
    this.fingerprint = fingerprint;
    this.widthNs = bucketWidthNs(options.duration, this.capacity);
    this.episodes = new Episodes(clock, nodes);
    this.scopes = scopes.map(
      ({ name }) => new Ledger(clock, options, { names: [name], tracks: [], size: 1 }, this.capacity),
    );
    this.ledgers = [this, ...this.scopes];
  }

  /** The next end of a bucket, of the warm-up or of the duration. */
  get nextCutNs(): number {
    const { lastCutNs, widthNs } = this;
    const { warmup, duration } = this.options;
    const endNs = warmup > lastCutNs ? warmup : duration > lastCutNs ? duration : Infinity;
    return Math.min((Math.floor(lastCutNs / widthNs) + 1) * widthNs, endNs);
  }

  /** Closes the interval from the last cut until now, which must not be after `nextCutNs`. */
  cut(): void {
    const { nowNs } = this.clock;
    // Only a drain goes on beyond the planned buckets.
    if (this.lastCutNs >= this.capacity * this.widthNs) {
      for (const ledger of this.ledgers) ledger.coarsen();
      this.widthNs *= 2;
    }
    const bucket = Math.floor(this.lastCutNs / this.widthNs);
    const isMeasured = this.lastCutNs >= this.options.warmup && nowNs <= this.options.duration;
    const interval = { bucket, seconds: (nowNs - this.lastCutNs) / 1e9, isMeasured };
    // A scope's notes may be for the whole system's ledger too.
    for (const scope of this.scopes) scope.tasks.catchUp();
    for (const ledger of this.ledgers) ledger.close(interval);
    this.lastCutNs = nowNs;
  }

  /** Call after the last cut. */
  recorded(): Pick<RunResult, 'histogram' | 'series' | 'scopes'> {
    const { histogram, ...overTime } = this.details();
    const series = {
      bucketSeconds: this.widthNs / 1e9,
      buckets: overTime.latencyHistograms.length,
      endSeconds: this.lastCutNs / 1e9,
      ...overTime,
      episodes: this.episodes.list(),
      episodesCutAt: this.episodes.cutAt,
    };
    return {
      histogram,
      series,
      ...(this.scopes.length > 0 && { scopes: this.scopes.map((scope) => scope.details()) }),
    };
  }
}
