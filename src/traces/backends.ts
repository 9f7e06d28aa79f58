// Groups the servers of a proxy's log into services: by name where the log has names, and otherwise by the paths that
// they serve.
import { greatest, group as groupBy, sum } from 'd3-array';
import { TRACE_LIMITS } from '../engine/trace-options';
import { TraceError } from './error';
import type { SafeNames } from './names';
import { type LoggedServer, spelled } from './rows/servers';
import { isPlainWord } from './words';

/** The service of a log that has only one. */
const LOG_SERVICE = 'app';

export function clientOf(service: string, { all }: Backends): string {
  return all.length === 1 ? 'requests' : `${service} requests`;
}

export interface Backend {
  name: string;
  /** The numbers of its servers. Entries that stand for the proxy itself come last. */
  servers: number[];
  /** How many of `servers` are real servers, and not the proxy. */
  named: number;
}

export interface Backends {
  /** The busiest first. */
  all: Backend[];
  areToldByPaths: boolean;
}

/** Connected components: servers that share a key are in one set. The sets are in the order of their first members. */
function linked(servers: LoggedServer[], keysOf: (server: LoggedServer) => string[]): LoggedServer[][] {
  const byKey = groupBy(
    servers.flatMap((server) => keysOf(server).map((key) => ({ key, server }))),
    ({ key }) => key,
  );
  const left = new Set(servers);
  return servers.flatMap((first) => {
    const set = left.delete(first) ? [first] : [];
    for (const member of set) {
      for (const key of keysOf(member)) {
        for (const { server } of byKey.get(key) ?? []) if (left.delete(server)) set.push(server);
        byKey.delete(key);
      }
    }
    return set.length > 0 ? [set] : [];
  });
}

/** A server with fewer sampled paths than this may lack another's route by chance, so it is not judged. */
const FEWEST_PATHS = 20;
/**
 * Two servers are replicas if one route makes up at least this share of the requests of each. A shared health check
 * stays below it.
 */
const SHARED_ROUTE = 0.1;
const DEEPEST_ROUTE = 3;

function routesOf({ paths }: LoggedServer, depth: number): Map<string, number> {
  const routeOf = (path: string): string =>
    path
      .split('/', depth + 1)
      .map((part) => (isPlainWord(part) && !/\d\d/.test(part) ? part : '*'))
      .join('/');
  return new Map([...groupBy(paths, routeOf)].map(([route, own]) => [route, own.length / paths.length]));
}

function overlapOf(one: Map<string, number>, other: Map<string, number>): number {
  return sum(one, ([route, share]) => Math.min(share, other.get(route) ?? 0));
}

/** Groups servers by the shortest path prefix that separates any of them. */
function byPaths(servers: LoggedServer[]): LoggedServer[][] {
  const judged = servers.filter(({ paths, isProxy }) => !isProxy && paths.length >= FEWEST_PATHS);
  for (let depth = 1; depth <= DEEPEST_ROUTE && judged.length > 1; depth++) {
    const routes = new Map(servers.map((server) => [server, routesOf(server, depth)]));
    const routesIn = (server: LoggedServer): Map<string, number> => routes.get(server) as Map<string, number>;
    const mainOf = (server: LoggedServer): string[] =>
      [...routesIn(server)].flatMap(([route, share]) => (share >= SHARED_ROUTE ? route : []));
    // If no route is common, this level of the path holds ids, which a hash may have spread over replicas. Deeper
    // levels will not help.
    if (judged.some((server) => mainOf(server).length === 0)) break;
    const sets = linked(judged, mainOf);
    const likeness = (server: LoggedServer, set: LoggedServer[]): number =>
      overlapOf(routesIn(server), routesIn(set[0]));
    const isApart = sets.every(([first], at) =>
      sets.slice(0, at).every((set) => likeness(first, set) < 2 * SHARED_ROUTE),
    );
    if (sets.length === 1 || sets.length > TRACE_LIMITS.backends || !isApart) continue;
    for (const server of servers.filter((each) => !judged.includes(each)))
      greatest(sets, (set) => likeness(server, set))?.push(server);
    return sets;
  }
  return [servers];
}

function byNames(servers: LoggedServer[]): LoggedServer[][] {
  const sets = linked(servers, ({ services }) => (services.length > 0 ? services.map(spelled) : ['']));
  const [served, unserved] = [true, false].map((is) =>
    sets.filter((set) => set.some(({ isProxy }) => !isProxy) === is),
  );
  served[0].push(...unserved.flat());
  return served;
}

export function backendsOf(servers: LoggedServer[], names: SafeNames): Backends {
  const busy = servers.filter(({ requests }) => requests > 0).sort((a, b) => b.requests - a.requests);
  const areNamed = busy.some(({ services, isProxy }) => !isProxy && services.length > 0);
  const requestsOf = (set: LoggedServer[]): number => sum(set, ({ requests }) => requests);
  const sets = (areNamed ? byNames(busy) : byPaths(busy)).sort((a, b) => requestsOf(b) - requestsOf(a));
  if (sets.length > TRACE_LIMITS.backends) {
    const fix = 'keep fewer with `filter`, or take them as one with `service: { column: none }`';
    throw new TraceError(
      ['service'],
      `the file names more than the limit of ${TRACE_LIMITS.backends} services; ${fix}`,
    );
  }
  const numbers = new Map(servers.map((server, number) => [server, number]));
  const nameOf = (
    set: LoggedServer[],
    { services: [service], name } = set.find(({ isProxy }) => !isProxy) ?? set[0],
  ): string =>
    // `web-1` would be a replica of `web`.
    service !== undefined
      ? names.peer(service.replace(/-(?=\d+$)/, '_'), 'backend')
      : names.machine(name, 'backend', true);
  return {
    all: sets.map((set) => ({
      name: sets.length === 1 ? LOG_SERVICE : nameOf(set),
      servers: set
        .toSorted((a, b) => Number(a.isProxy) - Number(b.isProxy) || (numbers.get(a) ?? 0) - (numbers.get(b) ?? 0))
        .map((server) => numbers.get(server) ?? 0),
      named: set.filter(({ isProxy }) => !isProxy).length,
    })),
    areToldByPaths: !areNamed && sets.length > 1,
  };
}
