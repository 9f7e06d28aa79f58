// Formulas for a system of services: one queue, a random split over several, or an open or closed network.
import { replicaGroupsOf } from '../scenario/replicas';
import type { ServicesOptions } from '../scenario/options';
import { meanOf } from '../../../quantities/distribution';
import type { ScopeName } from '../../../result';
import { closedThroughput } from '../../../theory/closed';
import { erlangTail } from '../../../theory/erlang';
import { formula, isStable, sumOf, type Theory } from '../../../theory/formula';
import { type Routes, routesOf, settled } from './routes';
import { busyCores, hasProductForm, nameOf, serviceTime, type Station, type Stream, timesAt } from './stations';

/** Alike replicas of one service. Its streams are those of one replica. */
interface Pool extends Station {
  service: number;
  count: number;
  /** The chance that an attempt at the service comes to one of these replicas. */
  share: number;
  streams: (Stream & { client: number; endpoint: number; times: number })[];
}

/** `rates` are the clients' requests a second. */
function poolsOf(scenario: ServicesOptions, routes: Routes, rates: readonly number[]): Pool[] {
  const { services, clients } = scenario;
  return services.flatMap((options, service) => {
    const groups = replicaGroupsOf(options, scenario);
    const replicas = sumOf(groups, ({ count }) => count);
    const streams = routes.visits.flatMap((visit, endpoint) =>
      routes.clients.flatMap(({ counts }, client) =>
        (visit.service === service && counts[endpoint] > 0 ? visit.cpu : []).map(({ times, work }) => {
          const perSecond = (rates[client] * counts[endpoint] * times) / replicas;
          return { perSecond, work, priority: clients[client].priority, client, endpoint, times };
        }),
      ),
    );
    const { discipline } = options;
    return groups.map((group) => ({ ...group, service, discipline, share: group.count / replicas, streams }));
  });
}

function utilizationOf(pools: readonly Pool[]): number | undefined {
  const limited = pools.filter(({ cores }) => cores < Infinity);
  const cores = sumOf(limited, (pool) => pool.count * pool.cores);
  return cores > 0 ? sumOf(limited, (pool) => pool.count * busyCores(pool)) / cores : undefined;
}

/** For each client, the visits a second to each endpoint of one service, and 0 for the others. */
function visitRates({ clients, visits }: Routes, rates: readonly number[], service: number): number[][] {
  return clients.map(({ counts }, client) =>
    counts.map((count, at) => (visits[at].service === service ? rates[client] * count : 0)),
  );
}

function indexOf(members: readonly { name: string }[], kind: string, part: ScopeName | undefined): number {
  return part?.kind === kind ? members.findIndex(({ name }) => name === part.name) : -1;
}

/** Known where each request has one exponential step in a FIFO queue, and nothing else but a constant network. */
function tailOf({ network }: ServicesOptions, { visits, roundTrip }: Routes, used: readonly Pool[]): Theory['tail'] {
  const isBare =
    network.latency.type === 'constant' &&
    visits.every(
      ({ service, cpu, calls, delay }) =>
        service === used[0].service &&
        calls.length + delay === 0 &&
        Math.abs(sumOf(cpu, ({ times }) => times) - 1) < 1e-9,
    ) &&
    used.every((pool) => pool.discipline.type === 'fifo' && pool.cores < Infinity && hasProductForm(pool));
  if (!isBare) return undefined;
  const tails = used.map((pool) =>
    erlangTail(pool.cores, busyCores(pool) / pool.cores, serviceTime(pool, pool.streams[0])),
  );
  return (seconds) => sumOf(used, ({ share }, at) => share * tails[at](Math.max(0, seconds - roundTrip)));
}

function openName(used: readonly Pool[], { hasOneStop }: Routes): string {
  const [first] = used;
  if (!hasOneStop || used.some(({ service }) => service !== first.service))
    return used.every(hasProductForm) ? 'Jackson network' : 'Queueing';
  return first.share === 1 && first.count === 1 ? nameOf(first) : 'Random split';
}

