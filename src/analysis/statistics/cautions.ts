// Reasons not to take a figure at face value.
import { group as groupBy, min, sum } from 'd3-array';
import { notDoneShare, type Metric } from '../../engine/metrics';
import { formatQuantity } from '../../engine/quantities/units';
import type { RunResult } from '../../engine/result';
import type { Goal } from '../../scenario/objective';
import { unique } from '../collections';
import { fittedLoadOf } from '../fitted-load';
import { counted, formatNumber, formatValue, largest, median } from '../format';
import type { Group } from '../groups';
import { metricNamed } from '../metrics';
import { nounOf, worded } from '../nouns';
import type { FinishedRun, StoredSummary } from '../runs';
import { summariesIn } from '../scopes';
import { missedTargets } from '../search/precision';
import { delaysWithoutEnd, isOverCapacity } from './diagnosis';
import { type Diagnosed, growingQueues, leftOutOfLag } from './queue-cautions';
import { beyondBenchmark } from './serving-cautions';

export interface Caution {
  kind:
    | 'corrected'
    | 'collapse'
    | 'forwarding storm'
    | 'overloaded'
    | 'unawaited'
    | 'messages'
    | 'few tasks'
    | 'missing tail'
    | 'warm-up'
    | 'imprecise'
    | 'beyond the fit';
  text: string;
}

/** A percentile needs this many tasks above it in each run. */
const TASKS_IN_TAIL = 20;
/** No policy needs this many forwards to place a task. */
const STORM_FORWARDS = 100;
/** Above this load, queues take long to reach their usual length. */
const NEARLY_FULL = 0.9;
const NOTICED_SHARE = 0.001;
/** Fits have been checked up to this multiple of the highest load that they had seen. */
const CHECKED_REACH = 2;

const UNAWAITED_OVERLOAD =
  'The calls with await: false overload a service. No task waits for them, but their work falls ever further behind.';

type Runs = readonly StoredSummary[];

/** For runs in which only work that no task waits for is overloaded. */
export function unawaitedOverload(runs: readonly Diagnosed[]): string {
  return growingQueues(runs) ?? UNAWAITED_OVERLOAD;
}

function overload(runs: Runs): Caution[] {
  const [{ diagnosis }] = runs;
  const growing = runs.filter((run) => run.diagnosis.isBacklogGrowing).length;
  if (!isOverCapacity(diagnosis) && growing === 0) return [];
  const share = runs.length > 1 ? ` in ${growing} of ${runs.length} runs` : '';
  const load =
    diagnosis.offeredLoad === null ? 'unbounded' : `${formatValue(diagnosis.offeredLoad, 'share')} of capacity`;
  if (runs.every((run) => !delaysWithoutEnd(run.diagnosis)))
    return [{ kind: 'overloaded', text: unawaitedOverload(runs) }];
  const text =
    growing > 0
      ? `The backlog keeps growing${share}, so latency depends on how long the run is.`
      : `The offered load ${diagnosis.isOfCallee ? 'of a service that this waits for ' : ''}is ${load}, so some work must wait without end or fail.`;
  return [{ kind: 'overloaded', text }];
}

function fewTasks(runs: Runs, { quantile, label }: Metric): Caution[] {
  if (quantile === undefined) return [];
  const fewest = min(runs, ({ measuredTasks }) => measuredTasks.completed) ?? Infinity;
  const above = Math.floor(fewest * (1 - quantile) + 1e-6);
  if (above >= TASKS_IN_TAIL) return [];
  const support =
    above === 0
      ? `is the slowest of only ${counted(fewest, 'task')}`
      : `rests on only ${counted(above, 'slower task')}`;
  const finding = fewest === 0 ? 'No measured task completed.' : `The ${label} ${support}.`;
  return [{ kind: 'few tasks', text: `${finding} ${remedyForFewTasks(runs)}` }];
}

/** Where most tasks never complete, a longer run only loses more of them. */
function remedyForFewTasks(runs: Runs): string {
  if (runs[0].diagnosis.isMeasured) return 'A longer recording would settle it.';
  const collapsed = runs.filter((run) => notDoneShare(run) > 0.5);
  if (collapsed.some(({ measuredTasks: { failed, inSystem } }) => failed > inSystem))
    return 'Most tasks failed; the charts of failures and retries show when.';
  if (collapsed.some(({ measuredTasks, diagnosis }) => measuredTasks.failed > 0 || diagnosis.isBacklogGrowing))
    return 'The system does not keep up: lower the load, or add capacity.';
  return 'Lengthen the run.';
}

