// Which policy the recorded choices of server look like.
import { minIndex } from 'd3-array';
import type { Team } from '../together';
import type { Stays } from './waiting';

const STAYS_JUDGED = 20_000;
const MOST_SERVERS = 200;
/** With fewer busy servers to avoid than this, over all choices, every policy looks the same. */
const ENOUGH_EVIDENCE = 30;

/** Fewer turns than this that fell to a busier server show no rotation's indifference. */
const ENOUGH_CONFLICTS = 5;

const ROUNDS = 50;

/** Whether most stretches give each server its share to a request or two, which rounded stamps cannot hide. */
function isEven(serverOf: Stays['serverOf'], count: number, servers: number): boolean {
  const size = ROUNDS * servers;
  const stretches = Array.from({ length: Math.floor(count / size) }, (_, stretch) => {
    const counts = Array<number>(servers).fill(0);
    for (let stay = stretch * size; stay < (stretch + 1) * size; stay++) counts[serverOf(stay)]++;
    return Math.max(...counts) - Math.min(...counts) <= 2;
  });
  return stretches.length >= 2 && stretches.filter(Boolean).length > 0.8 * stretches.length;
}

/** Judged while the servers stayed the same. */
export function steadyPolicy(
  { arrivalsNs, takenNs, serverOf }: Stays,
  { steady: [from, to] }: Team,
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
  // What the chosen servers would have held in all, under each policy.
  const held = { 'shortest-queue': 0, 'power-of-d': 0, random: 0 };
  const window = Array<number>(servers).fill(0);
  let distinct = 0;
  // Where the server whose turn it was held more than another: how often it got the request, and how often not.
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
  // A quiet rotation seldom meets a busy server, and so looks as if it avoided them.
  if (rotates && turns.kept + turns.passed < ENOUGH_CONFLICTS) return undefined;
  if (rotates && turns.passed > 10 * turns.kept) return 'shortest-queue';
  if (rotates && (turns.kept > turns.passed || isEven(serverOf, count, servers))) return 'round-robin';
  if (held.random - held['shortest-queue'] < ENOUGH_EVIDENCE) return undefined;
  return Object.entries(held).sort((a, b) => Math.abs(a[1] - chosen) - Math.abs(b[1] - chosen))[0][0];
}
