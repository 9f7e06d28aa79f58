// How many replicas a service has, what each is like, and on which machine it starts.
import TinyQueue from 'tinyqueue';
import type { HostOptions } from './cpu-options';
import type { ServicesOptions } from './options';
import type { ServiceOptions } from './service-options';

export interface ReplicaGroup {
  count: number;
  /** How many steps can be on a core at once. */
  cores: number;
  /** The most cores that it can use for long, within its limit and its host. Utilization is a share of this. */
  capacity: number;
  speed: number;
  weight: number;
  /** For an hour. */
  price: number;
}

export function hostOf({ host }: ServiceOptions, { hosts }: ServicesOptions): HostOptions | undefined {
  return host === undefined ? undefined : hosts?.find(({ name }) => name === host);
}

/** The replicas at the start. */
export function replicaGroupsOf(service: ServiceOptions, options: ServicesOptions): ReplicaGroup[] {
  const { request, limit } = service.cpu ?? {};
  const host = hostOf(service, options);
  const usualCores = service.cores ?? host?.cores ?? (limit === undefined && !service.batching ? 1 : Infinity);
  const groups = typeof service.replicas === 'number' ? [{ count: service.replicas }] : service.replicas;
  return groups.map((group: Partial<ReplicaGroup> & { count: number }) => {
    const { count, cores = usualCores, speed = service.speed, weight = service.weight } = group;
    const capacity = Math.min(cores, limit ?? Infinity, host?.cores ?? Infinity);
    const ownPrice = service.batching ? speed : (request ?? limit ?? (cores === Infinity ? 0 : cores * speed));
    const price = service.price ?? (host?.price === undefined ? ownPrice : 0);
    return {
      count,
      cores,
      capacity,
      speed,
      weight: weight ?? (capacity === Infinity ? speed : capacity * speed),
      price,
    };
  });
}

export function initialReplicas({ replicas }: ServiceOptions): number {
  return typeof replicas === 'number' ? replicas : replicas.reduce((total, { count }) => total + count, 0);
}

/** Includes those that an autoscaler may add. */
export function mostReplicas(service: ServiceOptions): number {
  return Math.max(initialReplicas(service), service.autoscale?.max ?? 0);
}

/**
 * How many replicas get a number. A deploy gives its new replicas a second set of numbers, since the old ones may all
 * still be leaving. Replica n and its successor lie in the same zone.
 */
export function numberedReplicas(service: ServiceOptions, { deploys, zones }: ServicesOptions): number {
  const [most, zoneCount] = [mostReplicas(service), zones?.length ?? 1];
  return deploys?.some((deploy) => deploy.service === service.name)
    ? 2 * zoneCount * Math.ceil(most / zoneCount)
    : most;
}

/** What is placed on a machine. Requests are in thousandths of a core, so that their sums are exact. */
export interface Occupancy {
  readonly number: number;
  requested: number;
  replicas: number;
}

export function occupy(machine: Occupancy, { cpu }: ServiceOptions, change: 1 | -1): void {
  machine.requested += change * Math.round(1000 * (cpu?.request ?? 1));
  machine.replicas += change;
}

/** A replica that starts goes to the machine that comes first in this order. */
export function emptiestFirst(one: Occupancy, other: Occupancy): number {
  return one.requested - other.requested || one.replicas - other.replicas || one.number - other.number;
}

/** For each service, the number of the machine in its group that each of its first replicas is on. */
export function initialPlacement({ services, hosts = [] }: ServicesOptions): number[][] {
  const machinesOf = ({ count }: HostOptions): Occupancy[] =>
    Array.from({ length: count }, (_, number) => ({ number, requested: 0, replicas: 0 }));
  const queues = new Map(hosts.map((host) => [host.name, new TinyQueue(machinesOf(host), emptiestFirst)]));
  return services.map((service) => {
    const queue = service.host === undefined ? undefined : queues.get(service.host);
    return Array.from({ length: queue ? initialReplicas(service) : 0 }, () => {
      const machine = queue?.pop() as Occupancy;
      occupy(machine, service, 1);
      queue?.push(machine);
      return machine.number;
    });
  });
}