function missingTail(runs: Runs, { quantile = 0.99, label }: Metric): Caution[] {
  const share = sum(runs, (run) => notDoneShare(run)) / runs.length;
  if (share <= (1 - quantile) / 2) return [];
  const isUnfinished = runs.some(({ measuredTasks }) => measuredTasks.inSystem > measuredTasks.failed);
  const fix = isUnfinished ? ' Set drain: true to count the unfinished ones.' : '';
  const text = `${formatValue(share, 'share')} of tasks failed or did not finish, and the ${label.toLowerCase()} leaves them out.${fix}`;
  return [{ kind: 'missing tail', text }];
}

/** Filling a system in less than this share of the run hardly moves its figures. */
const NEGLIGIBLE_FILL = 0.01;

function hasQueued(runs: Runs): boolean {
  return runs.some(
    ({ cluster, timings }) => timings?.waiting?.max !== 0 || cluster.cpuQueue?.max || cluster.ioQueue?.max,
  );
}

/** The median over the replications that settled. */
export function suggestedWarmup(runs: Runs): number | null {
  const suggestions = runs.flatMap(({ diagnosis }) => diagnosis.suggestedWarmupSeconds ?? []);
  if (suggestions.length <= runs.length / 2) return null;
  const seconds = median(suggestions);
  if (hasQueued(runs)) return seconds;
  // With no queue, a system is full once its slowest task has had time to end. Any longer suggestion is noise.
  const fillSeconds = largest(runs.map(({ latency }) => latency.max));
  const measuredSeconds = runs[0].measuredTasks.completed / runs[0].throughput;
  return fillSeconds < NEGLIGIBLE_FILL * measuredSeconds ? 0 : Math.min(seconds, fillSeconds);
}

function warmup(runs: Runs): Caution[] {
  const seconds = suggestedWarmup(runs);
  if (seconds === null || seconds <= runs[0].diagnosis.warmupSeconds) return [];
  const finding = hasQueued(runs) ? 'The queues take time to settle' : 'The system takes time to fill';
  return [
    {
      kind: 'warm-up',
      text: `${finding}. MSER-5 suggests warmup: ${formatQuantity('time', seconds * 1e9, 2)}.`,
    },
  ];
}

function corrections(runs: Runs): Caution[] {
  return unique(runs.flatMap(({ outdated }) => outdated ?? [])).map((text) => ({ kind: 'corrected', text }));
}

function collapse(runs: Runs): Caution[] {
  const shareOf = ({ length }: unknown[]): string => (runs.length > 1 ? ` in ${length} of ${runs.length} runs` : '');
  const since = runs.flatMap(({ diagnosis }) => diagnosis.collapsedSinceSeconds ?? []);
  // A model may judge recovery itself, and then knows of a system that stays slow without failing.
  const calm = runs.flatMap(({ values }) => (values?.recovery === null ? (values.calm ?? []) : []));
  if (since.length > 0) {
    const remedy = runs.some(({ counters }) => counters.retries > 0)
      ? 'Retry less, or shed load.'
      : 'Shed load, or drop work that has timed out.';
    const text = `A collapse outlasts its cause${shareOf(since)}: the fault or surge is over at ${formatValue(median(since), 's')}, and most tasks still fail at the end. ${remedy}`;
    return [{ kind: 'collapse', text }];
  }
  if (calm.length === 0) return [];
  const text = `The trouble outlasts its cause${shareOf(calm)}: the system has not recovered in the ${formatValue(median(calm), 's')} since the last fault ended.`;
  return [{ kind: 'collapse', text }];
}

function forwardingStorm(runs: Runs): Caution[] {
  const forwards = largest(runs.map(metricNamed('forwarded').of));
  if (forwards <= STORM_FORWARDS) return [];
  const text = `Tasks circle between nodes, with ${formatNumber(forwards)} forwards each. Bound them with balancer.maxHops.`;
  return [{ kind: 'forwarding storm', text }];
}

export function unawaited(runs: readonly RunResult['summary'][]): Caution[] {
  const share = sum(runs, (run) => metricNamed('unawaitedFailed').of(run)) / runs.length;
  const text = `${formatValue(share, 'share')} of the calls with await: false failed. No task fails for that, but their work is lost.`;
  return share >= NOTICED_SHARE ? [{ kind: 'unawaited', text }] : [];
}

