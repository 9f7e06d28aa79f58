// A measured time is work plus waiting. On a server that works on c requests at a time, in order, a request starts
// when it has arrived and a core is free, and its work is its end less that start.
import TinyQueue from 'tinyqueue';
import { formatCount } from '../error';

/**
 * Requests on servers, in order of arrival. A stay lasts from when a request reaches its server until it ends there.
 */
export interface Stays {
  arrivalsNs: Float64Array;
  takenNs: Float64Array;
  serverOf(stay: number): number;
  /** From each arrival until the stay began. */
  leadsNs?: Float64Array;
}

/** Evidence that the servers have more cores than were given. */
export interface Contradiction {
  /** The share of stays that ended while every core should have been busy with an earlier one. */
  share: number;
  /** The number of cores that would explain those stays. */
  cores: number;
}

interface Job {
  stay: number;
  server: Server;
  /** Of its next event: its arrival, and then its end. */
  atNs: number;
  arrivedAtNs: number;
  /** NaN while it has no core. */
  startedAtNs: number;
  state: 'coming' | 'held' | 'ended';
}

interface Server {
  /** In the order in which they started. */
  running: Job[];
  /** From `first` on. Some may have ended. */
  waiting: Job[];
  first: number;
}

/** Timestamps are usually truncated to milliseconds, so a smaller difference proves no order. */
const TOLERANCE_NS = 2e6;
const TOLERATED_SHARE = 0.01;
const MOST_COUNTED = 1000;

/** Replaces each of `takenNs` by its work. */
export function takeWaitingOut(
  { arrivalsNs, takenNs, serverOf, leadsNs }: Stays,
  cores: number,
): Contradiction | undefined {
  const servers: Server[] = [];
  const events = new TinyQueue<Job>([], (a, b) => a.atNs - b.atNs);
  const needed: number[] = [];
  let overtakers = 0;

  function arrive(job: Job): void {
    const { running, waiting } = job.server;
    if (running.length < cores) job.startedAtNs = job.atNs;
    (running.length < cores ? running : waiting).push(job);
    job.state = 'held';
    job.atNs += takenNs[job.stay];
    takenNs[job.stay] = 0;
    events.push(job);
  }

  /**
   * A job ended while it should still have been waiting. It must have had a core, so it takes that of the job that
   * started last, and no core time is counted twice.
   */
  function overtake(job: Job): void {
    const { running, waiting, first } = job.server;
    const loser = running[running.length - 1];
    const startedAtNs = Math.max(loser.startedAtNs, job.arrivedAtNs);
    takenNs[job.stay] = job.atNs - startedAtNs;
    takenNs[loser.stay] += startedAtNs - loser.startedAtNs;
    loser.startedAtNs = job.atNs;
    const margins = [job.arrivedAtNs - loser.arrivedAtNs, job.atNs - job.arrivedAtNs, loser.atNs - job.atNs];
    if (Math.min(...margins) <= TOLERANCE_NS || ++overtakers > MOST_COUNTED) return;
    const ahead = waiting
      .slice(first, first + MOST_COUNTED)
      .filter((each) => each.state === 'held' && each.arrivedAtNs < job.arrivedAtNs);
    needed.push(cores + ahead.length + 1);
  }

  function end(job: Job): void {
    const { server } = job;
    job.state = 'ended';
    if (Number.isNaN(job.startedAtNs)) return overtake(job);
    takenNs[job.stay] += job.atNs - job.startedAtNs;
    server.running.splice(server.running.indexOf(job), 1);
    while (server.first < server.waiting.length && server.running.length < cores) {
      const next = server.waiting[server.first++];
      if (next.state === 'ended') continue;
      next.startedAtNs = job.atNs;
      server.running.push(next);
    }
    if (server.first * 2 > server.waiting.length)
      [server.waiting, server.first] = [server.waiting.slice(server.first), 0];
  }

  for (let stay = 0; stay <= arrivalsNs.length; stay++) {
    const nowNs = stay < arrivalsNs.length ? arrivalsNs[stay] : Number.MAX_VALUE;
    while ((events.peek()?.atNs ?? Infinity) <= nowNs) {
      const job = events.pop() as Job;
      if (job.state === 'coming') arrive(job);
      else end(job);
    }
    if (stay === arrivalsNs.length) break;
    const server = (servers[serverOf(stay)] ??= { running: [], waiting: [], first: 0 });
    const atNs = nowNs + (leadsNs?.[stay] ?? 0);
    events.push({ stay, server, atNs, arrivedAtNs: atNs, startedAtNs: NaN, state: 'coming' });
  }
  const share = overtakers / arrivalsNs.length;
  return share > TOLERATED_SHARE ? { share, cores: Math.max(...needed) } : undefined;
}

export function contradictionInWords({ share, cores }: Contradiction, given: number): string {
  const found = `${Math.round(100 * share)}% of the requests ended while every core should have been busy with an earlier one`;
  const cause = `a server seems to work on at least ${formatCount(cores)} at once, or to share its cores among them`;
  return `the recording contradicts ${formatCount(given)} ${given === 1 ? 'core' : 'cores'}: ${found}; ${cause}`;
}
