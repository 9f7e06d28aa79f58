// What is valid, but goes wrong in well-known ways.
import { type Finding, warning } from '../../../findings';
import { quoted } from '../../../options';
import { formatQuantity } from '../../../quantities/units';
import { contentionMistakes } from './contention-mistakes';
import { DEFAULT_PERIOD_NS } from './cpu-options';
import type { Demand } from './demand';
import { Flows } from './flows';
import { percent } from './forms';
import { hostOf, initialReplicas, mostReplicas, replicaGroupsOf } from './replicas';
import type { CallSite, Topology } from './topology';
import { callBackTo, deadlockRisks, type InnerSite, innerSites } from './loops';

const time = (ns: number): string => formatQuantity('time', ns, 3);

export function classicMistakes(topology: Topology, demand: Demand): Finding[] {
  const awaitedBy = topology.endpoints.map((): InnerSite[] => []);
  for (const site of innerSites(topology)) if (site.isAwaited) awaitedBy[site.from.index].push(site);
  return [
    ...overloads(topology, demand),
    ...overloadedHosts(topology, demand),
    ...contentionMistakes(topology, demand),
    ...drainedLimits(topology, demand),
    ...multipliedRetries(topology, awaitedBy),
    ...amplifiedLoops(topology),
    ...invertedTimeouts(topology, awaitedBy),
    ...zoneLosses(topology, demand),
    ...deadlocks(topology),
  ];
}

function overloads({ options, steps }: Topology, { open }: Demand): Finding[] {
  const isGuess = options.clients.some(({ key }) => key?.column !== undefined) && steps.some(({ step }) => step.cache);
  const proviso = isGuess ? " if the trace's keys always miss the caches" : '';
  return options.services.flatMap((service, index) => {
    const growth = mostReplicas(service) / initialReplicas(service);
    const [load, threadLoad] = [open.loads[index] / growth, open.threadLoads[index] / growth];
    const sheds = (service.concurrencyLimit ?? service.maxWait ?? service.queueTimeout) !== undefined;
    const effect = sheds ? 'visits will be rejected' : 'its queue will not settle';
    const name = quoted(service.name);
    if (load >= 1) {
      const message = `the offered CPU load of ${name} is ${percent(load)}${growth > 1 ? " at the autoscaler's `max`" : ''}${proviso}, so ${effect}; lower it or add replicas`;
      return warning(['services', index, 'name'], message);
    }
    const serving = open.batchLoads[index];
    if (serving && serving.load >= growth) {
      const message = `${name} gets about ${percent(serving.load / growth)} of the requests that its ${serving.isOfMemory ? 'memory' : 'compute'} allows${growth > 1 ? " at the autoscaler's `max`" : ''}, so ${effect}; lower the load or add replicas`;
      return warning(['services', index, 'name'], message);
    }
    const message = `${name} needs ${percent(threadLoad)} of its \`threads\` even if nothing queues${proviso && `, and${proviso}`}, so ${effect}; raise them`;
    return threadLoad >= 1 ? warning(['services', index, 'threads'], message) : [];
  });
}

function overloadedHosts({ options: { hosts = [] } }: Topology, { open }: Demand): Finding[] {
  return hosts.flatMap(({ name }, index) => {
    const load = Math.max(...open.hostLoads[index]);
    const message = `the offered CPU load on a machine of ${quoted(name)} is ${percent(load)}, so its replicas will not keep up; lower it or add machines`;
    return load >= 1 ? warning(['hosts', index, 'name'], message) : [];
  });
}

/** With this many times its limit in steps that can run at once, a replica can empty its pool within a quarter of a period. */
const DRAINING_RATIO = 4;
/** Below this load, the work that comes in one period seldom empties the pool. */
const DRAINING_LOAD = 0.3;

function drainedLimits({ options }: Topology, { all }: Demand): Finding[] {
  return options.services.flatMap((service, index) => {
    const { limit = Infinity, period = DEFAULT_PERIOD_NS } = service.cpu ?? {};
    const [{ cores }] = replicaGroupsOf(service, options);
    const atOnce = Math.min(cores, service.threads, hostOf(service, options)?.cores ?? Infinity);
    if (!(atOnce >= DRAINING_RATIO * limit) || all.loads[index] < DRAINING_LOAD || all.loads[index] >= 1) return [];
    const drain =
      atOnce === Infinity
        ? 'any number of steps can run at once, and use up this limit early in'
        : `${atOnce} steps at once use up this limit in ${time((period * limit) / atOnce)} of`;
    const message = `${drain} each ${time(period)}, and then all of them stall; expect throttling in bursts, and try a higher \`limit\`, a \`burst\` or fewer \`cores\``;
    return limit < Infinity ? warning(['services', index, 'cpu', 'limit'], message) : [];
  });
}