/** For the replications of one point. A replication that is shown alone has no interval, and gets no caution. */
function precisionCautions(runs: readonly FinishedRun[]): Caution[] {
  const { precision } = runs[0].point;
  if (!precision || runs.length < 2) return [];
  const remedy = runs.length < precision.maxReplications ? '' : ' Raise maxReplications, or lengthen the run.';
  return missedTargets(
    precision,
    runs.map(({ summary }) => summary),
  ).map(({ metric, share, width }) => {
    const [name, wanted] = [metricNamed(metric).label.toLowerCase(), `±${formatValue(share, 'share')}`];
    const text =
      width === null
        ? `The ${name} has no interval, so it cannot be known to ${wanted}.`
        : `After ${runs.length} replications the ${name} is known to ±${formatValue(width, 'share')}, not ${wanted}.${remedy}`;
    return { kind: 'imprecise', text };
  });
}

export function beyondFit({ point }: Pick<Group, 'point'>): Caution[] {
  const { load = 0, recordedLoad, bottleneck } = fittedLoadOf(point.settings) ?? {};
  if (!recordedLoad || load <= CHECKED_REACH * recordedLoad) return [];
  const text = `This is far beyond what the fit has seen: the load on ${bottleneck} is over twice the highest recorded, which was ${formatValue(recordedLoad, 'share')}. Fit again with a busier recording.`;
  return [{ kind: 'beyond the fit', text }];
}

function messageCautions(runs: Runs, { unit, quantile }: Metric): Caution[] {
  const texts = [growingQueues(runs), unit === 's' && leftOutOfLag(runs, quantile)];
  return texts.flatMap((text) => (text ? { kind: 'messages' as const, text } : []));
}

/** What casts doubt on one metric of these replications. */
export function cautionsAbout(runs: Runs, metric: Metric): Caution[] {
  if (metric.needs === 'queues') return messageCautions(runs, metric);
  if (metric.unit === 'tasks') return overload(runs);
  const isDelayed = runs.some(({ diagnosis }) => delaysWithoutEnd(diagnosis));
  return metric.unit === 's' && !metric.isNever
    ? [...(isDelayed ? overload(runs) : []), ...fewTasks(runs, metric), ...missingTail(runs, metric)]
    : [];
}

/** Why a design that meets its limits in these runs might not in a longer one. A search favours just such designs. */
export function doubtsOfMet(runs: readonly FinishedRun[], goals: readonly Goal[]): string {
  const [{ point }] = runs;
  const summaries = runs.map(({ summary }) => summary);
  const thin = goals.flatMap(({ limits, scope }) =>
    limits.flatMap(({ metric }) => fewTasks(summariesIn(summaries, scope), metricNamed(metric))),
  );
  const isFull = summaries.every(
    ({ diagnosis }) => Number(diagnosis.offeredLoad) > NEARLY_FULL && !diagnosis.isSelfLimiting,
  );
  const isUnsettled =
    isFull &&
    !summaries[0].worstWindow &&
    (suggestedWarmup(summaries) ?? Infinity) > summaries[0].diagnosis.warmupSeconds;
  return [
    ...thin.slice(0, 1).map(({ text }) => worded(text, nounOf(runs))),
    ...(isUnsettled
      ? ['It is nearly full, and its queues may not have settled. Check it with a longer duration and warmup.']
      : []),
    ...beyondFit({ point }).map(({ text }) => text),
    ...beyondBenchmark(runs),
  ].join(' ');
}

export function cautionsOfGroup(group: Group): Caution[] {
  const all = [...cautionsOf(group.runs.map(({ summary }) => summary)), ...precisionCautions(group.runs)];
  return [
    ...all.map(({ kind, text }) => ({ kind, text: worded(text, nounOf([group])) })),
    ...beyondFit(group),
    ...beyondBenchmark(group.runs).map((text): Caution => ({ kind: 'beyond the fit', text })),
  ];
}

/** Every busier point of a sweep is beyond its fit, so those share one caution. */
export function cautionsOfGroups(groups: readonly Group[]): (Caution & { group: string })[] {
  const all = groups.flatMap((group) => cautionsOfGroup(group).map((caution) => ({ ...caution, group: group.name })));
  const shared = groupBy(all, (caution) => (caution.kind === 'beyond the fit' ? caution.text : caution));
  return [...shared.values()].map(([first, ...others]) =>
    others.length > 0 ? { ...first, group: `${first.group} and ${others.length} more` } : first,
  );
}

/** All that is worth saying of these replications, judged by their p99. */
export function cautionsOf(runs: Runs): Caution[] {
  const [overloads, p99] = [overload(runs), metricNamed('p99')];
  return [
    ...corrections(runs),
    ...collapse(runs),
    ...forwardingStorm(runs),
    ...unawaited(runs),
    ...overloads,
    ...messageCautions(runs, metricNamed('lag.p99')).filter(({ text }) => text !== overloads[0]?.text),
    ...fewTasks(runs, p99),
    ...missingTail(runs, p99),
    ...(overloads.length > 0 ? [] : warmup(runs)),
  ];
}
