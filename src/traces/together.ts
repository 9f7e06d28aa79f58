// What a recording shows of its own extent: which servers were at work together, and when it was not recording.
import { max, sum } from 'd3-array';

export interface Team {
  /** How many servers were at work: the median over the requests or, where more came with more traffic, the most. */
  size: number;
  /** The same as a mean over time. */
  meanSize: number;
  /** How many there were in all. */
  seen: number;
  /** The fewest and the most at work, leaving out the shortest spells. */
  range: [fewest: number, most: number];
  /** The longest stretch of requests that had `size` of them. */
  steady: [from: number, to: number];
}

/**
 * A server counts from its first request to its last, and on to an end of the recording that it may have missed by
 * chance. `serverOf` gives a number from 0 for each request in order of arrival, or −1.
 */
export function teamOf(arrivalsNs: Float64Array, serverOf: (request: number) => number): Team {
  const requests = arrivalsNs.length;
  const servers = new Map<number, { first: number; last: number; longestGap: number }>();
  for (let at = 0; at < requests; at++) {
    const number = serverOf(at);
    const server = servers.get(number);
    if (server) [server.longestGap, server.last] = [Math.max(server.longestGap, at - server.last), at];
    else if (number >= 0) servers.set(number, { first: at, last: at, longestGap: 0 });
  }
  // The more servers there are, the longer one may go without a request, so each answer is the start of the next.
  let [size, team] = [0, teamWith(arrivalsNs, [...servers.values()], 0)];
  while (team.size > size) team = teamWith(arrivalsNs, [...servers.values()], (size = team.size));
  return team;
}

const TURNS_MISSED_BY_CHANCE = 10;
const GROWN = 1.3;
const SHORTEST_SPELL = 0.05;

function teamWith(
  arrivalsNs: Float64Array,
  servers: { first: number; last: number; longestGap: number }[],
  size: number,
): Team {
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
  const spells = changes.map(({ at, by }, index) => ({
    from: at,
    to: changes[index + 1]?.at ?? at,
    size: (count += by),
  }));
  spells.sort((a, b) => a.size - b.size || b.to - b.from - (a.to - a.from));
  const sizeAt = (share: number): number => {
    let passed = 0;
    return Math.max(1, spells.find(({ from, to }) => (passed += to - from) > share * requests)?.size ?? 1);
  };
  const nsOf = ({ from, to }: { from: number; to: number }): number =>
    arrivalsNs[Math.min(to, requests - 1)] - arrivalsNs[Math.min(from, requests - 1)];
  const rateWith = (wanted: number): number => {
    const own = spells.filter((spell) => spell.size === wanted);
    return sum(own, ({ from, to }) => to - from) / sum(own, nsOf);
  };
  const [fewest, usual, most] = [SHORTEST_SPELL, 0.5, 1 - SHORTEST_SPELL].map(sizeAt);
  // Servers that a deploy adds for a while bring no traffic.
  const chosen = rateWith(most) > GROWN * rateWith(usual) ? most : usual;
  const { from = 0, to = 0 } = spells.find((spell) => spell.size === chosen) ?? {};
  const meanSize = sum(spells, (spell) => Math.max(1, spell.size) * nsOf(spell)) / nsOf({ from: 0, to: requests });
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
/** More gaps than this are the rhythm of the traffic, unless they only set a few stray requests apart from the rest. */
const MOST_PAUSES = 3;
const STRAY_SHARE = 0.2;

export interface Pauses {
  /** The requests that follow one, in their order. */
  after: number[];
  pausedNs: number;
  /** The mean of the other gaps. */
  gapNs: number;
}

/** There are none where they would hardly lower the rate. */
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
