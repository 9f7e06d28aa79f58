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
  }[];
  /** `load` is the offered work on the fullest machine, as a share of the cores that idle use leaves. */
  hosts?: { name: string; count: number; cores: number; load: number }[];
  /** One for each pair, with endpoints summed. There may be loops. */
  calls: { from: { kind: 'client' | 'service'; name: string }; to: string; perSecond: number; isAsync?: boolean }[];
  /** What fills up first as load rises, with autoscaled services at their `max`. */
  bottleneck?: {
    /** For the resource `host`, the name of an entry of `hosts`. */
    service: string;
    resource: 'cores' | 'limit' | 'threads' | 'host';
    /** The value of `traffic` that saturates the bottleneck. Absent if only closed loops reach it. */
    traffic?: number;
    /** The requests of all clients at that point. */
    perSecond: number;
  };
}

/** The id of a service's signal that counts the attempts from one calling service. */
export function attemptsFrom(caller: string): SignalInfo {
  return { id: `attemptsFrom.${caller}`, label: `Attempts from ${caller}`, unit: 'tasks/s' };
}
