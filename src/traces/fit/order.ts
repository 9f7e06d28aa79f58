// Tests whether a service's replicas look like so many workers that take requests in order of arrival.
import { mean, variance } from 'd3-array';
import { sortStably } from '../../engine/workload/sorting';
import { type Periods, periodsAt, shareBySlope, slopeOf, Timeline } from './sharing';
import { type Contradiction, takeWaitingOut } from './waiting';

export interface InOrder {
  /** Without the time in the queue. */
  periods: Periods;
  contradiction?: Contradiction;
  /** Enough requests found every worker busy for the lack of a contradiction to mean something. */
  hasQueued: boolean;
  /** Those that should have queued would have had to work far less than the others, so they did not queue. */
  isTooQuick: boolean;
}

const FEWEST_QUEUED = 20;
const LEAST_QUEUED_SHARE = 0.02;
/** Two means of work are alike down to this ratio, or within this many standard errors. */
const ALIKE = 0.8;
const SPREAD = 4;

export function inOrder(periods: Periods, workers: number): InOrder {
  const { startsNs, takenNs, places } = periods;
  const order = sortStably(startsNs.slice()) ?? Uint32Array.from(startsNs.keys());
  const stays = order.filter((period) => places[period] >= 0 && takenNs[period] > 0);
  const [arrivalsNs, ownNs] = [startsNs, takenNs].map((values) => new Float64Array(stays).map((at) => values[at]));
  const contradiction = takeWaitingOut({ arrivalsNs, takenNs: ownNs, serverOf: (at) => places[stays[at]] }, workers);
  const workNs = takenNs.slice();
  stays.forEach((period, stay) => (workNs[period] = ownNs[stay]));
  const hasWaited = (stay: number): boolean => ownNs[stay] < takenNs[stays[stay]] - 1;
  const [queued, others] = [true, false].map((wanted) => ownNs.filter((_, stay) => hasWaited(stay) === wanted));
  const [queuedNs = 0, othersNs = 0] = [mean(queued), mean(others)];
  const errorNs = Math.sqrt((variance(ownNs) ?? 0) * (1 / queued.length + 1 / others.length));
  const isShorter = queuedNs < ALIKE * othersNs;
  return {
    periods: { ...periods, startsNs: startsNs.map((ns, at) => ns + takenNs[at] - workNs[at]), takenNs: workNs },
    contradiction,
    hasQueued: queued.length >= Math.max(FEWEST_QUEUED, LEAST_QUEUED_SHARE * stays.length) && !isShorter,
    isTooQuick: queued.length >= FEWEST_QUEUED && isShorter && othersNs - queuedNs > SPREAD * errorNs,
  };
}

/** Inference looks at this many periods, in stretches from all over the recording. */
const MOST_PERIODS = 100_000;
const STRETCHES = 12;

export function timelineOfPart(periods: Periods, isKept: (fromNs: number, toNs: number) => boolean): Timeline {
  const { startsNs } = periods;
  const lengthNs = (startsNs.reduce((most, ns) => Math.max(most, ns), 0) + 1) / STRETCHES;
  const isSampled = (ns: number): boolean => (ns / lengthNs) % 1 < MOST_PERIODS / startsNs.length;
  const chosen = Uint32Array.from(startsNs.keys()).filter(
    (at) => isSampled(startsNs[at]) && isKept(startsNs[at], startsNs[at]),
  );
  return new Timeline(periodsAt(periods, chosen));
}

/** In standard errors. A slow spell alone makes long requests meet each other, so this asks for much. */
export const CLEAR_SLOPE = 6;

/**
 * Where requests that each had a worker still slowed each other down, the workers share fewer cores. Returns how much
 * more of the CPU they would then use, if that is at least twice as much.
 */
export function hiddenSharing(timeline: Timeline, workers: number): number | undefined {
  if (workers === 1 || slopeOf(timeline, timeline.periods.takenNs, 1) < CLEAR_SLOPE) return undefined;
  const { share } = shareBySlope(timeline, 1);
  const ratio = (mean(timeline.aloneNs(share, 1)) ?? 0) / (mean(timeline.periods.takenNs) ?? 1);
  const factor = workers * share * ratio;
  return factor >= 2 ? factor : undefined;
}
