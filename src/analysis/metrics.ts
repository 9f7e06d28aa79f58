import type { Metric } from '../engine/metrics';
import { allMetrics, metricsOf, modelOf } from '../engine/models';
import { BATCH_QUEUE } from '../engine/resources';
import { FIRST_TOKEN, summaryOf } from '../engine/timings';
import { usesKey } from '../scenario/data';
import { AnalysisError } from './comparison';
import { type Group, isMeasured } from './groups';
import { nounOf, worded } from './nouns';
import { type Estimate, estimate } from './statistics/intervals';

export const METRICS: readonly Metric[] = allMetrics();

export function metricNamed(id: string): Metric {
  const metric = METRICS.find((each) => each.id === id);
  if (!metric)
    throw new AnalysisError(`There is no metric "${id}". Use one of ${METRICS.map((each) => each.id).join(', ')}.`);
  return metric;
}

/** With its label in the words of the groups' model. */
export function metricFor(
  id: string,
  groups: readonly (Pick<Group, 'point'> & Partial<Pick<Group, 'runs'>>)[],
): Metric {
  const metric = metricNamed(id);
  const { label } = id === BATCH_QUEUE.id && hasOnlyBatches(groups) ? BATCH_QUEUE : metric;
  return { ...metric, label: worded(label, nounOf(groups)) };
}

/** Whether the groups' requests wait for the tokens of a model server. */
export function hasTokens(groups: readonly Pick<Group, 'runs'>[]): boolean {
  return groups.some(({ runs }) => summaryOf(FIRST_TOKEN, runs[0].summary));
}

/** Whether they have model servers, and no cores. A measured run has neither. */
export function hasOnlyBatches(groups: readonly Partial<Pick<Group, 'runs'>>[]): boolean {
  const summaries = groups.flatMap(({ runs }) => runs?.[0].summary ?? []);
  return (
    summaries.some(({ values }) => values?.batch !== undefined) &&
    summaries.every(({ cluster }) => cluster.cpuUtilization === null)
  );
}

export function estimateOf({ runs }: Pick<Group, 'runs'>, metric: Metric): Estimate | null {
  return estimate(runs.map(({ summary }) => metric.of(summary)));
}

function isDeclared({ point }: Group, { id }: Metric): boolean {
  return metricsOf(modelOf(point.settings)).some((each) => each.id === id);
}

/** Whether it was never recorded. A run that recorded it may still have no value, as when no task completed. */
export function lacksMetric(group: Group, metric: Metric): boolean {
  if (group.runs.some(({ summary }) => metric.of(summary) !== null)) return false;
  return !isDeclared(group, metric) || group.runs.every(({ summary }) => metric.isRecorded?.(summary) === false);
}

/** How to get a metric that the groups lack. False where running them again would not help. */
export function remedyForLacking(groups: readonly Group[], metric: Metric): string | false {
  const mendable = groups.filter((group) => isDeclared(group, metric) && lacksMetric(group, metric));
  if (mendable.length === 0) return false;
  const { needs } = metric;
  if (needs && mendable.every(({ point }) => !usesKey(point.settings, needs)))
    return `Only a scenario with \`${needs}\` has it.`;
  if (needs === 'batching') return 'Choose a model server, or what waits for one.';
  if (needs && mendable.some(({ part }) => part)) return 'Choose a queue, or the whole system.';
  if (metric.windowOf && mendable.some(({ runs }) => !runs[0].summary.worstWindow))
    return 'Set `window` in the scenario, such as `window: 1s`, and run it again.';
  const remedy = mendable.every(isMeasured) ? 'import the recording' : 'run the scenario';
  return `An earlier version of Rackbench did not record it, so ${remedy} again.`;
}
