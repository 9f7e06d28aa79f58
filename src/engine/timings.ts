// The times that are measured for each task. Every model has latency, and lists any others in its `timings`.
import type { Figures, TimingSummary } from './result';

/**
 * Each timing gets a summary, metrics for tables, objectives and `precision`, their worst windows, two charts of its
 * distribution and two over time. A model records it through `Ledger.timing`.
 */
export interface Timing {
  id: string;
  label: string;
  /** For a time that is often 0: the label of the share of tasks for which it is not. */
  shareLabel?: string;
  /** For such a time: what those tasks did, as in "no task waited". */
  verb?: string;
  /** For a time that only some scenarios of a model have: the key that they have it with. */
  needs?: string;
  /** Whether a run's page shows it over time unasked. */
  isLeading?: boolean;
}

export const LATENCY: Timing = { id: 'latency', label: 'Latency' };

/** A task's time in queues. */
export const WAITING: Timing = {
  id: 'waiting',
  label: 'Waiting time',
  shareLabel: 'Share that waited',
  verb: 'waited',
};

/** From the publishing of a message to the end of the visit that consumes it. */
export const LAG: Timing = { id: 'lag', label: 'Lag', needs: 'queues', isLeading: true };

/** From a request's arrival until its client has the first token that a model server generated for it. */
export const FIRST_TOKEN: Timing = { id: 'firstToken', label: 'First-token time', needs: 'batching', isLeading: true };

/** A request's mean time between its tokens. */
export const TOKEN_GAP: Timing = { id: 'tokenGap', label: 'Token gap', needs: 'batching', isLeading: true };

/** Undefined for a run that did not record it. */
export function summaryOf({ id }: Timing, { latency, worstWindow, timings }: Figures): TimingSummary | undefined {
  return id === LATENCY.id ? { ...latency, worstWindow } : timings?.[id];
}

/** The id of a timing's metric or chart: `waiting.p99`, or plain `p99` for latency. */
export function idWithin({ id }: Timing, name: string): string {
  return id === LATENCY.id ? name : `${id}.${name}`;
}

/** The label as it stands inside a sentence. */
export function phraseOf({ label }: Timing): string {
  return label[0].toLowerCase() + label.slice(1);
}
