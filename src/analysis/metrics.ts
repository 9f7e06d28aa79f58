import type { Metric } from '../engine/metrics';
import { allMetrics } from '../engine/models';
import { AnalysisError } from './comparison';
import type { Group } from './groups';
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
export function metricFor(id: string, groups: readonly Pick<Group, 'point'>[]): Metric {
  const metric = metricNamed(id);
  return { ...metric, label: worded(metric.label, nounOf(groups)) };
}

export function estimateOf({ runs }: Pick<Group, 'runs'>, metric: Metric): Estimate | null {
  return estimate(runs.map(({ summary }) => metric.of(summary)));
}
