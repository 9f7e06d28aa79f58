import { mean, rollups } from 'd3-array';
import type { CallGraph, GraphQueue, GraphServing } from '../../../call-graph';
import type { Outline } from '../../../model';
import { meanOf } from '../../../quantities/distribution';
import { isUnsteady } from '../../../workload/checks';
import { sumOf } from '../results/tally';
import { bottleneckOf } from './bottleneck';
import { awaitedServices, Demand, type OfferedWork } from './demand';
import { initialReplicas, mostReplicas, replicaGroupsOf } from './replicas';
import { type CallSite, Topology } from './topology';
import { DEFAULT_PERIOD_NS } from './cpu-options';
import { innerSites } from './loops';
import type { ServicesOptions } from './options';
import type { QueueOptions } from './queue-options';
import type { ServiceOptions } from './service-options';

export function outlineServices(options: ServicesOptions): Outline {
  const topology = new Topology(options);
  const demand = new Demand(topology);
  const { faults = [], clients, duration, warmup } = options;
  const arrivalsPerSecond = sumOf(demand.all.rates, (rate) => rate);
  return {
    tiers: [],
    graph: graphOf(topology, demand),
    arrivalsPerSecond,
    offeredLoad: Math.max(...lastingLoadsOf(options, demand, demand.all)),
    openLoads: openLoadsOf(topology, demand),
    isPoolFull: [...awaitedServices(topology, () => true)].some((service) =>
      demand.open.pools[service].some(({ atMost }) => atMost >= 1),
    ),
    expectedTasks: (arrivalsPerSecond * duration) / 1e9,
    expectedEvents: (eventsPerSecond(topology, demand) * duration) / 1e9 + plannedEvents(topology),
    isUnsteady:
      Boolean(options.deploys?.length) ||
      isUnsteady(
        faults,
        clients.flatMap(({ profile = [] }) => profile),
        warmup,
      ),
    cost: costOf(options),
    isElastic: options.services.some(({ autoscale }) => autoscale) || Boolean(options.deploys?.length),
  };
}

function costOf(options: ServicesOptions): number {
  const replicas = options.services.flatMap((service) => replicaGroupsOf(service, options));
  return sumOf([...replicas, ...(options.hosts ?? [])], ({ count, price = 0 }) => count * price);
}

/**
 * A service that scales on its backlog or on waiting visits is meant to start with too few replicas. So it counts with its `max`, and its
 * work is taken to spread over all the machines of its host.
 */
function lastingLoadsOf({ services, hosts = [] }: ServicesOptions, demand: Demand, offer: OfferedWork): number[] {
  const scaling = services.filter(({ autoscale }) => autoscale?.backlog ?? autoscale?.waiting);
  return demand.workLoadsOf(offer).map((load, index) => {
    const service = services[index];
    const own =
      Math.max(offer.loads[index], offer.batchLoads[index]?.load ?? 0) *
      (scaling.includes(service) ? initialReplicas(service) / mostReplicas(service) : 1);
    if (service.host === undefined) return own;
    const machines = offer.hostLoads[hosts.findIndex(({ name }) => name === service.host)];
    return scaling.some(({ host }) => host === service.host) ? Math.max(own, mean(machines) ?? 0) : load;
  });
}

/** Only the work of cores and batches counts. How long a thread, a pool or a partition is held is an estimate, which may be too high. */
function openLoadsOf(topology: Topology, demand: Demand): Outline['openLoads'] {
  const { options, sites } = topology;
  const certain = demand.certain();
  const own = lastingLoadsOf(options, demand, certain);
  const awaiting = options.services.map((): number[] => []);
  for (const { from, to, isAwaited } of sites)
    if (typeof from !== 'number' && isAwaited) awaiting[to.service].push(from.service);
  // From the fullest service down, each passes its load to all that wait for it and have none yet.
  const loads: number[] = [];
  for (const source of [...own.keys()].sort((a, b) => own[b] - own[a] || 0)) {
    for (const reached = [source]; reached.length > 0;) {
      const service = reached.pop() as number;
      if (loads[service] !== undefined) continue;
      loads[service] = own[source];
      for (const caller of awaiting[service]) reached.push(caller);
    }
  }
  const ofClients: number[] = [];
  for (const { from, to } of sites) if (typeof from === 'number') ofClients[from] = loads[to.service];
  const awaited = awaitedServices(topology, () => true);
  return {
    whole: Math.max(...own),
    scopes: [
      ...ofClients.map((load) => ({ load, isOwn: false, isAwaited: true })),
      ...loads.map((load, service) => ({ load, isOwn: load === own[service], isAwaited: awaited.has(service) })),
      ...certain.hostLoads.flat().map((load) => ({ load, isOwn: true, isAwaited: true })),
      ...(options.queues ?? []).map((queue) => ({
        load: loads[topology.consumerOf(queue).service],
        isOwn: false,
        isAwaited: false,
      })),
    ],
  };
}

function callsPerSecond(site: CallSite, { all, flows }: Demand): number {
  return typeof site.from === 'number' ? all.rates[site.from] : all.visits[site.from.index] * flows.callsAt(site);
}

