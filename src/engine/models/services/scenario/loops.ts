// Which parts of a scenario can lead to which.
import { group } from 'd3-array';
import type { CallSite, Endpoint, PlacedStep, Topology } from './topology';

/** A call from a step, not from a client. */
export type InnerSite = CallSite & { from: Endpoint };

export function innerSites({ sites }: Topology): InnerSite[] {
  return sites.filter((site): site is InnerSite => typeof site.from !== 'number');
}

/** For each number, those that its sites lead to. */
function successors(count: number, sites: InnerSite[], numberOf: (endpoint: Endpoint) => number): Set<number>[] {
  const next = Array.from({ length: count }, () => new Set<number>());
  for (const { from, to } of sites) next[numberOf(from)].add(numberOf(to));
  return next;
}

function reachedFrom(first: number, next: Set<number>[]): Set<number> {
  const reached = new Set([first]);
  for (const each of reached) for (const other of next[each]) reached.add(other);
  return reached;
}

/** For each endpoint, the numbers of the clients whose requests can get there. */
export function clientsByEndpoint(topology: Topology): number[][] {
  const next = successors(topology.endpoints.length, innerSites(topology), ({ index }) => index);
  const clients = topology.endpoints.map((): number[] => []);
  for (const { from, to } of topology.sites) {
    if (typeof from === 'number') for (const endpoint of reachedFrom(to.index, next)) clients[endpoint].push(from);
  }
  return clients;
}

/** The endpoints whose visits can generate tokens, or wait for a call that does. */
export function awaitingGeneration(topology: Topology): Set<Endpoint> {
  const callers = group(
    innerSites(topology).filter(({ isAwaited }) => isAwaited),
    ({ to }) => to,
  );
  const reached = new Set(topology.steps.flatMap(({ step, endpoint }) => (step.generate ? endpoint : [])));
  for (const endpoint of reached) for (const { from } of callers.get(endpoint) ?? []) reached.add(from);
  return reached;
}

/** The last of an endpoint's calls that can lead back to it. */
export function callBackTo(topology: Topology, endpoint: Endpoint): InnerSite | undefined {
  const sites = innerSites(topology);
  const reversed = sites.map((site) => ({ ...site, from: site.to, to: site.from }));
  const leadingThere = reachedFrom(
    endpoint.index,
    successors(topology.endpoints.length, reversed, ({ index }) => index),
  );
  return sites.findLast(({ from, to }) => from === endpoint && leadingThere.has(to.index));
}

/** The calls with no limit of time that hold a limited thread, connection or pool, and can lead back to their own service. */
export function deadlockRisks(topology: Topology): InnerSite[] {
  const { services } = topology.options;
  const waiting = innerSites(topology).filter(({ options }) => (options.timeout ?? options.deadline) === undefined);
  const next = successors(
    services.length,
    waiting.filter(({ isAwaited }) => isAwaited),
    ({ service }) => service,
  );
  const reached = new Map<number, Set<number>>();
  const inPools = new Set<object>(topology.steps.flatMap(({ step, holds }) => (holds.length > 0 ? step : [])));
  return waiting.filter(({ from, to, written, options, isAwaited }) => {
    const { threads, queueTimeout } = services[from.service];
    const holdsAny = isAwaited && ((threads < Infinity && queueTimeout === undefined) || inPools.has(written));
    if (!holdsAny && options.connections === Infinity) return false;
    if (!reached.has(to.service)) reached.set(to.service, reachedFrom(to.service, next));
    return reached.get(to.service)?.has(from.service);
  });
}

/** The steps that take a pool while they hold one which other steps, or they themselves, may hold the other way round. */
export function poolOrderRisks({ options, steps }: Topology): PlacedStep[] {
  const nested = steps.filter(({ step, holds }) => step.hold !== undefined && holds.length > 1);
  return [...group(nested, ({ endpoint }) => endpoint.service)].flatMap(([service, own]) => {
    const names = Object.keys(options.services[service].pools ?? {});
    const orderOf = ({ holds }: PlacedStep): number[] => holds.slice(-2).map((name) => names.indexOf(name));
    const next = names.map(() => new Set<number>());
    for (const [outer, inner] of own.map(orderOf)) next[outer].add(inner);
    const reached = names.map((_, pool) => reachedFrom(pool, next));
    return own.filter((placed) => reached[orderOf(placed)[1]].has(orderOf(placed)[0]));
  });
}

export function mayDeadlock(topology: Topology): boolean {
  return deadlockRisks(topology).length + poolOrderRisks(topology).length > 0;
}
