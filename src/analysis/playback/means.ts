// A run over time, from its stored series.
import { attemptsFrom, type CallGraph } from '../../engine/call-graph';
import type { Series } from '../../engine/result';
import { linksOf } from '../diagram/calls';
import type { FinishedRun } from '../runs';
import { curveOf, tracksOf } from '../series';
import type { Staged } from './stage';
import type { Means } from './types';

const TOTALS = [
  { id: 'throughput', label: 'completed', unit: 'tasks/s' },
  { id: 'failures', label: 'failed', unit: 'tasks/s' },
  { id: 'retries', label: 'retries', unit: 'tasks/s' },
  { id: 'firstToken', label: 'first token', unit: 's' },
  { id: 'latency', label: 'mean latency', unit: 's' },
] as const;

function rowOf(series: Series, id: string, track: number, merged: number): (number | null)[] {
  return track < tracksOf(series, id).length ? curveOf(series, id, track, merged).mean : [];
}

function amounts(values: (number | null)[]): number[] {
  return values.map((value) => value ?? 0);
}

/** A signal of one scope. Empty where it has none. */
function storedIn(run: FinishedRun, merged: number, kind: string, name: string, id: string): number[] {
  const { series, scopes = [] } = run.details();
  const index = run.summary.scopes?.findIndex((scope) => scope.kind === kind && scope.name === name) ?? -1;
  return amounts(rowOf({ ...series, ...scopes[index] }, id, 0, merged));
}

/**
 * The attempts or messages along each of `linksOf`. A client's are its own, and a service's are recorded where it is one of several that
 * call another. The rest of a service's attempts belong to its remaining caller. An older run may leave several, which
 * then share the rest as the scenario's means would.
 */
function callRatesOf(run: FinishedRun, graph: CallGraph, merged: number): { rates: number[][]; isShared: boolean } {
  const calls = linksOf(graph);
  const partsOf = (id: string): [kind: string, name: string] => [
    id.slice(0, id.indexOf(':')),
    id.slice(id.indexOf(':') + 1),
  ];
  const stored = (place: string, id: string): number[] => storedIn(run, merged, ...partsOf(place), id);
  const known = calls.map(({ from, to }) => {
    const [kind, name] = partsOf(from);
    return kind === 'service' ? stored(to, attemptsFrom(name).id) : stored(from, 'attempts');
  });
  let isShared = false;
  const rates = calls.map(({ to, perSecond }, index) => {
    if (known[index].length > 0) return known[index];
    const rivals = [...calls.keys()].filter((other) => calls[other].to === to);
    const unknown = rivals.filter((other) => known[other].length === 0);
    isShared ||= unknown.length > 1;
    const share =
      unknown.length > 1 ? perSecond / unknown.reduce((sum, other) => sum + calls[other].perSecond, 0) || 0 : 1;
    return stored(to, 'attempts').map(
      (all, span) =>
        share *
        Math.max(
          0,
          rivals.reduce((left, other) => left - (known[other][span] ?? 0), all),
        ),
    );
  });
  return { rates, isShared };
}

/** `spanSeconds` is a whole number of the run's buckets. */
export function meansOf(run: FinishedRun, { stage, graph }: Staged, spanSeconds: number): Means {
  const { series } = run.details();
  const merged = Math.round(spanSeconds / series.bucketSeconds);
  const row = (id: string, track: number): (number | null)[] => rowOf(series, id, track, merged);

  const { rates, isShared } = graph
    ? callRatesOf(run, graph, merged)
    : { rates: stage.units.map((_, unit) => amounts(row('throughput', unit + 1))), isShared: false };
  return {
    kind: 'means',
    spanSeconds,
    busy: stage.units.map(({ hasBatch }, unit) => row(hasBatch ? 'batch' : 'cpuUtilization', unit + 1)),
    waiting: stage.units.map((_, unit) => amounts(row('cpuQueue', unit + 1))),
    backlogs: (graph?.queues ?? []).map(({ name }) => storedIn(run, merged, 'queue', name, 'backlog')),
    rates,
    isShared,
    totals: TOTALS.map(({ id, label, unit }) => ({ label, unit, values: row(id, 0) })).filter(({ values }) =>
      values.some(Boolean),
    ),
  };
}