/** A step that takes no time counts too, as it costs about as much as an event. */
function eventsPerSecond(topology: Topology, demand: Demand): number {
  const { all, flows } = demand;
  const { services } = topology.options;
  const turns = services.map((service, index) => {
    const { discipline } = service;
    if (discipline.type !== 'round-robin') return 0;
    const cores = sumOf(replicaGroupsOf(service, topology.options), (group) => group.count * group.capacity);
    return cores === Infinity ? 0 : (Math.min(1, all.loads[index]) * cores * 1e9) / discipline.quantum;
  });
  return (
    sumOf(all.rates, (rate) => rate) +
    sumOf(topology.steps, ({ step, endpoint }) => all.visits[endpoint.index] * (flows.runs.get(step) ?? 0)) +
    sumOf(topology.sites, (site) => callsPerSecond(site, demand) * 2 * (1 + Number(site.options.policy.probes ?? 0))) +
    sumOf(turns, (count) => count) +
    sumOf(services, (service, index) => stepsPerSecond(service, all.batchLoads[index])) +
    sumOf(services, (service, index) => stopsPerSecond(service, all.loads[index], topology.options))
  );
}

/** A model server's steps that cost an event: those of a prompt, and those before an admission or an end. */
function stepsPerSecond(service: ServiceOptions, serving: GraphServing | undefined): number {
  if (!serving || !service.batching) return 0;
  const { load, requestsPerSecond, promptPerSecond } = serving;
  const replicas = Math.min(1, load) * initialReplicas(service);
  return replicas * (3 * requestsPerSecond + promptPerSecond / service.batching.batchTokens);
}

/** The events of a service's periods and pauses. */
function stopsPerSecond(service: ServiceOptions, load: number, options: ServicesOptions): number {
  const { cpu, pauses } = service;
  const busy =
    Math.min(1, load) *
    sumOf(replicaGroupsOf(service, options), ({ count, capacity }) => count * Math.min(capacity, 1e3));
  const replicas = initialReplicas(service);
  return (
    (cpu?.limit && load > 0 ? (replicas * 1e9) / (cpu.period ?? DEFAULT_PERIOD_NS) : 0) +
    (pauses?.every ? (2e9 * replicas) / (meanOf(pauses.every) + meanOf(pauses.for)) : 0) +
    (pauses?.perCpu ? (2e9 * busy) / meanOf(pauses.perCpu) : 0)
  );
}

function plannedEvents(topology: Topology): number {
  const { faults = [], services, duration } = topology.options;
  return (
    sumOf(
      faults,
      (fault) =>
        2 * sumOf(topology.placesOf(fault), ({ count }) => count) * (fault.every ? duration / meanOf(fault.every) : 1),
    ) + sumOf(services, ({ autoscale }) => (autoscale ? duration / autoscale.every : 0))
  );
}

function graphOf(topology: Topology, demand: Demand): CallGraph {
  const { clients, services, hosts, queues } = topology.options;
  const { all } = demand;
  const calls = new Map<string, CallGraph['calls'][number]>();
  for (const site of topology.sites.filter(({ queue }) => !queue)) {
    const from =
      typeof site.from === 'number'
        ? { kind: 'client' as const, name: clients[site.from].name }
        : { kind: 'service' as const, name: services[site.from.service].name };
    const key = `${from.kind} ${site.to.service} ${from.name}`;
    const { perSecond = 0, isAsync = true } = calls.get(key) ?? {};
    calls.set(key, {
      from,
      to: services[site.to.service].name,
      perSecond: perSecond + callsPerSecond(site, demand),
      isAsync: isAsync && !site.isAwaited,
    });
  }
  return {
    clients: clients.map(({ name, users }, index) => ({ name, perSecond: all.rates[index], ...(users && { users }) })),
    services: services.map((service, index) => ({
      name: service.name,
      replicas: initialReplicas(service),
      ...(service.autoscale && { maxReplicas: service.autoscale.max }),
      cores: sumOf(replicaGroupsOf(service, topology.options), ({ count, capacity }) => count * capacity),
      ...(service.host !== undefined && { host: service.host }),
      visitsPerSecond: sumOf(topology.endpoints, (endpoint) =>
        endpoint.service === index ? all.visits[endpoint.index] : 0,
      ),
      load: all.loads[index],
      ...(service.threads < Infinity && { threadLoad: all.threadLoads[index] }),
      ...(service.pools && { pools: all.pools[index].map(({ name, atStart }) => ({ name, load: atStart })) }),
      ...(service.rateLimit && { rateLoad: all.rateLimits[index]?.atStart }),
      ...(all.batchLoads[index] && { serving: all.batchLoads[index] }),
    })),
    ...(hosts && {
      hosts: hosts.map(({ name, count, cores }, index) => ({
        name,
        count,
        cores,
        load: Math.max(...all.hostLoads[index]),
      })),
    }),
    ...(queues && { queues: queues.map((queue, index) => queueInGraph(topology, demand, queue, index)) }),
    calls: [...calls.values()],
    bottleneck: bottleneckOf(topology.options, demand),
  };
}

function queueInGraph(topology: Topology, demand: Demand, queue: QueueOptions, index: number): GraphQueue {
  const { services } = topology.options;
  const { name, partitions, prefetch = 1 } = queue;
  const { perSecond, atStart: load } = demand.all.queues[index];
  const publishers = rollups(
    innerSites(topology).filter((site) => site.queue === queue),
    (sites) => sumOf(sites, (site) => callsPerSecond(site, demand)),
    ({ from }) => services[from.service].name,
  );
  return {
    name,
    consumer: services[topology.consumerOf(queue).service].name,
    ...(partitions === undefined ? { prefetch } : { partitions }),
    publishers: publishers.map(([service, rate]) => ({ name: service, perSecond: rate })),
    perSecond,
    load,
  };
}
