import type { Ledger } from '../../../recording/ledger';
import type { SignalInfo } from '../../../result';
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

  /** All but those that were cancelled. */
  failed(): number {
    let total = 0;
    for (let cause = Outcome.Timeout; cause <= Outcome.Breaker; cause++) total += this.failures[cause];
    return total;
  }

  addAttempt(kind: 'first' | 'retry' | 'hedge', isOwn: boolean): void {
    this.attempts++;
    if (isOwn) this.ownAttempts++;
    if (kind === 'retry') this.retries++;
    else if (kind === 'hedge') this.hedges++;
  }
}

/** Gives a ledger the signals of these tallies together. */
export function recordTallies(ledger: Ledger, tallies: readonly Tally[]): void {
  const record = (signal: SignalInfo, of: (tally: Tally) => number): void =>
    ledger.ratio(signal, () => (tallies.length === 1 ? of(tallies[0]) : sumOf(tallies, of)));
  record(SIGNALS.attempts, ({ ownAttempts }) => ownAttempts);
  record(SIGNALS.retries, ({ retries }) => retries);
  record(SIGNALS.hedges, ({ hedges }) => hedges);
  record(SIGNALS.failures, (tally) => tally.failed());
  for (const [cause, signal] of CAUSES) record(signal, ({ failures }) => failures[cause]);
}

export function countersOf(tallies: readonly Tally[]): Record<string, number> & { retries: number } {
  const total = (key: Exclude<keyof Tally, 'failures' | 'failed' | 'addAttempt'>): number =>
    sumOf(tallies, (tally) => tally[key]);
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
