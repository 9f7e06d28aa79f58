import type { Resource } from './resources';
import type { Figures, SignalUnit } from './result';
import { idWithin, LATENCY, phraseOf, summaryOf, type Timing } from './timings';

/** One number that a run yields, for tables, sweeps and the objectives of searches. */
export interface Metric {
  id: string;
  label: string;
  unit: SignalUnit;
  of(figures: Figures): number | null;
  /** For a percentile of a timing, its share. */
  quantile?: number;
  /** For a metric of the worst window, the id of the same metric over the whole run. */
  windowOf?: string;
  /** For a metric that only some scenarios of a model have: the key that they have it with. */
  needs?: string;
  /** Whether higher is better. A search cannot put an upper limit on such a metric. */
  isBenefit?: boolean;
  /**
   * Whether the metric is relevant to this run. By default, a table omits a metric that is relevant to none of its
   * rows.
   */
  isTelling?(figures: Figures): boolean;
  /** For a metric that only some runs of a model record. By default they all do. */
  isRecorded?(figures: Figures): boolean;
  /** For a time until an event: whether null means "never", which exceeds any limit. */
  isNever?(figures: Figures): boolean;
  /** Where it is "never": for how many seconds the run waited for the event. */
  awaitedFor?(figures: Figures): number | null | undefined;
}

/**
 * The share of measured tasks that failed or did not finish. Users know it as the metric `lost`, but inside the engine
 * "lost" always means lost in a crash.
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

/** The counters that several models have. Each model lists its own in `counters`. */
export const COUNTERS = {
  // Where a model counts attempts, each is two messages.
  messages: {
    ...perTask('messages', 'Messages per task'),
    isTelling: ({ counters }) => counters.messages > 0 && !('attempts' in counters),
  },
  forwarded: perTask('forwarded', 'Forwards per task'),
  stolen: perTask('stolen', 'Steals per task'),
  retries: perTask('retries', 'Retries per task'),
  duplicates: perTask('duplicates', 'Duplicates per task'),
  crashes: { id: 'crashes', label: 'Crashes', unit: '', of: ({ counters }) => counters.crashes ?? null },
} satisfies Record<string, Metric>;

/** What the nodes, replicas and machines cost for an hour, on average over the run. */
export const COST: Metric = {
  id: 'cost',
  label: 'Cost per hour',
  unit: '',
  of: ({ values }) => values?.cost ?? null,
  isRecorded: ({ values }) => values?.cost !== undefined,
  // Unless replicas came or went, the scenario alone tells it.
  isTelling: hasChangedSize,
};

export function hasChangedSize({ values }: Figures): boolean {
  const replicas = values?.replicas ?? 0;
  return Math.abs(replicas - Math.round(replicas)) > 1e-6;
}

const STATISTICS = [
  { key: 'mean', label: 'Mean', quantile: undefined },
  { key: 'p50', label: 'p50', quantile: 0.5 },
  { key: 'p95', label: 'p95', quantile: 0.95 },
  { key: 'p99', label: 'p99', quantile: 0.99 },
  { key: 'p999', label: 'p99.9', quantile: 0.999 },
] as const;

export function timingMetrics(timing: Timing): Metric[] {
  const metric = (key: (typeof STATISTICS)[number]['key'] | 'max' | 'share', label: string): Metric => ({
    id: idWithin(timing, key),
    label,
    unit: key === 'share' ? 'share' : 's',
    needs: timing.needs,
    of: (figures) => summaryOf(timing, figures)?.[key] ?? null,
    isRecorded: (figures) => summaryOf(timing, figures) !== undefined,
  });
  return [
    ...STATISTICS.map(({ key, label, quantile }) => ({ ...metric(key, `${label} ${phraseOf(timing)}`), quantile })),
    metric('max', `Largest ${phraseOf(timing)}`),
    ...(timing.shareLabel ? [metric('share', timing.shareLabel)] : []),
  ];
}

/** A scenario with a `window` has these too. */
export function worstWindowMetrics(timing: Timing): Metric[] {
  return STATISTICS.map(({ key, label }) => ({
    id: idWithin(timing, `worst${key[0].toUpperCase()}${key.slice(1)}`),
    label: `${label} ${phraseOf(timing)} in the worst window`,
    unit: 's',
    needs: timing.needs,
    windowOf: idWithin(timing, key),
    of: (figures) => summaryOf(timing, figures)?.worstWindow?.[key] ?? null,
    isRecorded: (figures) => summaryOf(timing, figures)?.worstWindow !== undefined,
  }));
}

export function resourceMetrics({ id, utilization, queue }: Resource): Metric[] {
  return [
    { id: utilization.id, label: utilization.label, unit: 'share', of: ({ cluster }) => cluster[`${id}Utilization`] },
    { id: queue.id, label: queue.label, unit: 'tasks', of: ({ cluster }) => cluster[`${id}Queue`]?.mean ?? null },
  ];
}

/** Every model has these, and those of `WINDOW_METRICS`. */
export const COMMON_METRICS: readonly Metric[] = [
  ...timingMetrics(LATENCY),
  { id: 'lost', label: 'Failed or unfinished', unit: 'share', of: notDoneShare },
  {
    id: 'failed',
    label: 'Failed',
    unit: 'share',
    of: ({ measuredTasks }) => measuredTasks.failed / Math.max(1, measuredTasks.arrived),
  },
  { id: 'throughput', label: 'Throughput', unit: 'tasks/s', isBenefit: true, of: ({ throughput }) => throughput },
  {
    id: 'inSystem',
    label: 'Mean tasks in the system',
    unit: 'tasks',
    of: ({ inSystem }) => inSystem ?? null,
    isRecorded: ({ inSystem }) => inSystem !== undefined,
  },
];

export const WINDOW_METRICS: readonly Metric[] = [
  ...worstWindowMetrics(LATENCY),
  {
    id: 'worstFailed',
    label: 'Failed in the worst window',
    unit: 'share',
    windowOf: 'failed',
    of: ({ worstWindow }) => worstWindow?.failed ?? null,
    isRecorded: ({ worstWindow }) => worstWindow !== undefined,
  },
];
