// The state of services and their replicas. `Fleet` changes which are ready, and `Server` runs the work on one.
import type { Policy } from '../../../balancing/policy';
import type { Roster } from '../../../balancing/roster';
import type { Random } from '../../../kernel/random';
import { NO_TIMER } from '../../../kernel/timers';
import type { Host } from '../cpu/host';
import type { ConcurrencyLimit, WaitLimit } from '../replicas/admission/admission';
import type { TokenBucket } from '../replicas/admission/token-bucket';
import type { Cache } from '../replicas/cache';
import type { RecentVisits } from '../replicas/recent-visits';
import type { ServiceMeters } from '../results/service-meters';
import type { DeployOptions } from '../scenario/deploy-options';
import type { ServiceOptions } from '../scenario/service-options';
import type { ReplicaGroup } from '../scenario/replicas';
import type { Memory, PrefixCount } from '../serving/memory';

/** A queue, as the service that consumes it sees it. */
export interface Subscription {
  readonly backlog: number;
  /** Infinity where it has none. */
  readonly partitions: number;
  onChange(replica: Replica): void;
}

/** A replica's batch, as its routers and its fleet see it. */
export interface ModelServer {
  readonly memory: Memory;
  readonly running: { readonly size: number };
  catchUp(): void;
  restart(): void;
}

export interface Service {
  readonly index: number;
  readonly name: string;
  readonly options: ServiceOptions;
  readonly meters: ServiceMeters;
  readonly random: Random;
  /** Includes those that an autoscaler may add. */
  readonly replicas: Replica[];
  /** The replicas that callers may choose: those that are ready and seem to be up. */
  readonly roster: Roster;
  /** The same for each zone, once a caller has asked for them. */
  zoneRosters: Roster[];
  /** For each replica, its visits and the attempts on their way to it. */
  readonly held: Int32Array;
  /** How many replicas are ready. */
  ready: number;
  /** The latest deploy, whose version new replicas get. */
  version: DeployOptions | null;
  lastStartAtNs: number;
  /** Where all its replicas share one. */
  readonly rateLimit: TokenBucket | null;
  readonly subscriptions: Subscription[];
  readonly prefixes: PrefixCount;

  // Filled in while the steps and routes are compiled.
  readonly cacheSizes: number[];
  /** The callers' policies that want to be told of free cores. */
  readonly listeners: Policy[];
  isProbed: boolean;
  /** Whether a caller's policy reads what its replies carry. */
  reportsLoad: boolean;
}

/** One copy of a service. */
export class Replica {
  readonly cores: number;
  /** See `ReplicaGroup`. */
  readonly capacity: number;
  readonly price: number;
  readonly weight: number;
  /** Before anything slows it down. */
  readonly fullSpeed: number;

  visitCount = 0;
  /** Cores in use. */
  busy = 0;
  /** Visits that wait for a thread, a core, a pool or a place in the batch. */
  queued = 0;
  batch: ModelServer | null = null;

  // What it forgets when it starts afresh.
  concurrencyLimit: ConcurrencyLimit | null = null;
  waitLimit: WaitLimit | null = null;
  rateLimit: TokenBucket | null = null;
  caches: Cache[] = [];
  recentVisits: RecentVisits | null = null;

  /** Whether it has started and is not leaving. A crash does not change that. */
  isReady = false;
  /** Whether it is out of service, and only finishes what it has been sent. */
  isLeaving = false;
  // After a deploy has told it to leave: callers go on choosing it for a while, and it takes their visits for a while.
  isStillListed = false;
  isInPreStop = false;
  refusesVisits = false;
  isDown = false;
  isSilent = false;
  /** What the callers believe. */
  seemsUp = true;
  healthCheck = NO_TIMER;
  /** The share of visits that `errors` faults make fail. */
  failingShare = 0;

  /** One while it is starting, and one while it is ready or leaving. With any, it has a place and is paid for. */
  claims = 0;
  host: Host | null = null;
  version: DeployOptions | null = null;
  /** Those of time 0 count as having always run. */
  startedAtNs = -Infinity;
  /** How often it has crashed or stopped, each of which ends long-lived connections. */
  connectionResets = 0;

  /** `id` counts over all services, and `number` within its own. */
  constructor(
    readonly service: Service,
    readonly id: number,
    readonly number: number,
    readonly name: string,
    readonly zone: number,
    { cores, capacity, speed, weight, price }: ReplicaGroup,
  ) {
    this.cores = cores;
    this.capacity = capacity;
    this.price = price;
    this.fullSpeed = speed;
    this.weight = weight;
  }
}
