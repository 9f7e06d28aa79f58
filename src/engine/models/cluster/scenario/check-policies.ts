import type { Role } from '../../../balancing/policy';
import { error, type Finding, warning } from '../../../findings';
import { meanOf } from '../../../quantities/distribution';
import { memberCount } from '../../../recording/population';
import { POLICIES } from '../policies/table';
import { type ClusterOptions, heartbeatIntervalNs, linkOf, maxHopsOf } from './options';

/** The most (chooser, node) pairs, for policies that keep state per pair. A pair takes up to 40 bytes. */
export const MAX_PAIRS = 1 << 24;

const ADD_HEARTBEATS = 'needs heartbeats; add `heartbeat: { interval: 1ms }`';

export function checkPolicies(options: ClusterOptions): Finding[] {
  const { stealing, view } = options.balancer;
  const isBlind = stealing === 'informed' && view === 'heartbeat' && heartbeatIntervalNs(options) === undefined;
  return [
    ...checkRole(options, 'dispatcher'),
    ...checkRole(options, 'balancer'),
    ...checkForwarding(options),
    ...(isBlind ? [error(['balancer', 'stealing'], `\`informed\` ${ADD_HEARTBEATS}, or set \`view: live\``)] : []),
  ];
}

/** Forwards of one task, beyond which a run spends nearly all its time on them. */
const STORM_HOPS = 10_000;

/** If no node will keep a task, it is forwarded at least until the next heartbeats change the nodes' decisions. */
function checkForwarding(options: ClusterOptions): Finding[] {
  const { nodes, timeSlice = 0, duration, balancer } = options;
  const hopNs = nodes.reduce((least, node) => {
    const { latency = 0, bandwidth = Infinity, packetOverhead = 0 } = linkOf(options, node);
    const sendingNs = ((meanOf(options.workload.payload) + packetOverhead) * 1e9) / bandwidth;
    return Math.min(least, Math.max(timeSlice, latency + sendingNs));
  }, Infinity);
  // Hops that take no time have a limit of their own.
  const hops = hopNs < 0.5 ? 0 : Math.min(maxHopsOf(options), (heartbeatIntervalNs(options) ?? duration) / hopNs);
  if (hops <= STORM_HOPS || balancer.policy.type === 'none' || memberCount(nodes) === 1) return [];
  const message = `a task that no node keeps may be forwarded ${Math.round(hops).toLocaleString('en')} times or more, a storm that makes the run very slow; set \`maxHops\`, such as \`maxHops: 8\``;
  return [warning(['balancer', 'policy'], message)];
}

function checkRole(options: ClusterOptions, role: Role): Finding[] {
  const { policy, view } = options[role];
  const { check, needs, readsLoads, keepsPairs, maxNodes = Infinity } = POLICIES[policy.type];
  const nodes = memberCount(options.nodes);
  const choosers = role === 'balancer' ? nodes : options.dispatcher.count;
  const problems: string[] = [];
  if (heartbeatIntervalNs(options) === undefined) {
    if (needs?.includes('heartbeats')) problems.push(ADD_HEARTBEATS);
    else if (readsLoads && view === 'heartbeat') problems.push(`${ADD_HEARTBEATS}, or set \`view: live\``);
  }
  if (nodes > maxNodes) {
    problems.push(`supports up to ${maxNodes} nodes, not ${nodes.toLocaleString('en')}; use fewer, or \`cooperative\``);
  }
  if (keepsPairs && choosers * nodes > MAX_PAIRS) {
    const [pairs, limit] = [choosers * nodes, MAX_PAIRS].map((count) => count.toLocaleString('en'));
    problems.push(
      `keeps a record for each ${role} and node, and ${pairs} are over the limit of ${limit}; use fewer, or \`power-of-d\``,
    );
  }
  const own = check?.(policy, { role, heartbeats: heartbeatIntervalNs(options) !== undefined }) ?? [];
  return [
    ...problems.map((problem) => error([role, 'policy'], `\`${policy.type}\` ${problem}`)),
    ...own.map((finding) => ({ ...finding, path: [role, 'policy', ...finding.path] })),
  ];
}