/** Warns of the chain of calls whose retries without a budget multiply the most. */
function multipliedRetries(topology: Topology, awaitedBy: InnerSite[][]): Finding[] {
  const attemptsAt = ({ options }: CallSite): number => (options.budget ? 1 : (options.retry?.attempts ?? 1));
  const factorOf = (chain: CallSite[]): number => chain.reduce((product, site) => product * attemptsAt(site), 1);
  const worstAmong = (sites: CallSite[]): CallSite[] =>
    sites.map(chainFrom).reduce((worst, chain) => (factorOf(chain) > factorOf(worst) ? chain : worst), []);
  const below = new Map<number, CallSite[]>();
  function chainFrom(site: CallSite): CallSite[] {
    const { index } = site.to;
    // The empty chain stands in while the endpoint is being explored, which cuts loops.
    if (!below.has(index)) below.set(index, []).set(index, worstAmong(awaitedBy[index]));
    const rest = below.get(index) ?? [];
    return attemptsAt(site) > 1 ? [site, ...rest] : rest;
  }
  const chain = topology.sites
    .map(chainFrom)
    .filter(({ length }) => length > 1)
    .reduce((worst, each) => (factorOf(each) > factorOf(worst) ? each : worst), []);
  const last = chain.at(-1);
  if (!last) return [];
  const message =
    `retries at ${chain.length} tiers multiply: one request can make ${chain.slice(0, 12).map(attemptsAt).join(' × ')}${chain.length > 12 ? ' × …' : ''} = ` +
    `${factorOf(chain).toLocaleString('en')} attempts on ${quoted(last.to.name)}; retry at one tier, or add a \`budget\``;
  return [warning(topology.pathOf(last, 'retry'), message)];
}

/** Warns of a loop that dies out only while few of its calls are retried or hedged. */
function amplifiedLoops(topology: Topology): Finding[] {
  const attemptsAt = ({ options: { budget, retry, hedge } }: CallSite): number =>
    budget ? 1 : (retry?.attempts ?? 1) + (hedge?.copies ?? 0);
  if (innerSites(topology).every((site) => attemptsAt(site) === 1)) return [];
  const { endless } = new Flows(topology, () => 1, attemptsAt);
  const site = endless && callBackTo(topology, endless);
  if (!site) return [];
  const message =
    `retries or hedges can make this loop endless: when all are used, each visit to ${quoted(endless.name)} leads to at least one more; ` +
    'lower the `chance`, or add a `budget`';
  return [warning([...site.path, site.queue ? 'publish' : 'call'], message)];
}

function invertedTimeouts(topology: Topology, awaitedBy: InnerSite[][]): Finding[] {
  const limitOf = ({ options }: CallSite): number =>
    Math.min(options.timeout ?? Infinity, options.deadline ?? Infinity);
  const keyOf = (site: CallSite): 'timeout' | 'deadline' =>
    site.options.timeout === limitOf(site) ? 'timeout' : 'deadline';
  const limited = topology.sites.filter((site) => limitOf(site) < Infinity).sort((a, b) => limitOf(a) - limitOf(b));
  // Each endpoint is claimed by the tightest limit above it.
  const outerOf = new Map<number, CallSite>();
  for (const outer of limited) {
    for (const stack = [outer.to.index]; stack.length > 0;) {
      const index = stack.pop() as number;
      if (outerOf.has(index)) continue;
      outerOf.set(index, outer);
      for (const { to } of awaitedBy[index]) stack.push(to.index);
    }
  }
  const findings = awaitedBy.flat().flatMap((site) => {
    const outer = outerOf.get(site.from.index);
    if (!outer || limitOf(site) === Infinity || limitOf(site) <= limitOf(outer)) return [];
    const message =
      `this \`${keyOf(site)}\` of ${time(limitOf(site))} is longer than the \`${keyOf(outer)}\` of ${time(limitOf(outer))} ` +
      `on the call to ${quoted(outer.to.name)} above it, whose caller will have given up; shorten it`;
    return warning(topology.pathOf(site, keyOf(site)), message);
  });
  return [...new Map(findings.map((finding) => [finding.path.join(), finding])).values()];
}

function zoneLosses({ options }: Topology, { open, all }: Demand): Finding[] {
  const { zones = [], services } = options;
  if (zones.length < 2) return [];
  return services.flatMap((service, index) => {
    const groups = replicaGroupsOf(service, options).flatMap((group) =>
      Array<number>(group.count).fill((group.capacity - (service.cpu?.idle ?? 0)) * group.speed),
    );
    const capacities = Array.from({ length: mostReplicas(service) }, (_, number) => groups[number] ?? groups[0]);
    const totalOf = (each: number[]): number => each.reduce((total, capacity) => total + capacity, 0);
    const left = zones.map((_, zone) => totalOf(capacities.filter((_, number) => number % zones.length !== zone)));
    const least = Math.min(...left);
    const [name, zone, path] = [
      quoted(service.name),
      quoted(zones[left.indexOf(least)]),
      ['services', index, 'replicas'],
    ];
    const offered = open.loads[index] === 0 ? 0 : open.loads[index] * totalOf(groups);
    if (all.loads[index] > 0 && least === 0)
      return warning(path, `the loss of zone ${zone} would leave ${name} without a replica; add one`);
    if (offered < least || least === 0 || offered >= totalOf(capacities)) return [];
    return warning(
      path,
      `the loss of zone ${zone} would load the rest of ${name} to ${percent(offered / least)}; add replicas`,
    );
  });
}

function deadlocks(topology: Topology): Finding[] {
  const firstOfEach = new Map(
    deadlockRisks(topology)
      .toReversed()
      .map((site) => [site.from.service, site]),
  );
  return [...firstOfEach].map(([service, { path }]) => {
    const { name, pools } = topology.options.services[service];
    const message =
      `this call can lead back to ${quoted(name)} while it holds one of a limited number of ` +
      `${pools ? 'threads, connections or pools' : 'threads or connections'}, so they may deadlock; give it a \`timeout\``;
    return warning([...path, 'call'], message);
  });
}
