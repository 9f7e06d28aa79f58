// A call graph in words and as a diagram.
import { greatest } from 'd3-array';
import type { Bottleneck, CallGraph, GraphQueue } from '../../engine/call-graph';
import { counted, largest } from '../format';
import type { Box, Diagram } from './diagram';

type Service = CallGraph['services'][number];
type Host = NonNullable<CallGraph['hosts']>[number];

/** A larger drawing could not be read, and would take seconds to lay out. */
export const MOST_DRAWN = { clients: 20, services: 80, calls: 160, hosts: 12, queues: 20 } as const;

const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat('en', { maximumSignificantDigits: 3, notation: 'compact' });

function rateOf(perSecond: number): string {
  if (!Number.isFinite(perSecond)) return '∞';
  return `${perSecond > 0 && perSecond < 0.01 ? perSecond.toExponential(0) : (perSecond < 1e4 ? threeDigits : compact).format(perSecond)}/s`;
}

/** A share strictly between 0 and 1 never reads as 0% or 100%. */
export function percentOf(share: number): string {
  if (!Number.isFinite(share)) return '∞';
  if (share > 0 && share < 0.005) return '<1%';
  return `${compact.format(share < 1 ? Math.min(99, Math.round(share * 100)) : Math.round(share * 100))}%`;
}

/** What is fullest of a service. Its cores need no word. */
function fullestOf({ load, threadLoad = 0, rateLoad = 0, pools = [], serving }: Service): {
  load: number;
  word?: string;
} {
  const all = [
    { load },
    ...(serving ? [{ load: serving.load, word: serving.isOfMemory ? 'memory' : 'compute' }] : []),
    { load: threadLoad, word: 'threads' },
    { load: rateLoad, word: 'rate limit' },
    ...pools.map((pool) => ({ load: pool.load, word: `pool ${pool.name}` })),
  ];
  return greatest(all, (each) => each.load) ?? { load };
}

/** The kind of thing that a bottleneck names. */
function kindOf({ resource }: Bottleneck): 'service' | 'host' | 'queue' {
  return resource === 'partitions' || resource === 'prefetch' ? 'queue' : resource === 'host' ? 'host' : 'service';
}

