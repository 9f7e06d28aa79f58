// Which parts of a scenario can lead to which.
import type { CallSite, Endpoint, Topology } from './topology';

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

/** The calls with no limit of time that hold a limited thread or connection, and can lead back to their own service. */
export function deadlockRisks(topology: Topology): InnerSite[] {
  const { services } = topology.options;
  const waiting = innerSites(topology).filter(({ options }) => (options.timeout ?? options.deadline) === undefined);
  const next = successors(
    services.length,
    waiting.filter(({ written }) => written.await !== false),
    ({ service }) => service,
  );
  const reached = new Map<number, Set<number>>();
  return waiting.filter(({ from, to, written, options }) => {
    const holdsThread = services[from.service].threads < Infinity && written.await !== false;
    if (!holdsThread && options.connections === Infinity) return false;
    if (!reached.has(to.service)) reached.set(to.service, reachedFrom(to.service, next));
    return reached.get(to.service)?.has(from.service);
  });
}
