// A capacity search as a function of the runs so far, so that the queue and every report come to the same answer.
import type { SearchSpec } from '../../scenario/search';
import { metricNamed } from '../metrics';
import type { StoredSummary } from '../runs';
import { summariesIn } from '../scopes';
import { isOverCapacity } from '../statistics/diagnosis';
import { estimate } from '../statistics/intervals';

/** `close` means that the most replications allowed did not decide. */
export type Verdict = 'met' | 'missed' | 'overloaded' | 'close';

export interface SearchStep {
  /** An index into the search's values. */
  value: number;
  replications: number;
  verdict: Verdict;
}

/** `met` is the hardest value that meets the objective, and `missed` the easiest that misses it. */
export type Progress = { steps: SearchStep[] } & (
  | { outcome: 'pending'; value: number; replications: number }
  | { outcome: 'found' | 'close' | 'nowhere' | 'everywhere'; met?: number; missed?: number }
);

export function verdictOf(runs: readonly StoredSummary[], limits: SearchSpec['limits']): Verdict {
  // An overloaded run may meet a limit only because it is short.
  const overloaded = runs.filter(({ diagnosis }) => diagnosis.isBacklogGrowing && isOverCapacity(diagnosis));
  if (overloaded.length > runs.length / 2) return 'overloaded';
  const verdicts = limits.map(({ metric, most }): Verdict => {
    const { of, isNever } = metricNamed(metric);
    if (runs.some((run) => isNever?.(run))) return 'missed';
    const found = estimate(runs.map(of));
    if (!found || found.margin === null || found.mean - found.margin > most) return 'missed';
    return found.mean + found.margin <= most && found.count === runs.length ? 'met' : 'close';
  });
  return verdicts.includes('missed') ? 'missed' : verdicts.includes('close') ? 'close' : 'met';
}

/** `runsAt` gives a value's finished replications from 0 on, without a gap. */
export function progressOf(search: SearchSpec, runsAt: (value: number) => readonly StoredSummary[]): Progress {
  const { values, find, limits, firstReplications, maxReplications } = search;
  /** Places run from the value that is easiest to meet to the hardest. */
  const valueAt = (place: number): number => (find === 'largest' ? place : values.length - 1 - place);
  const steps: SearchStep[] = [];
  // `met` and `missed` start just outside the range. Places between `firstClose` and `lastClose` count as too close to
  // call.
  let [met, missed] = [-1, values.length];
  let closes: number[] = [];

  for (;;) {
    closes = closes.filter((place) => place > met && place < missed);
    const [firstClose, lastClose] = [Math.min(missed, ...closes), Math.max(met, ...closes)];
    const [low, high] = firstClose - met > 1 ? [met, firstClose] : [lastClose, missed];
    if (high - low <= 1) break;
    const place = (low + high) >> 1;
    const value = valueAt(place);
    const runs = summariesIn(runsAt(value), search.scope);
    let [replications, verdict]: [number, Verdict] = [0, 'close'];
    while (verdict === 'close' && replications < maxReplications) {
      replications = Math.min(maxReplications, 2 * replications || firstReplications);
      if (runs.length < replications) return { steps, outcome: 'pending', value, replications };
      verdict = verdictOf(runs.slice(0, replications), limits);
    }
    steps.push({ value, replications, verdict });
    if (verdict === 'close') closes.push(place);
    else if (verdict === 'met') met = place;
    else missed = place;
  }

  const [hasMet, hasMissed] = [met >= 0, missed < values.length];
  const sure = hasMet && hasMissed ? 'found' : hasMet ? 'everywhere' : 'nowhere';
  return {
    steps,
    outcome: missed - met > 1 ? 'close' : sure,
    met: hasMet ? valueAt(met) : undefined,
    missed: hasMissed ? valueAt(missed) : undefined,
  };
}
