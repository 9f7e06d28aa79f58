import type { Clock } from '../../../kernel/event-queue';
import type { ElasticLevel } from '../../../recording/elastic-level';
import type { Ledger } from '../../../recording/ledger';
import type { Level } from '../../../recording/level';
import type { MeanOverTime } from '../../../recording/mean-over-time';
import { CPU } from '../../../resources';
import type { SignalInfo } from '../../../result';
import { OUTCOME_NAMES } from '../outcome';
import type { BatchMeters, TokenTimes } from '../serving/meters';
import { SERVICES_SIGNALS as SIGNALS } from './declarations';
import { recordTallies, sumOf, Tally } from './tally';

/** What can happen at a service, and so is worth a signal. */
export interface Traits {
  queue: SignalInfo;
  wastes: boolean;
  caches: boolean;
  throttles: boolean;
  pauses: boolean;
}

/** What is measured of one service. The tasks of its ledger are its visits, but for those that were cancelled. */
export class ServiceMeters {
  readonly running: ElasticLevel;
  readonly waiting: Level;
  readonly threads: Level;
  readonly ready: Level;
  /** For a model server. */
  batch: BatchMeters | null = null;
  /** Where its visits can generate tokens, or wait for others that do. */
  tokenTimes: TokenTimes | null = null;
  readonly tally = new Tally();
  /** Visits, by outcome. */
  readonly ended = new Float64Array(OUTCOME_NAMES.length);
  wastedNs = 0;
  crashes = 0;
  /** Over the whole run, and from the warm-up on. */
  readonly cache = { lookups: 0, hits: 0, measuredLookups: 0, measuredHits: 0 };
  /** The periods of its CPU limit in which a replica had work, and those in which it was throttled. */
  readonly periods = { worked: 0, throttled: 0 };
  readonly measuredPeriods = { worked: 0, throttled: 0 };
  /** The share of its replicas that are paused. */
  readonly paused: ElasticLevel | null;
  /** Of its ready and leaving replicas. */
  cores = 0;
  replicas = 0;

  private provisioned = 0;
  private provisionedAtNs = 0;
  private provisionedNs = 0;

  constructor(
    readonly ledger: Ledger,
    private readonly clock: Clock,
    /** Whether all its replicas have a number of cores. */
    readonly isLimited: boolean,
    readonly traits: Traits,
    /** The price of its replicas. */
    readonly cost: MeanOverTime,
    private readonly measuredNs: { warmup: number; duration: number },
  ) {
    this.running = ledger.elasticLevel(CPU.utilization);
    this.waiting = ledger.level(traits.queue);
    this.threads = ledger.level(SIGNALS.threads);
    this.ready = ledger.totalLevel(SIGNALS.replicas);
    ledger.measureWaiting();
    recordTallies(ledger, [this.tally]);
    recordWork(ledger, [this]);
    this.paused = traits.pauses ? ledger.elasticLevel(SIGNALS.paused) : null;
  }

  readonly countPeriod = (what: 'worked' | 'throttled', beganAtNs: number): void => {
    this.periods[what]++;
    if (beganAtNs >= this.measuredNs.warmup && beganAtNs < this.measuredNs.duration) this.measuredPeriods[what]++;
  };

  /** Cores that are paid for: those of starting replicas too. */
  provision(change: number): void {
    if (!this.isLimited) return;
    this.provisionedNs += this.provisioned * (this.clock.nowNs - this.provisionedAtNs);
    this.provisionedAtNs = this.clock.nowNs;
    this.provisioned += change;
  }

  coreNs(): number {
    this.provision(0);
    return this.provisionedNs;
  }

  /** The time that its cores have been busy so far. */
  cpuNs(): number {
    return this.running.areaOf(this.running.total);
  }
}

/** Gives a ledger the signals of these services' wasted CPU, which counts when its visit ends, their throttling and their caches. */
export function recordWork(ledger: Ledger, services: readonly ServiceMeters[]): void {
  if (services.some(({ traits }) => traits.wastes))
    ledger.ratio(SIGNALS.wastedCpu, () => sumOf(services, ({ wastedNs }) => wastedNs) / 1e9);
  if (services.some(({ traits }) => traits.throttles))
    ledger.ratio(
      SIGNALS.throttled,
      () => sumOf(services, ({ periods }) => periods.throttled),
      () => sumOf(services, ({ periods }) => periods.worked),
    );
  if (!services.some(({ traits }) => traits.caches)) return;
  ledger.ratio(
    SIGNALS.cacheHits,
    () => sumOf(services, ({ cache }) => cache.hits),
    () => sumOf(services, ({ cache }) => cache.lookups),
  );
}
