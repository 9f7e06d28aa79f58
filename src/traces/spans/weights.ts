// Where sampling favoured some requests, each recorded visit has a weight: the number of requests that it stands for.
import { max, min, sum } from 'd3-array';
import type { RecordedVisit } from './recorded';

/** The number of requests that these visits stand for. */
export function totalWeightOf(visits: readonly RecordedVisit[]): number {
  return sum(visits, ({ weight = 1 }) => weight);
}

export function areEvenlySampled(visits: readonly RecordedVisit[]): boolean {
  return visits.every(({ weight = 1 }) => weight === (visits[0].weight ?? 1));
}

/** Resamples visits to their true proportions: each appears once for every `step` requests that it stands for. */
function drawn(visits: readonly RecordedVisit[], step: number): RecordedVisit[] {
  // Each weight carries its own remainder, so that the common ones cannot crowd out the others.
  const owed = new Map<number, number>();
  return visits.flatMap((visit) => {
    const { weight = 1 } = visit;
    const due = (owed.get(weight) ?? 0.5) + weight / step;
    owed.set(weight, due % 1);
    return Array<RecordedVisit>(Math.floor(due)).fill(visit);
  });
}

const MOST_DRAWN = 50_000;

/** Restores the true proportions by repeating visits, for fitting. */
export function inProportion(visits: RecordedVisit[]): RecordedVisit[] {
  if (areEvenlySampled(visits)) return visits;
  const least = min(visits, ({ weight = 1 }) => weight) ?? 1;
  return drawn(visits, Math.max(least, totalWeightOf(visits) / Math.max(MOST_DRAWN, visits.length)));
}

/** Restores the true proportions by dropping requests, for a measured run. */
export function thinned(requests: readonly RecordedVisit[]): RecordedVisit[] {
  return drawn(requests, max(requests, ({ weight = 1 }) => weight) ?? 1);
}
