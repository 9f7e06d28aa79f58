// What the runs took for granted, for a reader who has not seen the scenario.
import { extent, group as groupBy, mean, sum } from 'd3-array';
import type { Outline } from '../../engine/model';
import { checkStored } from '../../scenario/point';
import { PARSED_TRACES } from '../../scenario/trace-sections';
import { unique } from '../collections';
import { joinNotes, listed } from '../figures/notes';
import { fittedLoadOf } from '../fitted-load';
import { counted, roughly } from '../format';
import { type Group, isMeasured } from '../groups';
import { capitalized, STEP_COSTS } from '../labels';
import { nounOf } from '../nouns';
import type { Fact } from './blocks';

type Outlined = Group & { outline: Outline };

/** Points that differ in more ways than this are told as a range. */
const TOLD_APART = 3;
const MODEL_REPLICA = 'model replica';

function span(values: readonly number[], format: (value: number) => string = roughly): string {
  return unique((extent(values) as number[]).map(format)).join(' to ');
}

function countSpan(values: readonly number[], noun: string): string {
  return `${span(values, (value) => value.toLocaleString('en'))} ${noun}${values.every((value) => value === 1) ? '' : 's'}`;
}

/** `describe` tells of any number of points at once. Where they differ in few ways, each way is told with its names. */
function across<Point extends Group>(points: readonly Point[], describe: (alike: readonly Point[]) => string): string {
  const ways = [...groupBy(points, (point) => describe([point]))];
  if (ways.length === 1 || ways.length > TOLD_APART) return `${capitalized(describe(points))}.`;
  return ways.map(([text, alike]) => `${listed(alike)}: ${text}.`).join(' ');
}

function hasParameter({ parameters }: Group, pattern: RegExp): boolean {
  return Object.keys(parameters).some((path) => pattern.test(path));
}

function trafficOf(points: readonly Outlined[]): string {
  const rate = `${span(points.map(({ outline }) => outline.arrivalsPerSecond))} ${nounOf(points)}s a second`;
  const users = points.map(({ outline }) => sum(outline.graph?.clients ?? [], (client) => client.users));
  const lead = users.some(Boolean) ? `about ${rate}, with ${countSpan(users, 'user')} waiting for replies` : rate;
  if (points.some(({ point }) => PARSED_TRACES in point.settings)) return `${lead} on average, from a recording`;
  return points.some((point) => hasParameter(point, /(^|\.)profile\./))
    ? `${lead}, which a profile changes during the run`
    : lead;
}

function sizesOf(points: readonly Outlined[]): string {
  const parts = points.flatMap(({ outline: { graph, tiers } }) => [
    ...(graph?.services ?? []).map(({ name, replicas, maxReplicas, cores, serving }) => ({
      name,
      noun: serving ? MODEL_REPLICA : 'replica',
      count: replicas,
      most: maxReplicas,
      cores: cores / replicas,
    })),
    ...(graph?.hosts ?? []).map((host) => ({ ...host, noun: 'host', most: undefined })),
    ...tiers.flatMap(({ boxes }) =>
      boxes.flatMap(({ name, count, cores }) => (cores ? [{ name, noun: 'node', count, cores, most: undefined }] : [])),
    ),
  ]);
  const texts = [...groupBy(parts, ({ name, noun }) => `${noun} ${name}`).values()].map((alike) => {
    const [{ name, noun }] = alike;
    const counts = countSpan(
      alike.map(({ count }) => count),
      noun,
    );
    const cores = alike.map((part) => part.cores);
    const most = alike.flatMap((part) => part.most ?? []);
    const size = cores.every(Number.isFinite)
      ? ` of ${countSpan(cores, 'core')}`
      : noun === MODEL_REPLICA
        ? ''
        : ' with no limit on cores';
    return `${counts}${size}${name === noun ? '' : ` for ${name}`}${most.length > 0 ? `, scaling up to ${span(most)}` : ''}`;
  });
  return texts.join('; ');
}

