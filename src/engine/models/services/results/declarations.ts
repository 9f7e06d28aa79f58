// What this model's results are, for storage, tables, charts and searches.
import { type Fields, SHARE, TASKS } from '../../../fields';
import { COST, hasChangedSize, type Metric, perTask } from '../../../metrics';
import { SIGNALS } from '../../../recording/signals';
import type { DeclaredSignal } from '../../../result';

/**
 * For the whole system and for a client, `attempts` are those of the requests' own calls, and failures are of requests,
 * by what lay at their root. For a service, both are of the attempts that were meant for it.
 */
export const SERVICES_SIGNALS = {
  ...SIGNALS,
  attempts: { id: 'attempts', label: 'Attempts', unit: 'tasks/s' },
  hedges: { id: 'hedges', label: 'Hedges', unit: 'tasks/s' },
  failedByTimeout: { id: 'failedByTimeout', label: 'Timeouts', unit: 'tasks/s' },
  failedByRejection: { id: 'failedByRejection', label: 'Rejections', unit: 'tasks/s' },
  failedByError: { id: 'failedByError', label: 'Errors', unit: 'tasks/s' },
  failedByCrash: { id: 'failedByCrash', label: 'Lost in crashes', unit: 'tasks/s' },
  failedByBreaker: { id: 'failedByBreaker', label: 'Open breakers', unit: 'tasks/s' },
  underWay: { id: 'underWay', label: 'Requests under way', unit: 'tasks', isBacklog: true },
  backlog: { id: 'backlog', label: 'Backlog of messages', unit: '', isBacklog: true, isLeading: true },
  threads: { id: 'threads', label: 'Threads in use', unit: 'tasks' },
  replicas: { id: 'replicas', label: 'Ready replicas', unit: '', isLeading: 'if it changes' },
  wastedCpu: { id: 'wastedCpu', label: 'Wasted CPU', unit: 'cores', isLeading: true },
  throttled: { id: 'throttled', label: 'Throttled periods', unit: 'share', isLeading: true },
  paused: { id: 'paused', label: 'Time paused', unit: 'share', isLeading: true },
  cacheHits: { id: 'cacheHits', label: 'Cache hits', unit: 'share', isLeading: true },
  batch: { id: 'batch', label: 'Requests in a batch', unit: '', isLeading: true },
  memory: { id: 'memory', label: 'KV cache in use', unit: 'share', isLeading: true },
  memoryTokens: { id: 'memoryTokens', label: 'Tokens in a KV cache', unit: '' },
  cachedTokens: { id: 'cachedTokens', label: 'Cached share of prompts', unit: 'share', isLeading: 'if it changes' },
  promptTokens: { id: 'promptTokens', label: 'Prompt tokens a second', unit: '' },
  outputTokens: { id: 'outputTokens', label: 'Output tokens a second', unit: '' },
  preemptions: { id: 'preemptions', label: 'Preemptions a second', unit: '', isLeading: 'if it changes' },
} as const satisfies Record<string, DeclaredSignal>;

export const SERVICES_CHARTS = [
  { id: 'successes', label: 'Successes and attempts', signals: ['throughput', 'attempts'] },
  {
    id: 'causes',
    label: 'Failures by cause',
    signals: ['failedByTimeout', 'failedByRejection', 'failedByError', 'failedByCrash', 'failedByBreaker'],
  },
];

function value(id: string, label: string, unit: Metric['unit']): Metric {
  return { id, label, unit, of: ({ values }) => values?.[id] ?? null };
}

export const SERVICES_METRICS: readonly Metric[] = [
  { ...perTask('attempts', 'Attempts per task'), isTelling: ({ counters }) => counters.retries + counters.hedges > 0 },
  perTask('hedges', 'Hedges per task'),
  perTask('timeouts', 'Timeouts per task'),
  {
    id: 'unawaitedFailed',
    label: 'Unawaited calls that failed',
    unit: 'share',
    of: ({ counters: { unawaited, unawaitedFailed } }) => (unawaited > 0 ? unawaitedFailed / unawaited : null),
  },
  { ...value('backlog', 'Mean backlog', ''), needs: 'queues' },
  { ...value('maxBacklog', 'Largest backlog', ''), needs: 'queues' },
  {
    id: 'dead',
    label: 'Dead messages',
    needs: 'queues',
    unit: 'share',
    of: ({ counters: { published, dead } }) => (published > 0 ? dead / published : null),
  },
  {
    ...value('recovery', 'Time to recover', 's'),
    isNever: ({ values }) => values?.recovery === null,
    awaitedFor: ({ values }) => values?.calm,
  },
  { ...value('coreSeconds', 'Core-seconds provisioned', ''), isTelling: hasChangedSize },
  COST,
  value('throttledShare', 'Throttled periods', 'share'),
  value('pausedShare', 'Time paused', 'share'),
  value('wastedCpu', 'Wasted share of CPU time', 'share'),
  { ...value('cacheHits', 'Cache hits', 'share'), isBenefit: true },
  { ...value('cachedShare', 'Cached share of prompts', 'share'), needs: 'batching', isBenefit: true },
  { ...value('batch', 'Mean batch', ''), needs: 'batching' },
  { ...value('maxBatch', 'Largest batch', ''), needs: 'batching', isTelling: () => false },
  { ...value('memory', 'KV cache in use', 'share'), needs: 'batching' },
  { ...perTask('preemptions', 'Preemptions per task'), needs: 'batching' },
  { ...value('replicas', 'Mean ready replicas', ''), isTelling: hasChangedSize },
];

const SECONDS = { unit: 's', fold: 'sum' } as const;
const NUMBER = { unit: 'count', fold: 'sum' } as const;
const MEAN_NUMBER = { unit: 'count', fold: 'mean' } as const;

export const SERVICES_FIELDS: Fields = {
  visits: TASKS,
  failures: TASKS,
  replicas: NUMBER,
  published: NUMBER,
  consumed: NUMBER,
  dead: NUMBER,
  redelivered: NUMBER,
  backlog: NUMBER,
  lag: { unit: 's', fold: { weightedBy: 'measured' } },
  'values.backlog': NUMBER,
  'values.maxBacklog': NUMBER,
  cpuSeconds: SECONDS,
  wastedCpuSeconds: SECONDS,
  coreSeconds: SECONDS,
  cacheHitShare: SHARE,
  throttledShare: SHARE,
  pausedShare: SHARE,
  'values.throttledShare': SHARE,
  'values.pausedShare': SHARE,
  'values.recovery': { unit: 's', fold: 'mean' },
  'values.calm': { unit: 's', fold: 'mean' },
  'values.coreSeconds': SECONDS,
  'values.wastedCpu': SHARE,
  'values.cacheHits': SHARE,
  'values.replicas': NUMBER,
  tokens: NUMBER,
  preemptions: NUMBER,
  batch: MEAN_NUMBER,
  'values.batch': MEAN_NUMBER,
  'values.maxBatch': MEAN_NUMBER,
  'values.cachedShare': SHARE,
  'values.memory': SHARE,
};