function warningFacts(warnings: string[] = []): string[] {
  return warnings.map((warning) => `Warning: ${warning.replaceAll('`', '')}`);
}

/** A CPU limit can make this a fraction. */
function coresOf(cores: number): string {
  return Number.isInteger(cores) ? counted(cores, 'core') : `${Number(cores.toFixed(3))} cores`;
}

function serviceBox(service: Service, isBottleneck: boolean, warnings?: string[]): Box {
  const {
    name,
    replicas,
    maxReplicas = replicas,
    cores,
    host,
    visitsPerSecond,
    load,
    threadLoad,
    rateLoad,
    pools = [],
    serving,
  } = service;
  const isUnlimited = cores === Infinity;
  const { load: fullness, word } = fullestOf(service);
  const size = maxReplicas > replicas ? `${replicas}–${maxReplicas}` : replicas.toLocaleString('en');
  const facts = [
    `${name}: ${size} ${size === '1' ? 'replica' : 'replicas'}${serving && isUnlimited ? ' of a model server' : `, with ${isUnlimited ? 'unlimited cores' : `${coresOf(cores)} in all`}`}`,
    host !== undefined && `It runs on ${host}`,
    `It gets ${rateOf(visitsPerSecond).replace('/s', ' visits/s')}${isUnlimited ? '' : `, which offer ${percentOf(load)} of its CPU`}`,
    serving && `They come to about ${percentOf(serving.load)} of what its batches can do`,
    threadLoad !== undefined && `They hold at least ${percentOf(threadLoad)} of its threads`,
    ...pools.map((pool) => `They hold at least ${percentOf(pool.load)} of its pool ${pool.name}`),
    rateLoad !== undefined && `They come to ${percentOf(rateLoad)} of its rate limit`,
    isBottleneck && 'It is the bottleneck',
    ...warningFacts(warnings),
  ];
  return {
    id: `service:${name}`,
    name,
    detail: `× ${size}${host === undefined ? '' : ` on ${host}`}${word ? ` · ${word}` : ''}`,
    ...((!isUnlimited || word) && { value: percentOf(fullness), share: fullness }),
    ...(isBottleneck && { badge: 'bottleneck' }),
    warnings,
    description: `${facts.filter(Boolean).join('.\n')}.`,
  };
}

function hostBox({ name, count, cores, load }: Host, isBottleneck: boolean): Box {
  const facts = [
    `${name}: ${counted(count, 'machine')} of ${counted(cores, 'core')}`,
    `The replicas on ${count > 1 ? 'the fullest' : 'it'} offer ${percentOf(load)} of its CPU`,
    isBottleneck && 'It is the bottleneck',
  ];
  return {
    id: `host:${name}`,
    name: `Host ${name}`,
    isApart: true,
    detail: `${count.toLocaleString('en')} × ${counted(cores, 'core')}`,
    value: percentOf(load),
    share: load,
    ...(isBottleneck && { badge: 'bottleneck' }),
    description: `${facts.filter(Boolean).join('.\n')}.`,
  };
}

function queueBox(queue: GraphQueue, isBottleneck: boolean, warnings?: string[]): Box {
  const { name, consumer, partitions, prefetch, perSecond, load } = queue;
  const size =
    partitions === undefined
      ? `prefetch ${prefetch === Infinity ? 'unlimited' : prefetch}`
      : counted(partitions, 'partition');
  const facts = [
    `${name}: a queue with ${size}, which ${consumer} consumes`,
    `It gets ${rateOf(perSecond).replace('/s', ' messages/s')}`,
    partitions === undefined
      ? prefetch !== Infinity && `They take at least ${percentOf(load)} of what its consumers can hold at once`
      : `The load on its fullest partition is at least ${percentOf(load)}`,
    isBottleneck && 'It is the bottleneck',
    ...warningFacts(warnings),
  ];
  return {
    id: `queue:${name}`,
    name: `Queue ${name}`,
    detail: size,
    ...(prefetch !== Infinity && { value: percentOf(load), share: load }),
    ...(isBottleneck && { badge: 'bottleneck' }),
    warnings,
    description: `${facts.filter(Boolean).join('.\n')}.`,
  };
}

function clientBox({ name, perSecond, users }: CallGraph['clients'][number]): Box {
  const rate = rateOf(perSecond).replace('/s', ' requests/s');
  return {
    id: `client:${name}`,
    name,
    isSource: true,
    detail: users === undefined ? rateOf(perSecond) : counted(users, 'user'),
    description:
      users === undefined ? `${name}: ${rate}.` : `${name}: ${counted(users, 'user')}, who make up to ${rate}.`,
  };
}

/** The `count` items with the largest amounts, in their original order. */
function top<Item>(items: readonly Item[], count: number, amountOf: (item: Item) => number): Item[] {
  const kept = new Set(items.toSorted((a, b) => amountOf(b) - amountOf(a)).slice(0, count));
  return items.filter((item) => kept.has(item));
}

/** Every arrow, between ids such as `service:web`: the calls, and then the messages into and out of each queue. */
export function linksOf({
  calls,
  queues = [],
}: CallGraph): { from: string; to: string; perSecond: number; isAsync?: boolean }[] {
  return [
    ...calls.map((call) => ({ ...call, from: `${call.from.kind}:${call.from.name}`, to: `service:${call.to}` })),
    ...queues.flatMap(({ name, consumer, publishers, perSecond }) => [
      ...publishers.map((each) => ({
        from: `service:${each.name}`,
        to: `queue:${name}`,
        perSecond: each.perSecond,
        isAsync: true,
      })),
      { from: `queue:${name}`, to: `service:${consumer}`, perSecond, isAsync: true },
    ]),
  ];
}

type Warnings = ReadonlyMap<string, string[]>;

/** The warnings are the messages about each service and each queue, by its name. */
export function callDiagram(graph: CallGraph, warnings: Warnings = new Map(), ofQueues: Warnings = new Map()): Diagram {
  const fullest = graph.bottleneck && `${kindOf(graph.bottleneck)}:${graph.bottleneck.service}`;
  const isBottleneck = ({ name }: Service): boolean => fullest === `service:${name}`;
  const isFullestHost = ({ name }: Host): boolean => fullest === `host:${name}`;
  const isFullestQueue = ({ name }: GraphQueue): boolean => fullest === `queue:${name}`;
  const queues = top(graph.queues ?? [], MOST_DRAWN.queues, (each) => (isFullestQueue(each) ? Infinity : each.load));
  const hosts = top(graph.hosts ?? [], MOST_DRAWN.hosts, (each) => (isFullestHost(each) ? Infinity : each.load));
  const clients = top(graph.clients, MOST_DRAWN.clients, ({ perSecond }) => perSecond);
  const services = top(graph.services, MOST_DRAWN.services, (each) =>
    isBottleneck(each) ? Infinity : fullestOf(each).load,
  );
  const boxes = [
    ...clients.map(clientBox),
    ...services.map((service) => serviceBox(service, isBottleneck(service), warnings.get(service.name))),
    ...queues.map((queue) => queueBox(queue, isFullestQueue(queue), ofQueues.get(queue.name))),
    ...hosts.map((host) => hostBox(host, isFullestHost(host))),
  ];
  const ids = new Set(boxes.map(({ id }) => id));
  const links = linksOf(graph);
  const between = links.filter(({ from, to }) => ids.has(from) && ids.has(to));
  const calls = top(between, MOST_DRAWN.calls, ({ perSecond }) => perSecond);
  const most = largest(calls.map(({ perSecond }) => (Number.isFinite(perSecond) ? perSecond : 0))) || 1;
  const leftOut = Object.entries({
    client: graph.clients.length - clients.length,
    service: graph.services.length - services.length,
    host: (graph.hosts?.length ?? 0) - hosts.length,
    queue: (graph.queues?.length ?? 0) - queues.length,
    arrow: links.length - calls.length,
  }).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return {
    boxes,
    arrows: calls.map(({ from, to, perSecond, isAsync }) => ({
      from,
      to,
      label: rateOf(perSecond),
      weight: Math.min(1, Math.sqrt(perSecond / most)),
      isDashed: isAsync,
    })),
    notes: [
      'Rates and loads come from the means, without retries or hedges.',
      ...(calls.some(({ isAsync }) => isAsync)
        ? [`A dashed ${queues.length > 0 ? 'arrow' : 'call'} is not awaited.`]
        : []),
      ...(hosts.some(({ count }) => count > 1) ? ["A host's load is that of its fullest machine."] : []),
      ...(leftOut.length > 0 ? [`The least busy are left out: ${new Intl.ListFormat('en').format(leftOut)}.`] : []),
    ],
  };
}

/** A sentence for each model server, with code in backticks. */
export function saturationInWords({ services }: CallGraph): string[] {
  return services.slice(0, MOST_DRAWN.services).flatMap(({ name, serving }) => {
    if (!serving) return [];
    const { outputPerSecond, promptPerSecond, batch, isOfMemory, isAtBest } = serving;
    const [output, prompt, requests] = [outputPerSecond, promptPerSecond, Math.max(1, Math.round(batch))].map((each) =>
      threeDigits.format(each),
    );
    return (
      `A replica of \`${name.replaceAll('`', "'")}\` saturates at about ${output} output and ${prompt} prompt tokens a second` +
      `${isAtBest ? ', if prefixes are found cached as often as they can be' : ''}. ` +
      `${isOfMemory ? 'Memory' : 'Compute'} ends first, and the batch is then ${requests}.`
    );
  });
}

/** A sentence about the bottleneck, with code in backticks. */
export function bottleneckInWords({ bottleneck, services, queues = [] }: CallGraph): string | undefined {
  if (!bottleneck) return undefined;
  const { service, resource, pool = '', traffic, perSecond } = bottleneck;
  const scaling = { service, queue: queues.find(({ name }) => name === service)?.consumer, host: undefined }[
    kindOf(bottleneck)
  ];
  const { replicas = 0, maxReplicas = 0 } = services.find(({ name }) => name === scaling) ?? {};
  const rate = rateOf(perSecond).replace('/s', ' requests/s');
  const scaled = maxReplicas > replicas ? `, with all ${maxReplicas} replicas` : '';
  const point = traffic === undefined ? rate : `\`traffic: ${Number(traffic.toPrecision(3))}\`, which is ${rate}`;
  const [name, poolName] = [service, pool].map((each) => `\`${each.replaceAll('`', "'")}\``);
  const what = {
    cores: `${name} runs out of cores`,
    threads: `${name} runs out of threads`,
    limit: `${name} reaches its CPU limit`,
    pool: `${name} runs out of its pool ${poolName}`,
    rate: `${name} reaches its rate limit`,
    partitions: `A partition of the queue ${name} falls behind`,
    prefetch: `The consumers of the queue ${name} fall behind`,
    host: `The host ${name} runs out of cores`,
    compute: `${name} runs out of compute`,
    memory: `${name} runs out of memory`,
  }[resource];
  return `${what} at ${point}${scaled}.`;
}
