import type { Ledger } from '../../../recording/ledger';
import { Outcome, OUTCOME_NAMES } from '../outcome';
import { SERVICES_SIGNALS as SIGNALS } from './declarations';

const CAUSES = [
  [Outcome.Timeout, SIGNALS.failedByTimeout],
  [Outcome.Rejection, SIGNALS.failedByRejection],
  [Outcome.Error, SIGNALS.failedByError],
  [Outcome.Crash, SIGNALS.failedByCrash],
  [Outcome.Breaker, SIGNALS.failedByBreaker],
] as const;

export function sumOf<Entry>(entries: readonly Entry[], pick: (entry: Entry, index: number) => number): number {
  return entries.reduce((total, entry, index) => total + pick(entry, index), 0);
}

/** Of a client, the attempts made at any depth for its requests. Of a service, those that were meant for it. */
export class Tally {
  attempts = 0;
  retries = 0;
  hedges = 0;
  timeouts = 0;
  /** Calls with `await: false`, and those of them that failed. No request does so for that. */
  unawaited = 0;
  unawaitedFailed = 0;
  /** Those of `attempts` whose successes are this scope's own. */
  ownAttempts = 0;
  /** By cause: a client's requests, or a service's attempts. */
  readonly failures = new Float64Array(OUTCOME_NAMES.length);

  addAttempt(kind: 'first' | 'retry' | 'hedge', isOwn: boolean): void {
    this.attempts++;
    if (isOwn) this.ownAttempts++;
    if (kind === 'retry') this.retries++;
    else if (kind === 'hedge') this.hedges++;
  }
}

/** Gives a ledger the signals of these tallies together. */
export function recordTallies(ledger: Ledger, tallies: readonly Tally[]): void {
  const failedBy = (cause: Outcome): number => sumOf(tallies, ({ failures }) => failures[cause]);
  ledger.ratio(SIGNALS.attempts, () => sumOf(tallies, ({ ownAttempts }) => ownAttempts));
  ledger.ratio(SIGNALS.retries, () => sumOf(tallies, ({ retries }) => retries));
  ledger.ratio(SIGNALS.hedges, () => sumOf(tallies, ({ hedges }) => hedges));
  ledger.ratio(SIGNALS.failures, () => sumOf(CAUSES, ([cause]) => failedBy(cause)));
  for (const [cause, signal] of CAUSES) ledger.ratio(signal, () => failedBy(cause));
}

export function countersOf(tallies: readonly Tally[]): Record<string, number> & { retries: number } {
  const total = (key: Exclude<keyof Tally, 'failures' | 'addAttempt'>): number => sumOf(tallies, (tally) => tally[key]);
  return {
    ...(total('unawaited') > 0 && { unawaited: total('unawaited'), unawaitedFailed: total('unawaitedFailed') }),
    attempts: total('attempts'),
    retries: total('retries'),
    hedges: total('hedges'),
    timeouts: total('timeouts'),
  };
}

export function failuresOf({ failures }: Tally): Record<string, number> {
  return Object.fromEntries(CAUSES.map(([cause]) => [OUTCOME_NAMES[cause], failures[cause]]));
}
