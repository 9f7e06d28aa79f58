// How much requests slow each other down on shared cores, and how long each would have taken alone.
//
// A request spends a share of its time on a core, and waits for the rest. While n requests are in progress on c shared
// cores, they behave as a closed queueing network, whose speed is known for any distributions (Baskett, Chandy, Muntz
// and Palacios, 1975). Adding up that speed over a request's time gives its time alone.
import { group as groupBy, mean, min, range, sum } from 'd3-array';
import { sortStably } from '../../engine/workload/sorting';

/** Stretches of time in which requests are at a service, and not awaiting a call. */
export interface Periods {
  startsNs: Float64Array;
  takenNs: Float64Array;
  /** The replica or machine whose cores each one uses, or −1 where that is not known. */
  places: Int32Array;
  /** Periods of one kind are the same part of the same endpoint. */
  kinds: Int32Array;
}

export function periodsAt(periods: Periods, chosen: ArrayLike<number>): Periods {
  const { startsNs, takenNs, places, kinds } = periods;
  return {
    startsNs: Float64Array.from(chosen, (at) => startsNs[at]),
    takenNs: Float64Array.from(chosen, (at) => takenNs[at]),
    places: Int32Array.from(chosen, (at) => places[at]),
    kinds: Int32Array.from(chosen, (at) => kinds[at]),
  };
}

/** The speed of each of `n` requests in progress, where 1 is that of a request alone on a whole core. */
function speedOf(n: number, share: number, cores: number): number {
  if (n <= cores) return 1;
  if (share > 0.9999 || n > 2000) return Math.min(1, cores / (share * n));
  let [weight, total, busy] = [1, 1, 0];
  for (let running = 1; running <= n; running++) {
    const used = Math.min(running, cores);
    weight *= ((n - running + 1) * share) / ((1 - share) * used);
    total += weight;
    busy += weight * used;
    if (total > 1e200) [weight, total, busy] = [weight / total, 1, busy / total];
  }
  return busy / total / (share * n);
}

/** How many periods were in progress in each place, from moment to moment. */
export class Timeline {
  /** For each period, the others in progress when it began. */
  readonly found: Int32Array;
  /** Each event is the start of a period, or with `~` its end. */
  private readonly events: Int32Array;
  private readonly timesNs: Float64Array;

  constructor(readonly periods: Periods) {
    const { startsNs, takenNs, places } = periods;
    const { length } = startsNs;
    // Ends come first, so that they sort before starts at the same instant.
    const timesNs = new Float64Array(2 * length);
    for (let at = 0; at < length; at++) {
      timesNs[at] = startsNs[at] + takenNs[at];
      timesNs[length + at] = startsNs[at];
    }
    const order = sortStably(timesNs) ?? Uint32Array.from(timesNs.keys());
    this.timesNs = timesNs;
    this.events = new Int32Array(order).map((at) => (at < length ? ~at : at - length));
    this.found = new Int32Array(length);
    const levels: number[] = [];
    for (const event of this.events) {
      const period = event < 0 ? ~event : event;
      const place = places[period];
      if (place < 0 || !(takenNs[period] > 0)) continue;
      if (event >= 0) this.found[period] = levels[place] ?? 0;
      levels[place] = (levels[place] ?? 0) + (event < 0 ? -1 : 1);
    }
  }

  /** How long each period would have taken alone, if `share` of that time is spent on one of `cores` shared cores. */
  aloneNs(share: number, cores: number): Float64Array {
    const { events, timesNs } = this;
    const { takenNs, places } = this.periods;
    const aloneNs = takenNs.slice();
    const speeds = [1];
    const states: { level: number; atNs: number; doneNs: number }[] = [];
    for (let at = 0; at < events.length; at++) {
      const isEnd = events[at] < 0;
      const period = isEnd ? ~events[at] : events[at];
      if (places[period] < 0 || !(takenNs[period] > 0)) continue;
      const state = (states[places[period]] ??= { level: 0, atNs: 0, doneNs: 0 });
      state.doneNs += (timesNs[at] - state.atNs) * (speeds[state.level] ??= speedOf(state.level, share, cores));
      state.atNs = timesNs[at];
      state.level += isEnd ? -1 : 1;
      aloneNs[period] = isEnd ? Math.max(0, state.doneNs - aloneNs[period]) : state.doneNs;
    }
    return aloneNs;
  }
}

export interface ShareEstimate {
  share: number;
  /** 0 where the recording allows that there is no CPU time at all. */
  least: number;
  most: number;
}

export const ANY_SHARE: ShareEstimate = { share: 1, least: 0, most: 1 };

const SHARES = [0.004, 0.01, 0.02, 0.04, 0.07, 0.11, 0.16, 0.22, 0.3, 0.4, 0.5, 0.65, 0.8, 1];
/** Standard errors to each side. */
const SPREAD = 2.2;
/** A time counts as at most this many times the mean of its kind, so that a few outliers do not decide. */
const LONGEST = 5;
/** With fewer periods that found every core possibly taken, nothing is inferred. */
const FEWEST_CROWDED = 20;

/**
 * In standard errors, how much longer periods are when they find more than `cores` in progress. A request's own length
 * does not depend on what it finds, so this is near 0 once the right slowdown has been taken out of `timesNs`.
 */
export function slopeOf(
  { found, periods: { kinds } }: Pick<Timeline, 'found' | 'periods'>,
  timesNs: Float64Array,
  cores: number,
): number {
  let [total, squares] = [0, 0];
  for (const own of membersOf(kinds)) {
    const mostNs = LONGEST * (mean(own, (at) => timesNs[at]) ?? 0);
    const meanNs = mean(own, (at) => Math.min(mostNs, timesNs[at])) ?? 0;
    const meanCrowd = mean(own, (at) => Math.max(0, found[at] + 1 - cores)) ?? 0;
    for (const at of own) {
      const product = (Math.min(mostNs, timesNs[at]) - meanNs) * (Math.max(0, found[at] + 1 - cores) - meanCrowd);
      total += product;
      squares += product * product;
    }
  }
  return total / Math.sqrt(squares) || 0;
}

const members = new WeakMap<Int32Array, number[][]>();

function membersOf(kinds: Int32Array): number[][] {
  const known = members.get(kinds) ?? [...groupBy(kinds.keys(), (at) => kinds[at]).values()];
  members.set(kinds, known);
  return known;
}

/** The share of time on a core that explains how much slower requests are in company. */
export function shareBySlope(timeline: Timeline, cores: number): ShareEstimate {
  if (sum(timeline.found, (others) => Number(others >= cores)) < FEWEST_CROWDED) return ANY_SHARE;
  const slopes = SHARES.map((share) => slopeOf(timeline, timeline.aloneNs(share, cores), cores));
  const curve = SHARES.slice(1).flatMap((to, at) =>
    range(1, 41).map((step) => ({
      share: SHARES[at] + ((to - SHARES[at]) * step) / 40,
      width: to - SHARES[at],
      misfit: (slopes[at] + ((slopes[at + 1] - slopes[at]) * step) / 40) ** 2,
    })),
  );
  const best = min(curve, ({ misfit }) => misfit) ?? 0;
  const allowed = curve.filter(({ misfit }) => misfit <= best + SPREAD ** 2);
  const likelihoods = allowed.map(({ misfit, width }) => width * Math.exp((best - misfit) / 2));
  return {
    share: sum(allowed, ({ share }, at) => share * likelihoods[at]) / sum(likelihoods),
    least: allowed[0] === curve[0] ? 0 : allowed[0].share,
    most: allowed[allowed.length - 1].share,
  };
}