function queuesOf(points: readonly Outlined[]): string {
  const queues = points.flatMap(({ outline }) => outline.graph?.queues ?? []);
  const texts = [...groupBy(queues, ({ name }) => name)].map(([name, alike]) => {
    const [partitions, prefetches] = (['partitions', 'prefetch'] as const).map((key) =>
      alike.flatMap((queue) => queue[key] ?? []),
    );
    const atOnce = prefetches.every(Number.isFinite) ? countSpan(prefetches, 'message') : 'any number of messages';
    const how =
      partitions.length > 0 ? `in ${countSpan(partitions, 'partition')}` : `with ${atOnce} at a time for each replica`;
    return `${name} goes to ${unique(alike.map(({ consumer }) => consumer)).join(' or ')}, ${how}`;
  });
  return `the queue ${texts.join('; ')}; the broker never fails or fills up`;
}

function serversOf(points: readonly Outlined[]): string {
  const servers = points.flatMap(({ outline, parameters }) =>
    (outline.graph?.services ?? []).flatMap(({ name, serving }) => (serving ? { name, serving, parameters } : [])),
  );
  const texts = [...groupBy(servers, ({ name }) => name)].map(([name, alike]) => {
    const written = (key: string): string[] =>
      unique(alike.flatMap(({ parameters }) => parameters[`services.${name}.batching.${key}`] ?? []).map(String));
    const costs = Object.entries(STEP_COSTS).flatMap(([key, what]) =>
      written(key).some(parseFloat) ? `${written(key).join(' or ')} for each ${what}` : [],
    );
    const [prompt, output] = (['promptPerSecond', 'outputPerSecond'] as const).map((key) =>
      span(alike.map(({ serving }) => serving[key] / serving.requestsPerSecond)),
    );
    const memory = written('cacheTokens').map((tokens) => Number(tokens).toLocaleString('en'));
    return (
      `a request to ${name} has ${prompt} prompt and ${output} output tokens on average; a step takes ` +
      `${[written('step').join(' or '), ...costs].join(', plus ')}; a replica's memory ` +
      (memory.length > 0 ? `holds ${memory.join(' or ')} tokens` : 'is unlimited')
    );
  });
  return texts.join('; ');
}

function faultsIn({ parameters, runs }: Group): string[] {
  const scheduled = Object.keys(parameters).flatMap((path) => {
    if (/^deploys\.[^.]+\.service$/.test(path)) return `a deploy of ${parameters[path]}`;
    if (!/^faults\.\d+$/.test(path)) return [];
    const [at, every, length] = ['at', 'every', 'for'].map((key) => parameters[`${path}.${key}`]);
    const target = ['node', 'service', 'zone', 'host'].map((key) => parameters[`${path}.${key}`]).find(Boolean);
    const isTime = (value: unknown): boolean => /^\d/.test(String(value));
    const when = every === undefined ? `at ${at}` : isTime(every) ? `every ${every}` : 'at random times';
    return `${parameters[path]}${target ? ` of ${target}` : ''} ${when}${isTime(length) ? ` for ${length}` : ''}`;
  });
  const crashes = mean(runs, ({ summary }) => summary.counters.crashes) ?? 0;
  return scheduled.length === 0 && crashes > 0 ? [`random crashes, about ${roughly(crashes)} in a run`] : scheduled;
}

function faultsOf(points: readonly Group[]): string {
  const faults = unique(points.flatMap(faultsIn));
  const shown = faults.slice(0, TOLD_APART).join('; ') || 'no machine crashes, and no slowdown is scheduled';
  const rest = faults.length > TOLD_APART ? `; and ${faults.length - TOLD_APART} more` : '';
  const isSame = unique(points.map((point) => faultsIn(point).join())).length === 1;
  return `${isSame ? '' : 'depending on the point, '}${shown}${rest}`;
}

