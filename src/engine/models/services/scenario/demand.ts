// What a scenario asks of its services, from the means of its distributions. Retries and hedges are not counted.
import { sum } from 'd3-array';
import type { GraphServing } from '../../../call-graph';
import { meanOf } from '../../../quantities/distribution';
import { meanGapNs } from '../../../traces';
import { Profile } from '../../../workload/profile';
import { Keys } from '../clients/keys';
import { aloneNs, meanTokensOf } from '../serving/capacity';
import { batchLoadsOf } from '../serving/demand';
import { type Contention, contentionOf, isHashed, rateLimitLoadOf } from './contention';
import { Flows } from './flows';
import { initialPlacement, initialReplicas, type ReplicaGroup, replicaGroupsOf } from './replicas';
import type { Endpoint, Topology } from './topology';
import { clientsByEndpoint } from './loops';
import type { ClientOptions, ServicesOptions } from './options';
import type { StepOptions } from './step-options';
import { type UnloadedTimes, unloadedTimesOf } from './unloaded-times';

/** Each round follows what one rate limit turns away to the next. */
const MAX_ROUNDS = 12;

/** Requests a second, with `traffic` and before `profile`. 0 for a closed loop. */
export function plainRateOf({ rate, gap, trace }: ClientOptions, { traffic, duration }: ServicesOptions): number {
  if (trace) return 1e9 / meanGapNs({ ...trace, speedup: trace.speedup * traffic }, duration);
  return traffic * (gap ? 1e9 / meanOf(gap) : (rate ?? 0));
}

/** The services that the requests of some clients wait for, which leaves out those behind a queue or an `await: false`. */
export function awaitedServices(
  { options, sites }: Topology,
  isAmong: (client: ClientOptions) => boolean,
): Set<number> {
  const reached = new Set(
    sites.flatMap(({ from, to }) => (typeof from === 'number' && isAmong(options.clients[from]) ? to : [])),
  );
  for (const endpoint of reached)
    for (const { from, to, isAwaited } of sites) if (from === endpoint && isAwaited) reached.add(to);
  return new Set([...reached].map(({ service }) => service));
}

/** What some clients together ask for. */
export interface OfferedWork extends Contention {
  /** Requests a second, of each client. */
  rates: number[];
  /** Visits a second, of each endpoint. */
  visits: Float64Array;
  /** For each service, the share of its CPU capacity at the start, and of its threads if nothing had to queue. */
  loads: number[];
  threadLoads: number[];
  /** For each entry of `hosts`, the same share for each of its machines. */
  hostLoads: number[][];
  /** For each service that generates. */
  batchLoads: (GraphServing | undefined)[];
}

export class Demand {
  /** This and the next three leave out the work that rate limits turn away, if its arrivals are evenly spaced. */
  readonly flows: Flows;
  readonly open: OfferedWork;
  /** As much as the users ask for if nothing has to queue, or as the open clients leave room for. */
  readonly closed: OfferedWork;
  readonly all: OfferedWork;
  /** As if there were no rate limits, so that all loads grow in step with the traffic. */
  readonly unlimited: { open: OfferedWork; closed: OfferedWork };
  /** For each service, the cores that are free for work at the start, and those × their speed. */
  private readonly capacities: { cores: number; work: number }[];
  private readonly placement: number[][];
  private readonly clientsAt: number[][];
  private readonly times: UnloadedTimes;

