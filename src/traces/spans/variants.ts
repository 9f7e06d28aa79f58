// Splits an endpoint's visits into variants. Calls that occur together, or exclude each other, cannot be fitted with
// independent chances.
import { group as groupBy, sum } from 'd3-array';
import { targetOf, type RecordedVisit } from './recorded';

const MOST_VARIANTS = 12;
/** From this ratio on, two means are unlike. */
const UNLIKE = 1.5;
const MOST_COMPARED = 30;
const REQUESTS_JUDGED = 2000;
/** Two calls depend on each other from this correlation on, if it is also this many standard errors from none. */
const LEAST_CORRELATION = 0.3;
const STANDARD_ERRORS = 3.3;

/** The covariance of two events, or 0 if it is not significant. Each case is the set of events that happened in it. */
function dependence(cases: Set<string>[], one: string, other: string): number {
  const { length } = cases;
  const shareOf = (...all: string[]): number =>
    cases.filter((each) => all.every((key) => each.has(key))).length / length;
  const [first, second, both] = [shareOf(one), shareOf(other), shareOf(one, other)];
  if (!(Math.min(first, second, 1 - first, 1 - second) * length >= 3)) return 0;
  const covariance = Math.abs(both - first * second);
  const correlation = covariance / Math.sqrt(first * (1 - first) * second * (1 - second));
  // One of many alternatives is only weakly correlated with each other one, but never comes with it.
  const excludes = both === 0 && first * second * length > STANDARD_ERRORS ** 2;
  return excludes || correlation >= Math.max(LEAST_CORRELATION, STANDARD_ERRORS / Math.sqrt(length)) ? covariance : 0;
}

/** The events that happened in some cases but not in all, those nearest to half of the cases first. */
function optionalIn(cases: Set<string>[], isAmong: (key: string) => boolean = () => true): string[] {
  return [
    ...groupBy(
      cases.flatMap((each) => [...each]),
      (key) => key,
    ),
  ]
    .filter(([key, { length }]) => length < cases.length && isAmong(key))
    .sort((a, b) => Math.abs(2 * a[1].length - cases.length) - Math.abs(2 * b[1].length - cases.length))
    .slice(0, MOST_COMPARED)
    .map(([key]) => key);
}

function sampleOf<Item>(items: Item[]): Item[] {
  // Steps of the golden ratio cannot fall in step with any periodic pattern in the recording.
  return items.filter((_, at) => ((at * 0.618034) % 1) * items.length < REQUESTS_JUDGED);
}

function targetsOf({ calls }: RecordedVisit): Set<string> {
  return new Set(calls.map((call) => targetOf(call.visit)));
}

/** Where nearly every visit makes just one of its optional calls, as a gateway does, each of those is a variant. */
function alternativesIn(visits: RecordedVisit[]): RecordedVisit[][] | undefined {
  const cases = sampleOf(visits).map(targetsOf);
  const always = new Set([...cases[0]].filter((target) => cases.every((each) => each.has(target))));
  const single = cases.filter(({ size }) => size === always.size + 1).length;
  if (visits.length < 20 || single <= 0.95 * cases.length) return undefined;
  const sets = [...groupBy(visits, (visit) => [...targetsOf(visit)].sort().join('\n')).values()];
  return sets.length > 2 ? sets : undefined;
}

/**
 * Splits the visits by whether they make the call that other calls depend on most. Undefined if all calls are
 * independent.
 */
function splitByCall(visits: RecordedVisit[]): RecordedVisit[][] | undefined {
  const cases = sampleOf(visits).map(targetsOf);
  const optional = optionalIn(cases);
  const scores = optional.map((one) => sum(optional, (other) => (one === other ? 0 : dependence(cases, one, other))));
  const best = Math.max(0, ...scores);
  const target = optional[scores.indexOf(best)];
  return best > 0 ? [...groupBy(visits, (visit) => targetsOf(visit).has(target)).values()] : undefined;
}

/**
 * Separates failed visits if their mean duration differs, as with timeouts, so that they do not distort the fit of the
 * successes.
 */
function splitByFailure(visits: RecordedVisit[]): RecordedVisit[][] {
  const parts = [...groupBy(visits, ({ hasFailed }) => hasFailed).values()];
  const meansNs = parts.map((part) => sum(part, ({ durationNs }) => durationNs) / part.length);
  return Math.max(...meansNs) > UNLIKE * Math.min(...meansNs) ? parts : [visits];
}

/** Sets of one endpoint's visits within which the calls are independent, the largest first. */
export function variantsOf(visits: RecordedVisit[]): RecordedVisit[][] {
  const [open, settled]: RecordedVisit[][][] = [splitByFailure(visits), []];
  for (let next; (next = open.sort((a, b) => a.length - b.length).pop());) {
    const parts =
      alternativesIn(next) ?? (settled.length + open.length + 1 < MOST_VARIANTS ? splitByCall(next) : undefined);
    if (parts) open.push(...parts);
    else settled.push(next);
  }
  return settled.sort((a, b) => b.length - a.length);
}

/** A request's visits, each after its caller. */
export function visitsUnder(request: RecordedVisit): RecordedVisit[] {
  const visits = [request];
  for (const { calls } of visits) for (const { visit } of calls) visits.push(visit);
  return visits;
}

const callOf = (caller: RecordedVisit, callee: RecordedVisit): string => `${targetOf(caller)}\n${targetOf(callee)}`;
const callerIn = (call: string): string => call.split('\n')[0];

/**
 * Calls of different endpoints may depend on each other too, as when only the last of several to arrive stores the
 * result. The visits that lead to such a call get an endpoint of their own, so that the request can choose among them.
 */
export function separateLinkedCalls(requests: RecordedVisit[]): void {
  const cases = sampleOf(requests).map(
    (request) =>
      new Set(
        visitsUnder(request).flatMap((caller) => [
          targetOf(caller),
          ...caller.calls.map(({ visit }) => callOf(caller, visit)),
        ]),
      ),
  );
  const isChosen = (call: string): boolean =>
    call.includes('\n') && cases.some((each) => each.has(callerIn(call)) && !each.has(call));
  const optional = optionalIn(cases, isChosen);
  const areLinked = (one: string, other: string): boolean =>
    callerIn(one) !== callerIn(other) &&
    dependence(
      cases.filter((each) => each.has(callerIn(one)) && each.has(callerIn(other))),
      one,
      other,
    ) > 0;
  const linked = new Set(optional.filter((one) => optional.some((other) => areLinked(one, other))));
  if (linked.size === 0) return;
  for (const request of requests) {
    const leading = new Set<RecordedVisit>();
    for (const caller of visitsUnder(request).slice(1).reverse())
      if (caller.calls.some(({ visit }) => leading.has(visit) || linked.has(callOf(caller, visit))))
        leading.add(caller);
    for (const visit of leading) visit.endpoint += ' (more calls)';
  }
}
