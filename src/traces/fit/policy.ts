// Infers the balancing policy from which server each recorded request went to.
import { minIndex } from 'd3-array';
import type { ActiveServers } from '../together';
import type { Stays } from './waiting';

const STAYS_JUDGED = 20_000;
const MOST_SERVERS = 200;
/**
 * If random choice and shortest-queue would differ by fewer queued requests than this in total, the policies cannot be
 * told apart.
 */
const ENOUGH_EVIDENCE = 30;

/** To recognize round-robin, it must have been the turn of a busier server at least this often. */
const ENOUGH_CONFLICTS = 5;

const ROUNDS = 50;

/**
 * Whether most windows of requests are spread over the servers evenly, to within two requests. This shows round-robin
 * even where timestamps are rounded.
 */
function isEven(serverOf: Stays['serverOf'], count: number, servers: number): boolean {
  const size = ROUNDS * servers;
  const periods = Array.from({ length: Math.floor(count / size) }, (_, period) => {
    const counts = Array<number>(servers).fill(0);
    for (let stay = period * size; stay < (period + 1) * size; stay++) counts[serverOf(stay)]++;
    return Math.max(...counts) - Math.min(...counts) <= 2;
  });
  return periods.length >= 2 && periods.filter(Boolean).length > 0.8 * periods.length;
}

/** The likely policy, judged over the longest period in which the number of servers did not change. */
export function steadyPolicy(
  { arrivalsNs, takenNs, serverOf }: Stays,
  { steady: [from, to] }: ActiveServers,
): string | undefined {
  const numbers = new Map<number, number>();
  const servers = Array.from({ length: Math.min(to - from, STAYS_JUDGED) }, (_, at) => {
    const server = serverOf(from + at);
    if (!numbers.has(server)) numbers.set(server, numbers.size);
    return numbers.get(server) as number;
  });
  const [arrivals, taken] = [arrivalsNs, takenNs].map((values) => values.subarray(from, from + servers.length));
  return likelyPolicy({ arrivalsNs: arrivals, takenNs: taken, serverOf: (stay) => servers[stay] }, numbers.size);
}

/** Undefined where the recording does not tell. The stays have their measured times. */
function likelyPolicy({ arrivalsNs, takenNs, serverOf }: Stays, servers: number): string | undefined {
  const count = arrivalsNs.length;
  if (servers < 2 || servers > MOST_SERVERS || count < 20 * servers) return undefined;
  const ends = Array.from({ length: servers }, (): number[] => []);
  let [chosen, inTurn] = [0, 0];
  // For each policy, the total load that the servers it chose would have had.
  const held = { 'shortest-queue': 0, 'power-of-d': 0, random: 0 };
  const window = Array<number>(servers).fill(0);
  let distinct = 0;
  // When the next server in round-robin order was busier than another: how often it still got the request, and how
  // often not.
  const turns = { kept: 0, passed: 0, last: Array<number>(servers).fill(-1) };
  for (let stay = 0; stay < count; stay++) {
    const [server, nowNs] = [serverOf(stay), arrivalsNs[stay]];
    const loads = ends.map((own, at) => (ends[at] = own.filter((endNs) => endNs > nowNs).slice(-100)).length);
    chosen += loads[server];
    const due = minIndex(turns.last);
    if (loads[due] > Math.min(...loads)) turns[server === due ? 'kept' : 'passed']++;
    turns.last[server] = stay;
    loads.sort((a, b) => a - b);
    held['shortest-queue'] += loads[0];
    loads.forEach((load, rank) => {
      held.random += load / servers;
      held['power-of-d'] += (load * (2 * (servers - rank) - 1)) / servers ** 2;
    });
    ends[server].push(nowNs + takenNs[stay]);
    // In a rotation, any run of as many choices as there are servers has each of them once.
    if (window[server]++ === 0) distinct++;
    if (stay >= servers && --window[serverOf(stay - servers)] === 0) distinct--;
    if (distinct >= 0.9 * servers) inTurn++;
  }
  const rotates = inTurn > 0.9 * count || isEven(serverOf, count, servers);
  // Under light load round-robin seldom meets a busy server, so it looks the same as a policy that avoids them.
  if (rotates && turns.kept + turns.passed < ENOUGH_CONFLICTS) return undefined;
  if (rotates && turns.passed > 10 * turns.kept) return 'shortest-queue';
  if (rotates && (turns.kept > turns.passed || isEven(serverOf, count, servers))) return 'round-robin';
  if (held.random - held['shortest-queue'] < ENOUGH_EVIDENCE) return undefined;
  return Object.entries(held).sort((a, b) => Math.abs(a[1] - chosen) - Math.abs(b[1] - chosen))[0][0];
}