  /** The topology has no endless loop. */
  constructor(private readonly topology: Topology) {
    const { options } = topology;
    const { clients, services, duration } = options;
    this.clientsAt = clientsByEndpoint(topology);
    const flows = new Flows(topology, this.missShare);
    this.capacities = services.map((service) => {
      const groups = replicaGroupsOf(service, options);
      const coresOf = ({ count, capacity }: ReplicaGroup): number => count * (capacity - (service.cpu?.idle ?? 0));
      return { cores: sum(groups, coresOf), work: sum(groups, (group) => coresOf(group) * group.speed) };
    });
    this.placement = initialPlacement(options);
    this.times = unloadedTimesOf(
      topology,
      this.missShare,
      (endpoint) => this.traceCpuNs(endpoint),
      (endpoint) => this.generateNs(endpoint),
    );

    const openRates = clients.map(
      (client) => plainRateOf(client, options) * new Profile(client.profile ?? []).meanOver(0, duration),
    );
    const open = this.offerOf(openRates, flows);
    const eager = this.offerOf(
      clients.map((client) => ((client.users ?? 0) * 1e9) / Math.max(1, this.cycleNs(client))),
      flows,
    );
    const awaited = awaitedServices(topology, ({ users }) => users !== undefined);
    const rooms = [
      (offer: OfferedWork) => this.workLoadsOf(offer),
      (offer: OfferedWork) => offer.threadLoads,
      (offer: OfferedWork) => offer.pools.map((pools) => Math.max(0, ...pools.map(({ atStart }) => atStart))),
    ].flatMap((loadsOf) => {
      const taken = loadsOf(open);
      return loadsOf(eager).map((load, service) =>
        load > 0 && awaited.has(service) ? Math.max(0, 1 - taken[service]) / load : 1,
      );
    });
    const closed = this.offerOf(
      eager.rates.map((rate) => rate * Math.min(1, ...rooms)),
      flows,
    );
    const allRates = openRates.map((rate, client) => rate + closed.rates[client]);
    this.unlimited = { open, closed };
    this.flows = this.withinRateLimits(flows, allRates);
    this.open = this.flows === flows ? open : this.offerOf(openRates, this.flows);
    this.closed = this.flows === flows ? closed : this.offerOf(closed.rates, this.flows);
    this.all = this.offerOf(allRates, this.flows);
  }

  /** The open clients' work that no rate limit can turn away. Under bursts, one passes far less than its rate. */
  certain(): OfferedWork {
    const admitted = this.topology.options.services.map(({ rateLimit }) => (rateLimit ? 0 : 1));
    if (!admitted.includes(0)) return this.open;
    return this.offerOf(this.open.rates, new Flows(this.topology, this.missShare, undefined, admitted));
  }

  /** From one request of a user to the next, if nothing has to queue. Infinity for an open client. */
  cycleNs(client: ClientOptions): number {
    if (client.users === undefined) return Infinity;
    const { to, options } = this.topology.siteOf(client);
    const tripNs = 2 * meanOf(this.topology.options.network.latency) + this.times.visitsNs[to.index];
    return (
      (client.think ? meanOf(client.think) : 0) +
      Math.min(tripNs, options.timeout ?? Infinity, options.deadline ?? Infinity)
    );
  }

  /** For each service, the highest load of its own cores, its batches and the fullest machine that it is on. */
  workLoadsOf({ loads, hostLoads, batchLoads }: OfferedWork): number[] {
    const { services, hosts = [] } = this.topology.options;
    return loads.map((load, index) => {
      const machines = hostLoads[hosts.findIndex(({ name }) => name === services[index].host)];
      return this.placement[index].reduce(
        (most, machine) => Math.max(most, machines[machine]),
        Math.max(load, batchLoads[index]?.load ?? 0),
      );
    });
  }

  private withinRateLimits(flows: Flows, rates: number[]): Flows {
    const { topology } = this;
    for (let round = 0; round < MAX_ROUNDS && topology.options.services.some(({ rateLimit }) => rateLimit); round++) {
      const visits = this.visitsOf(rates, flows);
      const before = flows.admitted;
      const admitted = before.map((_, service) =>
        Math.min(1, 1 / (rateLimitLoadOf(topology, service, visits)?.atStart ?? 0)),
      );
      if (admitted.every((share, service) => Math.abs(share - before[service]) <= 1e-3 * share)) break;
      flows = new Flows(topology, this.missShare, undefined, admitted);
    }
    return flows;
  }

