import type { Figures, SignalUnit, WorstWindow } from './result';

/** One number that a run yields, for tables, sweeps and the objectives of searches. */
export interface Metric {
  id: string;
  label: string;
  unit: SignalUnit;
  of(figures: Figures): number | null;
  /** For a percentile of latency, its share. */
  quantile?: number;
  /** Whether more of it is better, so that no search can want an upper limit on it. */
  isBenefit?: boolean;
  /** Whether it says anything of this run. A table leaves out one that says nothing of any row, unless it is asked for. */
  isTelling?(figures: Figures): boolean;
  /** For a time until something happens: whether its null means that it never did, and so breaks any limit. */
  isNever?(figures: Figures): boolean;
}

/**
 * The share of measured tasks that latency says nothing about. Users know it as the metric `lost`, while everywhere
 * inside the engine that word means lost in a crash.
 */
export function notDoneShare({ measuredTasks }: Figures): number {
  return (measuredTasks.failed + measuredTasks.inSystem) / Math.max(1, measuredTasks.arrived);
}

/** A counter, over the tasks that arrived. */
export function perTask(id: string, label: string): Metric {
  return {
    id,
    label,
    unit: '',
    of: ({ counters, tasks }) => (id in counters && tasks.arrived > 0 ? counters[id] / tasks.arrived : null),
  };
}

function percentile(id: 'p50' | 'p95' | 'p99' | 'p999', label: string, quantile: number): Metric {
  return { id, label: `${label} latency`, unit: 's', quantile, of: ({ latency }) => latency[id] };
}

/** `worstP99` for `p99`. */
export function worstWindowId(id: string): string {
  return `worst${id[0].toUpperCase()}${id.slice(1)}`;
}

function inWorstWindow({ id, label, unit }: Metric): Metric {
  return {
    id: worstWindowId(id),
    label: `${label} in the worst window`,
    unit,
    of: ({ worstWindow }) => worstWindow?.[id as keyof WorstWindow] ?? null,
  };
}

const LATENCIES: Metric[] = [
  { id: 'mean', label: 'Mean latency', unit: 's', of: ({ latency }) => latency.mean },
  percentile('p50', 'p50', 0.5),
  percentile('p95', 'p95', 0.95),
  percentile('p99', 'p99', 0.99),
  percentile('p999', 'p99.9', 0.999),
];

const FAILED: Metric = {
  id: 'failed',
  label: 'Failed',
  unit: 'share',
  of: ({ measuredTasks }) => measuredTasks.failed / Math.max(1, measuredTasks.arrived),
};

/** A scenario with a `window` also gives these in the worst one. */
export const WINDOWED_METRICS: readonly Metric[] = [...LATENCIES, FAILED];

/** Every model has these. */
export const COMMON_METRICS: readonly Metric[] = [
  ...LATENCIES,
  { id: 'max', label: 'Largest latency', unit: 's', of: ({ latency }) => latency.max },
  { id: 'lost', label: 'Failed or unfinished', unit: 'share', of: notDoneShare },
  FAILED,
  { id: 'throughput', label: 'Throughput', unit: 'tasks/s', isBenefit: true, of: ({ throughput }) => throughput },
  { id: 'cpuUtilization', label: 'CPU utilization', unit: 'share', of: ({ cluster }) => cluster.cpuUtilization },
  { id: 'cpuQueue', label: 'CPU queue', unit: 'tasks', of: ({ cluster }) => cluster.cpuQueue?.mean ?? null },
  { id: 'ioUtilization', label: 'IO utilization', unit: 'share', of: ({ cluster }) => cluster.ioUtilization },
  { id: 'ioQueue', label: 'IO queue', unit: 'tasks', of: ({ cluster }) => cluster.ioQueue?.mean ?? null },
  // Where a model counts attempts, each is two messages.
  {
    ...perTask('messages', 'Messages per task'),
    isTelling: ({ counters }) => counters.messages > 0 && !('attempts' in counters),
  },
  perTask('forwarded', 'Forwards per task'),
  perTask('stolen', 'Steals per task'),
  perTask('retries', 'Retries per task'),
  perTask('duplicates', 'Duplicates per task'),
  { id: 'crashes', label: 'Crashes', unit: '', of: ({ counters }) => counters.crashes ?? null },
  ...WINDOWED_METRICS.map(inWorstWindow),
];
