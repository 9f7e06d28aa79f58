// The services and endpoints that a recording's visits went to.
import { group as groupBy, sum } from 'd3-array';
import { SERVICES_LIMITS } from '../../engine/models/services/limits';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { formatCount, fileError } from '../error';
import { targetOf, type RecordedVisit } from './recorded';
import { separateLinkedCalls } from './variants';
import type { RecordedVisits } from './visits';

export interface RecordedService {
  name: string;
  /** By instance. A peer that recorded nothing has none. */
  replicas: Map<string, number>;
  /** In order of arrival. */
  visits: RecordedVisit[];
  /** The busiest first. */
  endpoints: Map<string, RecordedVisit[]>;
  /** How many rare operations became one endpoint. */
  pooled: number;
}

const MOST_ENDPOINTS = 15;
const RARE_SHARE = 0.005;
export const POOLED = 'other';
/** Two means are alike up to this ratio. */
const ALIKE = 1.25;

export function busiestFirst<Key, Item>(groups: Map<Key, Item[]>): Map<Key, Item[]> {
  return new Map([...groups].sort((a, b) => b[1].length - a[1].length));
}

/**
 * Splits an endpoint in two if requests from outside take a different time than calls from other services. One fit of
 * both would get the requests' latency wrong.
 */
function separateInnerVisits(visits: RecordedVisit[], requests: Set<RecordedVisit>): void {
  const parts = groupBy(visits, (visit) => requests.has(visit));
  const meansNs = [...parts.values()].map((part) => sum(part, ({ durationNs }) => durationNs) / part.length);
  if (Math.max(...meansNs) <= ALIKE * Math.min(...meansNs)) return;
  for (const visit of parts.get(false) ?? []) visit.endpoint += ' (inner)';
}

function byEndpoint(visits: RecordedVisit[]): Map<string, RecordedVisit[]> {
  return busiestFirst(groupBy(visits, ({ endpoint }) => endpoint));
}

/** Returns how many operations became one. */
function poolRare(visits: RecordedVisit[], most: number, requests: Set<RecordedVisit>): number {
  const rare = [...byEndpoint(visits).values()].filter(
    (own, rank) => rank >= most || own.length < RARE_SHARE * visits.length,
  );
  for (const visit of rare.flat()) visit.endpoint = POOLED;
  for (const own of byEndpoint(visits).values()) separateInnerVisits(own, requests);
  return rare.length;
}

/**
 * The most endpoints that each service may keep, so that the scenario stays within its limits on clients and endpoints,
 * even if every endpoint is split in two.
 */
function endpointsAllowed(all: RecordedVisit[][], requests: RecordedVisit[]): number {
  const [endpoints, clients] = [all, [...groupBy(requests, ({ service }) => service).values()]].map((services) =>
    services.map((visits) => byEndpoint(visits).size),
  );
  const totalWith = (counts: number[], most: number): number => sum(counts, (count) => Math.min(count, most + 1));
  let most = MOST_ENDPOINTS;
  while (
    most > 0 &&
    (2 * totalWith(endpoints, most) > SERVICES_LIMITS.endpoints || totalWith(clients, most) > SERVICES_LIMITS.clients)
  )
    most--;
  return most;
}

function serviceOf(name: string, visits: RecordedVisit[], pooled: number): RecordedService {
  const replicas = new Map<string, number>();
  for (const { instance } of visits) if (instance && !replicas.has(instance)) replicas.set(instance, replicas.size);
  return {
    name,
    replicas,
    visits: visits.sort((a, b) => a.startNs - b.startNs),
    endpoints: byEndpoint(visits),
    pooled,
  };
}

/** Beside a service `redis`, the name `redis-1` is that of a replica, so a service of that name becomes `redis_1`. */
function avoidReplicaNames(visits: RecordedVisit[]): void {
  const byName = groupBy(visits, ({ service }) => service);
  for (const [name, own] of byName) {
    const [, stem, number] = /^(.+)-(\d+)$/.exec(name) ?? [];
    if (!byName.has(stem)) continue;
    let free = `${stem}_${number}`;
    while (byName.has(free)) free += '_';
    for (const visit of own) visit.service = free;
  }
}

/**
 * Lists the services, entry points first. It renames visits to rare endpoints, to endpoints that are split, and to
 * services that are named like a replica.
 */
export function servicesOf({ requests, all }: RecordedVisits): RecordedService[] {
  avoidReplicaNames(all);
  const byName = groupBy(all, ({ service }) => service);
  if (byName.size > TRACE_LIMITS.services) {
    throw fileError(
      `the spans name more than the limit of ${formatCount(TRACE_LIMITS.services)} services; export those of one entry point`,
    );
  }
  const names = new Set(busiestFirst(groupBy(requests, ({ service }) => service)).keys());
  for (const name of names)
    for (const { calls } of byName.get(name) ?? []) for (const { visit } of calls) names.add(visit.service);
  const roots = new Set(requests);
  const most = endpointsAllowed([...byName.values()], requests);
  const pooled = [...names].map((name) => poolRare(byName.get(name) ?? [], most, roots));
  for (const alike of groupBy(requests, targetOf).values()) separateLinkedCalls(alike);
  const services = [...names].map((name, at) => serviceOf(name, byName.get(name) ?? [], pooled[at]));
  if (sum(services, ({ replicas }) => replicas.size) > TRACE_LIMITS.servers) {
    throw fileError(
      `the spans name more than the limit of ${formatCount(TRACE_LIMITS.servers)} instances; export a shorter time`,
    );
  }
  return services;
}

/** The requests by the name of their client: that of their endpoint, and of its service where that is needed. */
export function clientsOf(requests: RecordedVisit[]): Map<string, RecordedVisit[]> {
  const groups = [...busiestFirst(groupBy(requests, targetOf)).values()];
  const hasOneEntry = groups.every(([{ service }]) => service === requests[0].service);
  const clients = new Map<string, RecordedVisit[]>();
  for (const visits of groups) {
    const name = `${hasOneEntry ? '' : `${visits[0].service} `}${visits[0].endpoint}`.replaceAll('.', '-');
    clients.set(clients.has(name) ? `${name} (${clients.size + 1})` : name, visits);
  }
  return clients;
}
