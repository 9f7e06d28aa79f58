import type { RunSummary, SignalUnit } from '../engine/result';
import { AnalysisError } from './comparison';
import type { Group } from './groups';
import { type Estimate, estimate } from './statistics/intervals';

/** One number that a run yields. */
export interface Metric {
  id: string;
  label: string;
  unit: SignalUnit;
  of(summary: RunSummary): number | null;
  /** For a percentile of latency, its share. */
  quantile?: number;
}

function percentile(id: 'p50' | 'p95' | 'p99' | 'p999', label: string, quantile: number): Metric {
  return { id, label: `${label} latency`, unit: 's', quantile, of: ({ latency }) => latency[id] };
}

/** The share of measured tasks that latency says nothing about. */
export function lostShare({ measuredTasks }: RunSummary): number {
  return (measuredTasks.failed + measuredTasks.inSystem) / Math.max(1, measuredTasks.arrived);
}

function perTask(id: string, label: string): Metric {
  return {
    id,
    label,
    unit: '',
    of: ({ counters, tasks }) => (tasks.arrived > 0 ? counters[id] / tasks.arrived : null),
  };
}

export const METRICS: readonly Metric[] = [
  { id: 'mean', label: 'Mean latency', unit: 's', of: ({ latency }) => latency.mean },
  percentile('p50', 'p50', 0.5),
  percentile('p95', 'p95', 0.95),
  percentile('p99', 'p99', 0.99),
  percentile('p999', 'p99.9', 0.999),
  { id: 'max', label: 'Largest latency', unit: 's', of: ({ latency }) => latency.max },
  { id: 'lost', label: 'Failed or unfinished', unit: 'share', of: lostShare },
  {
    id: 'failed',
    label: 'Failed',
    unit: 'share',
    of: ({ measuredTasks }) => measuredTasks.failed / Math.max(1, measuredTasks.arrived),
  },
  { id: 'throughput', label: 'Throughput', unit: 'tasks/s', of: ({ throughput }) => throughput },
  { id: 'cpuUtilization', label: 'CPU utilization', unit: 'share', of: ({ cluster }) => cluster.cpuUtilization },
  { id: 'cpuQueue', label: 'CPU queue', unit: 'tasks', of: ({ cluster }) => cluster.cpuQueue.mean },
  { id: 'ioUtilization', label: 'IO utilization', unit: 'share', of: ({ cluster }) => cluster.ioUtilization },
  { id: 'ioQueue', label: 'IO queue', unit: 'tasks', of: ({ cluster }) => cluster.ioQueue?.mean ?? null },
  perTask('messages', 'Messages per task'),
  perTask('forwarded', 'Forwards per task'),
  perTask('stolen', 'Steals per task'),
  perTask('retries', 'Retries per task'),
  perTask('duplicates', 'Duplicates per task'),
  { id: 'crashes', label: 'Crashes', unit: '', of: ({ counters }) => counters.crashes },
];

export function metricNamed(id: string): Metric {
  const metric = METRICS.find((each) => each.id === id);
  if (!metric)
    throw new AnalysisError(`There is no metric "${id}". Use one of ${METRICS.map((each) => each.id).join(', ')}.`);
  return metric;
}

export function estimateOf({ runs }: Group, metric: Metric): Estimate | null {
  return estimate(runs.map(({ summary }) => metric.of(summary)));
}