function methodOf(points: readonly Group[]): string {
  const lengths = (key: string): string[] => unique(points.map(({ parameters }) => String(parameters[key] ?? '')));
  const [durations, warmups] = [
    lengths('duration').filter(Boolean),
    lengths('warmup').filter((text) => parseFloat(text)),
  ];
  const either = (texts: string[]): string =>
    texts.length > TOLD_APART
      ? 'various lengths'
      : texts.map((text) => text.replace(/(?<=\d)(?=\p{L})/u, ' ')).join(' or ');
  const counts = points.map(({ runs }) => runs.length);
  const length = durations.length > 0 ? either(durations) : 'the length of the recording';
  const warmup =
    warmups.length > 0
      ? `, ${lengths('warmup').length > warmups.length ? 'in some cases ' : ''}without counting the first ${either(warmups)}`
      : '';
  return joinNotes(
    'This is a simulation, not a measurement of the real system.',
    `A run simulates ${length}${warmup}.`,
    counts.every((count) => count === 1)
      ? 'Each result is of one run, so nothing shows how much it would vary by chance.'
      : `Each result is the mean of ${countSpan(counts, 'run')} with different random draws.`,
  );
}

/** The remarks that a fit wrote at the top of its scenario, but for the capacity, which edits may have moved. */
function remarksOfFit(text: string): string[] {
  const [, comments = ''] = /^(# Fitted from .*\n(?:#.*\n)*?)# As fitted,/m.exec(text.replaceAll('\r', '')) ?? [];
  return comments
    .replace(/^# ?|`/gm, '')
    .split(/(?<=\.)\n/)
    .map((remark) => remark.replaceAll('\n', ' '))
    .filter((remark) => remark && !remark.startsWith('Capacity is '));
}

function capacityOf(points: readonly Group[]): string {
  const loads = points.flatMap(({ point }) => fittedLoadOf(point.settings) ?? []);
  const [lows, estimates] = (['low', 'estimate'] as const).map((key) => loads.map(({ capacity }) => capacity[key]));
  const highs = loads.map(({ capacity }) => capacity.high ?? Infinity);
  const cause = unique(loads.map(({ bottleneck }) => bottleneck)).join(' or ');
  const range = highs.includes(Infinity)
    ? `at least ${span(lows)} requests a second, with no known upper bound`
    : `about ${span(estimates)} requests a second, and in the range of ${span([...lows, ...highs])} as far as the recording shows`;
  return `${range}; it is set by ${cause}`;
}

/** `texts` are the scenarios of the groups' experiments, as they were written. */
export function assumptionsOf(groups: readonly Group[], texts: readonly string[]): Fact[] {
  const outlined = groups.flatMap((group): Outlined[] => {
    const outline = checkStored(group.point.settings).valid?.outline;
    return outline ? [{ ...group, outline }] : [];
  });
  const [measured, simulated] = [outlined.filter(isMeasured), outlined.filter((group) => !isMeasured(group))];
  const fact = <Point>(label: string, own: Point[], text: (own: Point[]) => string): Fact[] =>
    own.length > 0 ? [{ label, text: text(own) }] : [];
  const recorded = (own: readonly Outlined[]): string =>
    `${counted(
      sum(own, ({ outline }) => outline.expectedTasks),
      'request',
    )} recorded on a real system, at ${span(own.map(({ outline }) => outline.arrivalsPerSecond))} a second`;
  const bounded = simulated.filter(({ point }) => fittedLoadOf(point.settings));
  return [
    ...fact('Method', simulated, methodOf),
    ...fact('Measured', measured, (own) => `${listed(own)}: ${recorded(own)}. Nothing in that is simulated.`),
    ...fact('Traffic', simulated, (own) => across(own, trafficOf)),
    ...fact('Sizes', simulated, (own) => across(own, sizesOf)),
    ...fact(
      'Queues',
      simulated.filter(({ outline }) => outline.graph?.queues?.length),
      (own) => across(own, queuesOf),
    ),
    ...fact(
      'Tokens',
      simulated.filter(({ outline }) => outline.graph?.services.some(({ serving }) => serving)),
      (own) => across(own, serversOf),
    ),
    ...fact('Faults', simulated, (own) => across(own, faultsOf)),
    ...fact(
      'Capacity',
      bounded,
      (own) => (own.length < simulated.length ? `Of ${listed(own)} only. ` : '') + across(own, capacityOf),
    ),
    ...fact('The fit', unique(texts.flatMap(remarksOfFit)), (remarks) => remarks.join(' ')),
  ];
}
