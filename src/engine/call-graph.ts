import type { SignalInfo } from './result';

/** Who calls whom and how often, from the means of a scenario's distributions. Retries and hedges are not counted. */
export interface CallGraph {
  /** For a closed loop, the rate is an estimate: the lower of what its users and its services allow. */
  clients: { name: string; perSecond: number; users?: number }[];
  services: {
    name: string;
    /** At the start. */
    replicas: number;
    /** The most that an autoscaler may have. */
    maxReplicas?: number;
    /** Of all those replicas together. Infinity where they are unlimited. */
    cores: number;
    /** The entry of `hosts` that it runs on. */
    host?: string;
    visitsPerSecond: number;
    /** Offered work as a share of the CPU capacity at the start. 0 with unlimited cores. */
    load: number;
    /** The share of the threads that would be held if nothing had to queue. Only where they are limited. */
    threadLoad?: number;
    /** The same for each pool. Under `perKey`, for that of the hottest key. */
    pools?: { name: string; load: number }[];
    /** Its visits as a share of its rate limit. */
    rateLoad?: number;
    /** For a model server. */
    serving?: GraphServing;
  }[];
  /** `load` is the offered work on the fullest machine, as a share of the cores that idle use leaves. */
  hosts?: { name: string; count: number; cores: number; load: number }[];
  queues?: GraphQueue[];
  /** One for each pair, with endpoints summed. There may be loops. */
  calls: { from: { kind: 'client' | 'service'; name: string }; to: string; perSecond: number; isAsync?: boolean }[];
  /** What fills up first as load rises, with autoscaled services at their `max`. */
  bottleneck?: Bottleneck;
}

/** What one replica does when it is saturated, with the scenario's mix of requests. */
export interface GraphServing {
  /** The requests as a share of what all replicas then do. */
  load: number;
  requestsPerSecond: number;
  outputPerSecond: number;
  promptPerSecond: number;
  batch: number;
  /** Whether memory ends before compute does. */
  isOfMemory: boolean;
  /** Whether it counts on a perfect router, or on all repeated blocks of a trace being cached. */
  isAtBest: boolean;
}

export interface GraphQueue {
  name: string;
  /** This and the publishers are services. */
  consumer: string;
  publishers: { name: string; perSecond: number }[];
  /** It has one of these two. */
  partitions?: number;
  prefetch?: number;
  perSecond: number;
  /** If nothing else had to queue: how busy its fullest partition is, or the share of all `prefetch` that is in use. */
  load: number;
}

export interface Bottleneck {
  /** For the resource `host`, the name of an entry of `hosts`. For `partitions` and `prefetch`, that of a queue. */
  service: string;
  resource: 'cores' | 'limit' | 'threads' | 'pool' | 'rate' | 'host' | 'partitions' | 'prefetch' | 'compute' | 'memory';
  pool?: string;
  /** The value of `traffic` that saturates the bottleneck. Absent if only closed loops reach it. */
  traffic?: number;
  /** The requests of all clients at that point. */
  perSecond: number;
}

/** The track of a queue in a replay. A service or client may have the same name. */
export function queueTrack(name: string): string {
  return `queue ${name}`;
}

/** The id of the signal that counts what one service sends: attempts to another service, or messages to a queue. */
export function attemptsFrom(caller: string): SignalInfo {
  return { id: `attemptsFrom.${caller}`, label: `Attempts from ${caller}`, unit: 'tasks/s' };
}
