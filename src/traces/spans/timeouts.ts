// Tells calls that ran into a timeout from those that were dropped for another reason, such as a hedge that lost.
import { group as groupBy } from 'd3-array';
import type { RecordedCall, RecordedVisit } from './recorded';

/** A call that failed within its caller, while its server went on. */
export interface GivenUp {
  caller: RecordedVisit;
  call: RecordedCall;
  takenNs: number;
}

const FEWEST_CALLS = 3;
/** A timer fires within this share of its limit. */
const TOLERANCE = 0.1;
/** Of the calls that were given up or took longer, the share that must have ended at the limit. */
const LEAST_SHARE = 0.8;

function routeOf(caller: RecordedVisit, { visit }: RecordedCall): string {
  return [caller.service, caller.endpoint, visit.service, visit.endpoint].join('\n');
}

/**
 * The calls that timed out, each with its timeout. A route between two endpoints has a timeout if nearly all its slow
 * calls were given up after the same time.
 */
export function timedOut(givenUp: GivenUp[], all: RecordedVisit[]): [GivenUp, number][] {
  const routes = new Map<string, { calls: GivenUp[]; limitNs: number; longer: number }>();
  for (const [route, calls] of groupBy(givenUp, ({ caller, call }) => routeOf(caller, call))) {
    const limitNs = calls.sort((a, b) => a.takenNs - b.takenNs)[calls.length >> 1].takenNs;
    if (calls.length >= FEWEST_CALLS && limitNs > 0) routes.set(route, { calls, limitNs, longer: 0 });
  }
  if (routes.size === 0) return [];
  for (const caller of all) {
    for (const call of caller.calls) {
      const route = routes.get(routeOf(caller, call));
      if (route && call.toNs - call.fromNs > (1 + TOLERANCE) * route.limitNs) route.longer++;
    }
  }
  return [...routes.values()].flatMap(({ calls, limitNs, longer }) => {
    const atLimit = calls.filter(({ takenNs }) => Math.abs(takenNs - limitNs) <= TOLERANCE * limitNs);
    if (atLimit.length < LEAST_SHARE * (calls.length + longer)) return [];
    return atLimit.map((each): [GivenUp, number] => [each, limitNs]);
  });
}
