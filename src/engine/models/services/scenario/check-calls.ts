import { error, type Finding, warning } from '../../../findings';
import { quoted } from '../../../options';
import { SERVICES_LIMITS } from '../limits';
import { sumOf } from '../results/tally';
import { POLICIES } from './call-options';
import { checkProxyOptions } from './check-proxy-options';
import { overLimit } from './forms';
import { numberedReplicas } from './replicas';
import type { CallSite, Topology } from './topology';
import { clientsByEndpoint } from './loops';

export function checkCalls(topology: Topology): Finding[] {
  const { clients } = topology.options;
  const clientsAt = clientsByEndpoint(topology);
  const callers = [...clients.map((step, index) => ({ step, path: ['clients', index] })), ...topology.steps];
  const findings = [
    ...callers.flatMap(({ step: { call }, path }) => {
      const problem = call === undefined ? undefined : topology.problemWith(call);
      return problem ? error([...path, 'call'], problem) : [];
    }),
    ...topology.sites.flatMap((site) => [
      ...checkPolicy(topology, site, typeof site.from === 'number' ? [site.from] : clientsAt[site.from.index]),
      ...checkOptions(topology, site),
      ...checkProxyOptions(topology, site),
    ]),
    ...checkState(topology),
  ];
  // What stands in `callers` is met once for each call.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

function checkPolicy(topology: Topology, site: CallSite, clientNumbers: number[]): Finding[] {
  const { policy } = site.options;
  const { check, needs } = POLICIES[policy.type];
  const path = topology.pathOf(site, 'policy');
  const keyless =
    needs?.includes('keys') && clientNumbers.map((number) => topology.options.clients[number]).find(({ key }) => !key);
  if (keyless) {
    return [
      error(
        path,
        `\`${policy.type}\` needs a key, and client ${quoted(keyless.name)} has none; give it \`key: { count: 1000 }\``,
      ),
    ];
  }
  const seesOwnOnly = site.options.view === 'own';
  const { batching } = topology.options.services[site.to.service];
  const ofServers = { hasPrefixes: batching !== undefined, hasMemoryLimit: batching?.cacheTokens !== undefined };
  return (
    check?.(policy, { role: 'dispatcher', heartbeats: 'never', hasRequests: true, ...ofServers, seesOwnOnly }) ?? []
  ).map((finding) => ({
    ...finding,
    path: [...path, ...finding.path],
  }));
}

/** Options that can have no effect. */
function checkOptions(topology: Topology, site: CallSite): Finding[] {
  const { policy, slowStart, locality, budget, retry, hedge, timeout = Infinity, deadline = Infinity } = site.options;
  const findings: Finding[] = [];
  if (locality === 'zone' && !topology.options.zones) {
    findings.push(
      warning(topology.pathOf(site, 'locality'), '`locality: zone` has no effect without zones; add `zones: [a, b]`'),
    );
  }
  if (slowStart !== undefined && !POLICIES[policy.type].readsWeights?.(policy)) {
    const message = `\`slowStart\` changes weights, which \`${policy.type}\` does not read; use a policy such as \`weighted-round-robin\` or \`least-request\``;
    findings.push(error(topology.pathOf(site, 'slowStart'), message));
  }
  if (budget && site.written.budget && !retry && !hedge) {
    findings.push(
      warning(topology.pathOf(site, 'budget'), '`budget` has no effect without `retry` or `hedge`; add one'),
    );
  }
  if (typeof hedge?.after === 'number' && (hedge.after > timeout || hedge.after >= deadline)) {
    const limit = hedge.after > timeout ? 'timeout' : 'deadline';
    findings.push(
      warning(
        [...topology.pathOf(site, 'hedge'), 'after'],
        `the \`${limit}\` comes first, so no hedge is ever sent; shorten \`after\``,
      ),
    );
  }
  return findings;
}

/** Sites with the same ends and the same value of an option share its state. */
function checkState(topology: Topology): Finding[] {
  const pairs = new Map<string, number>();
  const links = new Map<string, number>();
  for (const site of topology.sites) {
    const { from, to, options } = site;
    const { policy, view, locality, breaker, hedge, connections } = options;
    const callers = topology.callersAt(site);
    const replicas = numberedReplicas(topology.options.services[to.service], topology.options);
    const ends = typeof from === 'number' ? `client ${from} ${to.service}` : `${from.service} ${to.service}`;
    const keep = (state: Map<string, number>, what: unknown, size: number): void =>
      void state.set(`${ends} ${JSON.stringify(what)}`, size);
    if (POLICIES[policy.type].keepsPairs) keep(pairs, [policy, view, locality], callers * replicas);
    if (view === 'own') keep(pairs, view, callers * replicas);
    if (breaker) keep(pairs, breaker, callers * replicas);
    keep(links, [policy, view, locality], (callers + replicas) / 16);
    if (connections < Infinity) keep(links, connections, callers);
    if (policy.type === 'prequal') keep(links, [policy, view, locality, 'pools'], 8 * callers);
    if (hedge && typeof hedge.after !== 'number') keep(links, [hedge, to.index], 32 * callers);
  }
  const total = (state: Map<string, number>): number => Math.ceil(sumOf([...state.values()], (size) => size));
  const isTooMuch = total(links) > SERVICES_LIMITS.callerRecords;
  return [
    ...overLimit(
      ['services'],
      total(pairs),
      SERVICES_LIMITS.pairs,
      'pairs of a caller and a replica, for which policies, breakers and `view: own` keep numbers,',
    ),
    ...(isTooMuch
      ? [
          error(
            ['services'],
            'the callers would keep over the limit of 500 MB about the services that they call; use fewer callers or calls',
          ),
        ]
      : []),
  ];
}
