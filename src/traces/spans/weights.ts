// Where some traces were likelier to be recorded than others, each visit stands for its own number of requests.
import { max, min, sum } from 'd3-array';
import type { Visit } from './recorded';

/** How many they stand for. */
export function weightOf(visits: readonly Visit[]): number {
  return sum(visits, ({ weight = 1 }) => weight);
}

export function areEvenlySampled(visits: readonly Visit[]): boolean {
  return visits.every(({ weight = 1 }) => weight === (visits[0].weight ?? 1));
}

/** The visits in their true proportions: each once for every `step` requests that it stands for. */
function drawn(visits: readonly Visit[], step: number): Visit[] {
  // Each weight carries its own remainder, so that the common ones cannot crowd out the others.
  const owed = new Map<number, number>();
  return visits.flatMap((visit) => {
    const { weight = 1 } = visit;
    const due = (owed.get(weight) ?? 0.5) + weight / step;
    owed.set(weight, due % 1);
    return Array<Visit>(Math.floor(due)).fill(visit);
  });
}

const MOST_DRAWN = 50_000;

/** For fitting, with repetitions. */
export function inProportion(visits: Visit[]): Visit[] {
  if (areEvenlySampled(visits)) return visits;
  const least = min(visits, ({ weight = 1 }) => weight) ?? 1;
  return drawn(visits, Math.max(least, weightOf(visits) / Math.max(MOST_DRAWN, visits.length)));
}

/** For counting, with none. */
export function thinned(requests: readonly Visit[]): Visit[] {
  return drawn(requests, max(requests, ({ weight = 1 }) => weight) ?? 1);
}