  private visitsOf(rates: number[], flows: Flows, shareOf: (client: ClientOptions) => number = () => 1): Float64Array {
    const { topology } = this;
    const first = new Float64Array(topology.endpoints.length);
    topology.options.clients.forEach(
      (client, index) => (first[topology.siteOf(client).to.index] += rates[index] * shareOf(client)),
    );
    return flows.visitsFrom(first);
  }

  private offerOf(rates: number[], flows: Flows): OfferedWork {
    const { topology, times } = this;
    const { services } = topology.options;
    const visitsOf = this.visitsOf.bind(this, rates, flows);
    const visits = visitsOf();
    const traceCpuNs = visitsOf(({ trace }) => trace?.facts.meanCpuNs ?? 0);
    const cpuNs = services.map(() => 0);
    const heldNs = services.map(() => 0);
    for (const { step, endpoint, scale } of topology.steps) {
      const runs = flows.runs.get(step) ?? 0;
      if (!step.cpu || runs * visits[endpoint.index] === 0) continue;
      cpuNs[endpoint.service] +=
        runs * scale * (step.cpu === 'trace' ? traceCpuNs[endpoint.index] : visits[endpoint.index] * meanOf(step.cpu));
    }
    for (const { index, service } of topology.endpoints)
      if (visits[index] > 0) heldNs[service] += visits[index] * flows.admitted[service] * times.visitsNs[index];
    const shareOf = (ns: number, capacity: number): number => (capacity === Infinity ? 0 : ns / 1e9 / capacity);
    const loads = cpuNs.map((ns, service) => shareOf(ns, this.capacities[service].work));
    return {
      rates,
      visits,
      loads,
      ...contentionOf(topology, { visitsOf, runs: flows.runs }, visits, times),
      hostLoads: this.hostLoadsOf(loads),
      batchLoads: batchLoadsOf(topology, { visitsOf, runs: flows.runs }),
      threadLoads: services.map((service, index) => shareOf(heldNs[index], service.threads * initialReplicas(service))),
    };
  }

  /** A service's work is taken to be spread evenly over its replicas. */
  private hostLoadsOf(loads: number[]): number[][] {
    const { services, hosts = [] } = this.topology.options;
    return hosts.map(({ name, count, cores }) => {
      const [work, free] = [Array<number>(count).fill(0), Array<number>(count).fill(cores)];
      services.forEach(({ host, cpu }, index) => {
        for (const machine of host === name ? this.placement[index] : []) {
          work[machine] += (loads[index] * this.capacities[index].cores) / this.placement[index].length;
          free[machine] -= cpu?.idle ?? 0;
        }
      });
      return work.map((each, machine) => each / free[machine]);
    });
  }

  private traceCpuNs(endpoint: Endpoint): number {
    return this.meanOverClients(endpoint, ({ trace }) => trace?.facts.meanCpuNs ?? 0);
  }

  private generateNs(endpoint: Endpoint): number {
    const { batching } = this.topology.options.services[endpoint.service];
    return batching ? this.meanOverClients(endpoint, (client) => aloneNs(meanTokensOf(client), batching)) : 0;
  }

  private meanOverClients({ index }: Endpoint, valueOf: (client: ClientOptions) => number): number {
    const values = this.clientsAt[index].map((client) => valueOf(this.topology.options.clients[client]));
    return values.reduce((total, value) => total + value / values.length, 0);
  }

  /** Takes the cache to hold the most wanted keys, which is as well as it can do. The keys of a trace are not known. */
  private readonly missShare = ({ cache }: StepOptions, endpoint: Endpoint): number => {
    const { options } = this.topology;
    const size =
      (cache?.size ?? 0) *
      (isHashed(this.topology, endpoint) ? initialReplicas(options.services[endpoint.service]) : 1);
    const shares = this.clientsAt[endpoint.index].map((client) => {
      const { count, skew = 0 } = options.clients[client].key ?? {};
      return count === undefined ? 0 : new Keys(count, skew).shareOfFirst(size);
    });
    return 1 - shares.reduce((total, share) => total + share / shares.length, 0);
  };
}
