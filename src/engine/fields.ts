import type { SignalUnit } from './result';

/** What the numbers under one key of a result mean. */
export interface Field {
  unit: SignalUnit | 'count';
  /**
   * How one row stands for several members: by their `sum`, their `mean`, or a mean weighted by another key of theirs.
   * Whatever this says, a `min` and a `max` stay extremes, and percentiles cannot be combined.
   */
  fold: 'sum' | 'mean' | { weightedBy: string };
}

/** By dotted path within a member or the whole system. An entry covers all that lies below it, unless a longer one does. */
export type Fields = Record<string, Field>;

export const TASKS: Field = { unit: 'tasks', fold: 'sum' };
export const SHARE: Field = { unit: 'share', fold: 'mean' };
export const QUEUE: Field = { unit: 'tasks', fold: 'mean' };

/** Every model has these. */
export const COMMON_FIELDS: Fields = {
  tasks: TASKS,
  measuredTasks: TASKS,
  completed: TASKS,
  measured: TASKS,
  latency: { unit: 's', fold: { weightedBy: 'measured' } },
  throughput: { unit: 'tasks/s', fold: 'sum' },
  inSystem: QUEUE,
  worstWindow: { unit: 's', fold: 'mean' },
  'worstWindow.failed': SHARE,
  timings: { unit: 's', fold: 'mean' },
  cpuUtilization: SHARE,
  cpuUtilizationRange: SHARE,
  ioUtilization: SHARE,
  ioUtilizationRange: SHARE,
  cpuQueue: QUEUE,
  ioQueue: QUEUE,
  counters: { unit: 'count', fold: 'sum' },
};

/** A number that its model has not declared is a fault of the model. */
export function fieldAt(own: Fields, path: string): Field {
  if (/^timings\.\w+\.share$/.test(path)) return SHARE;
  for (const steps = path.split('.'); steps.length > 0; steps.pop()) {
    const field = own[steps.join('.')] ?? COMMON_FIELDS[steps.join('.')];
    if (field) return field;
  }
  throw new Error(`The model does not declare its result ${path}.`);
}
