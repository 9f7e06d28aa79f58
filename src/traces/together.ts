// Finds how many servers were active at a time in a recording, and where the recording was paused.
import { max, sum } from 'd3-array';

export interface ActiveServers {
  /**
   * How many servers were active: the median over the requests, or the maximum if servers were added as traffic grew.
   */
  size: number;
  /** The same as a mean over time. */
  meanSize: number;
  /** How many there were in all. */
  seen: number;
  /** The fewest and the most that were active, ignoring brief periods. */
  range: [fewest: number, most: number];
  /** The longest range of requests during which `size` servers were active. */
  steady: [from: number, to: number];
}

/**
 * A server is active from its first request to its last. If that is near the start or end of the recording, the gap is
 * taken as chance and it is active there too. `serverOf` gives a number from 0 for each request in order of arrival, or
 * −1.
 */
export function activeServersOf(arrivalsNs: Float64Array, serverOf: (request: number) => number): ActiveServers {
  const requests = arrivalsNs.length;
  const servers = new Map<number, { first: number; last: number; longestGap: number }>();
  for (let at = 0; at < requests; at++) {
    const number = serverOf(at);
    const server = servers.get(number);
    if (server) [server.longestGap, server.last] = [Math.max(server.longestGap, at - server.last), at];
    else if (number >= 0) servers.set(number, { first: at, last: at, longestGap: 0 });
  }
  // The more servers there are, the longer one may go without a request. So this repeats with each result until it
  // stops growing.
  let [size, active] = [0, activeServersWith(arrivalsNs, [...servers.values()], 0)];
  while (active.size > size) active = activeServersWith(arrivalsNs, [...servers.values()], (size = active.size));
  return active;
}

const TURNS_MISSED_BY_CHANCE = 10;
const GROWN = 1.3;
const SHORTEST_PERIOD = 0.05;

function activeServersWith(
  arrivalsNs: Float64Array,
  servers: { first: number; last: number; longestGap: number }[],
  size: number,
): ActiveServers {
  const requests = arrivalsNs.length;
  const changes = servers.flatMap(({ first, last, longestGap }) => {
    const chance = Math.max(3 * longestGap, TURNS_MISSED_BY_CHANCE * size);
    return [
      { at: first <= chance ? 0 : first, by: 1 },
      { at: requests - last <= chance ? requests : last + 1, by: -1 },
    ];
  });
  changes.sort((a, b) => a.at - b.at);
  let count = 0;
  const periods = changes.map(({ at, by }, index) => ({
    from: at,
    to: changes[index + 1]?.at ?? at,
    size: (count += by),
  }));
  periods.sort((a, b) => a.size - b.size || b.to - b.from - (a.to - a.from));
  const sizeAt = (share: number): number => {
    let passed = 0;
    return Math.max(1, periods.find(({ from, to }) => (passed += to - from) > share * requests)?.size ?? 1);
  };
  const nsOf = ({ from, to }: { from: number; to: number }): number =>
    arrivalsNs[Math.min(to, requests - 1)] - arrivalsNs[Math.min(from, requests - 1)];
  const rateWith = (wanted: number): number => {
    const own = periods.filter((period) => period.size === wanted);
    return sum(own, ({ from, to }) => to - from) / sum(own, nsOf);
  };
  const [fewest, usual, most] = [SHORTEST_PERIOD, 0.5, 1 - SHORTEST_PERIOD].map(sizeAt);
  // Extra servers count only if traffic grew with them. Those of a rolling deploy bring none.
  const chosen = rateWith(most) > GROWN * rateWith(usual) ? most : usual;
  const { from = 0, to = 0 } = periods.find((period) => period.size === chosen) ?? {};
  const meanSize = sum(periods, (period) => Math.max(1, period.size) * nsOf(period)) / nsOf({ from: 0, to: requests });
  return {
    size: chosen,
    meanSize: (fewest < most && meanSize) || chosen,
    seen: servers.length,
    range: [fewest, most],
    steady: [from, to],
  };
}

/** A gap is a pause in the recording if it is this many times the mean of the others, and at least a few seconds. */
const PAUSE_RATIO = 100;
const SHORTEST_PAUSE_NS = 5e9;
/**
 * With more long gaps than this, they are part of the traffic's pattern, unless they only separate a few stray requests
 * from the rest.
 */
const MOST_PAUSES = 3;
const STRAY_SHARE = 0.2;

export interface Pauses {
  /** The index of the first request after each pause, in rising order. */
  after: number[];
  pausedNs: number;
  /** The mean of the other gaps. */
  gapNs: number;
}

/** Gaps that add up to too little to lower the request rate noticeably are not pauses. */
export function pausesIn(arrivalsNs: ArrayLike<number>): Pauses {
  const gaps = arrivalsNs.length - 1;
  const spanNs = arrivalsNs[gaps] - arrivalsNs[0];
  const gapOf = (request: number): number => arrivalsNs[request] - arrivalsNs[request - 1];
  const long: number[] = [];
  for (let request = 1; request <= gaps; request++) if (gapOf(request) >= SHORTEST_PAUSE_NS) long.push(request);
  long.sort((a, b) => gapOf(b) - gapOf(a));
  let [sumNs, count, pausedNs] = [0, 0, 0];
  long.slice(0, Math.floor(gaps / 8)).forEach((request, rank) => {
    sumNs += gapOf(request);
    const restNs = (spanNs - sumNs) / (gaps - rank - 1);
    if (restNs > 0 && gapOf(request) > PAUSE_RATIO * restNs && sumNs > spanNs / 20)
      [count, pausedNs] = [rank + 1, sumNs];
  });
  const after = long.slice(0, count).sort((a, b) => a - b);
  const longest = max([...after, gaps + 1], (end, at) => end - (after[at - 1] ?? 0)) ?? 0;
  if (count > MOST_PAUSES && longest < (1 - STRAY_SHARE) * gaps)
    return { after: [], pausedNs: 0, gapNs: spanNs / gaps };
  return { after, pausedNs, gapNs: (spanNs - pausedNs) / (gaps - count) };
}
