import type { Outline, Tier } from '../model';
import { meanOf } from '../quantities/distribution';
import { formatQuantity } from '../quantities/units';
import { memberCount } from '../recording/population';
import { arrivalsPerSecond, cpuCapacity } from './capacity';
import { isIdeal } from './network';
import { type ClusterOptions, heartbeatIntervalNs, linkOf, type LinkOptions, type NodeOptions } from './options';

export function outlineCluster(options: ClusterOptions): Outline {
  const { duration, timeSlice, workload, dispatcher, balancer } = options;
  const rate = arrivalsPerSecond(options);
  const expectedTasks = (rate * duration) / 1e9;
  const stepsPerTask = [meanOf(workload.io) > 0, !isIdeal(dispatcher.network), balancer.policy.type !== 'none'];
  // Heartbeats and slice boundaries each visit every node.
  const rounds = duration / Math.min(heartbeatIntervalNs(options) ?? Infinity, timeSlice ?? Infinity);
  return {
    tiers: tiersOf(options, rate),
    arrivalsPerSecond: rate,
    offeredLoad: rate === 0 ? 0 : rate / cpuCapacity(options),
    expectedTasks,
    expectedEvents: expectedTasks * (3 + stepsPerTask.filter(Boolean).length) + rounds * memberCount(options.nodes),
  };
}

function tiersOf(options: ClusterOptions, rate: number): Tier[] {
  const { workload, dispatcher, balancer } = options;
  const times = Object.entries({ CPU: meanOf(workload.cpu), IO: meanOf(workload.io) })
    .filter(([, ns]) => ns > 0)
    .map(([stage, ns]) => `${stage} ${ns === Infinity ? 'unbounded' : formatQuantity('time', ns, 3)}`);
  return [
    { title: 'Workload', boxes: [{ name: 'tasks', count: 1, details: times }] },
    {
      title: 'Dispatcher',
      link: formatQuantity('rate', rate, 3),
      boxes: [{ name: dispatcher.policy.type, count: dispatcher.count, details: [] }],
    },
    {
      title: balancer.policy.type === 'none' ? 'Nodes' : `Nodes, balanced by ${balancer.policy.type}`,
      link: describeLink(dispatcher.network).join(', ') || undefined,
      boxes: options.nodes.map((node) => {
        const details = [...describeNode(node), ...describeLink(linkOf(options, node))];
        return { name: node.name, count: node.count, cores: node.cores, details };
      }),
    },
  ];
}

function describeNode({ cores, speed, weight, queueLimit }: NodeOptions): string[] {
  return [
    cores === 1 ? '1 core' : `${cores} cores`,
    ...(speed === 1 ? [] : [`speed ${speed}`]),
    ...(weight === undefined ? [] : [`weight ${weight}`]),
    ...(queueLimit === undefined ? [] : [`queue ≤ ${queueLimit}`]),
  ];
}

function describeLink({ bandwidth, latency }: LinkOptions): string[] {
  return [
    ...(bandwidth ? [formatQuantity('bandwidth', bandwidth, 3)] : []),
    ...(latency ? [`${formatQuantity('time', latency, 3)} link`] : []),
  ];
}
