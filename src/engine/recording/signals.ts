import type { DeclaredSignal } from '../result';

/** The signals that models share, besides those of timings and resources. Runs overlay where signals have the same id. */
export const SIGNALS = {
  arrivalRate: { id: 'arrivalRate', label: 'Planned arrival rate', unit: 'tasks/s' },
  failures: { id: 'failures', label: 'Failures', unit: 'tasks/s' },
  retries: { id: 'retries', label: 'Retries', unit: 'tasks/s' },
} as const satisfies Record<string, DeclaredSignal>;