function openTheory(options: ServicesOptions, routes: Routes, part?: ScopeName): Theory | undefined {
  const { clients, services, traffic } = options;
  const rates = clients.map(({ rate, gap }) => traffic * (gap ? 1e9 / meanOf(gap) : (rate as number)));
  const pools = poolsOf(options, routes, rates);
  const used = pools.filter(({ streams }) => streams.length > 0);
  if (used.length === 0 || !used.every((pool) => isStable(busyCores(pool) / pool.cores))) return undefined;
  if (!routes.hasOneStop && !used.every(hasProductForm)) return undefined;
  const times = used.map(timesAt);
  if (!times.every((own): own is number[] => own?.every(Number.isFinite) === true)) return undefined;

  // For each client, the mean length of a visit to each endpoint.
  const own = clients.map(() => routes.visits.map(({ delay }) => delay));
  used.forEach(({ streams, share }, pool) =>
    streams.forEach((stream, at) => (own[stream.client][stream.endpoint] += share * stream.times * times[pool][at])),
  );
  const lengths = own.map((alone) =>
    settled(alone.length, (known) =>
      routes.visits.map(({ calls }, at) => alone[at] + sumOf(calls, (call) => call.times * known[call.endpoint])),
    ),
  );
  if (!lengths.every((each) => each !== undefined)) return undefined;
  const latencies = routes.clients.map(({ endpoint }, client) => routes.roundTrip + lengths[client][endpoint]);
  const queues = used.map(
    (pool, at) =>
      pool.count * (sumOf(pool.streams, ({ perSecond }, each) => perSecond * times[at][each]) - busyCores(pool)),
  );

  const name = openName(used, routes);
  const tail = routes.hasOneStop ? tailOf(options, routes, used) : undefined;
  const [client, service] = [indexOf(clients, 'client', part), indexOf(services, 'service', part)];
  if (client >= 0) return formula(name, { mean: latencies[client], throughput: rates[client] }, tail);
  if (service >= 0) {
    const arrivals = visitRates(routes, rates, service);
    const throughput = sumOf(arrivals.flat(), Number);
    if (throughput === 0) return undefined;
    const values = {
      mean: sumOf(arrivals, (row, from) => sumOf(row, (rate, at) => rate * lengths[from][at])) / throughput,
      throughput,
      cpuQueue: sumOf(used, (pool, at) => (pool.service === service ? queues[at] : 0)),
      cpuUtilization: utilizationOf(pools.filter((pool) => pool.service === service)),
    };
    return formula(name, values, tail && ((seconds) => tail(seconds + routes.roundTrip)));
  }
  const throughput = sumOf(rates, Number);
  const mean = sumOf(rates, (rate, at) => rate * latencies[at]) / throughput;
  return formula(
    name,
    { mean, throughput, cpuQueue: sumOf(queues, Number), cpuUtilization: utilizationOf(pools) },
    tail,
  );
}

function closedTheory(options: ServicesOptions, routes: Routes, part?: ScopeName): Theory | undefined {
  const [{ users = 0, think }] = options.clients;
  // At one request a second, the cores that are busy are the seconds that a request needs.
  const used = poolsOf(options, routes, [1]).filter((pool) => busyCores(pool) > 0);
  if (!used.every(hasProductForm)) return undefined;
  const thinking = think ? meanOf(think) / 1e9 : 0;
  const secondsIn = (pools: Pool[]): number => sumOf(pools, (pool) => pool.count * busyCores(pool));
  const limited = used.filter(({ cores }) => cores < Infinity);
  const delay =
    thinking +
    routes.roundTrip +
    sumOf(routes.visits, (visit, at) => routes.clients[0].counts[at] * visit.delay) +
    secondsIn(used.filter(({ cores }) => cores === Infinity));
  const throughput = closedThroughput(
    users,
    delay,
    limited.map((pool) => ({ ...pool, seconds: busyCores(pool) })),
  );
  if (throughput === undefined || !Number.isFinite(throughput)) return undefined;

  const name = 'Closed network';
  const pools = poolsOf(options, routes, [throughput]);
  const service = indexOf(options.services, 'service', part);
  if (service >= 0) {
    const cpuUtilization = utilizationOf(pools.filter((pool) => pool.service === service));
    return formula(name, { throughput: sumOf(visitRates(routes, [throughput], service)[0], Number), cpuUtilization });
  }
  const cpuQueue = Math.max(0, users - throughput * (delay + secondsIn(limited)));
  const usage = part ? {} : { cpuQueue, cpuUtilization: utilizationOf(pools) };
  return formula(name, { mean: users / throughput - thinking, throughput, ...usage });
}

/** Of the whole system, or of one client or service. */
export function servicesTheory(options: ServicesOptions, part?: ScopeName): Theory | undefined {
  const { clients, services } = options;
  const routes = routesOf(options);
  const hasPart = !part || Math.max(indexOf(clients, 'client', part), indexOf(services, 'service', part)) >= 0;
  if (!routes || !hasPart) return undefined;
  if (clients.every(({ users }) => users === undefined)) return openTheory(options, routes, part);
  return clients.length === 1 ? closedTheory(options, routes, part) : undefined;
}
