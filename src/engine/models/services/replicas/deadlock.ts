import { NO_TIMER } from '../../../kernel/timers';
import { quoted } from '../../../options';
import type { Connections } from '../calls/connections';
import { callerName } from '../calls/route';
import { type Attempt, type Records, type Strand, StrandState } from '../records';

/** A visit, an attempt, a caller's connection pool, a pool that steps hold, or a replica, which stands for its threads. */
type Party = object;

const MOST_NAMED = 8;
const BLOCKED = [StrandState.WaitingForThread, StrandState.WaitingForPermit, StrandState.Forked];

/** Who waits for whom at one instant. A party can move if it moves by itself, or if any that may release it can. */
class Waits {
  readonly moving = new Set<Party>();
  /** For the threads, connections and pools that something waits for. */
  readonly names = new Map<Party, string>();
  private readonly awaited = new Map<Party, Party[]>();
  private readonly released = new Map<Party, Party[]>();

  waits(party: Party, other: Party): void {
    append(this.awaited, party, other);
    this.mayRelease(other, party);
  }

  mayRelease(party: Party, other: Party): void {
    append(this.released, party, other);
  }

  /** The names on one circle of parties that can never move. */
  circle(): string[] {
    const { moving, names, awaited, released } = this;
    // A set's loop also meets what is added during it.
    for (const party of moving) for (const other of released.get(party) ?? []) moving.add(other);
    const trail = new Set<Party>();
    let party = [...names.keys()].find((each) => !moving.has(each));
    for (; party && !trail.has(party); party = awaited.get(party)?.[0]) trail.add(party);
    const walked = [...trail];
    return party ? walked.slice(walked.indexOf(party)).flatMap((each) => names.get(each) ?? []) : [];
  }
}

function append(lists: Map<Party, Party[]>, key: Party, entry: Party): void {
  if (!lists.get(key)?.push(entry)) lists.set(key, [entry]);
}

function addAttempt(waits: Waits, attempt: Attempt, connections: Connections): void {
  const { call, visit } = attempt;
  const { route, strand } = call;
  const pool = connections.poolOf(call);
  if (attempt.isTimeoutPending || call.isDeadlinePending || call.timer !== NO_TIMER) waits.moving.add(attempt);
  if (strand) {
    waits.waits(strand.visit, attempt);
    waits.mayRelease(strand.visit, attempt);
  }
  if (attempt.previousAttempt) {
    waits.mayRelease(attempt.previousAttempt, attempt);
    waits.mayRelease(attempt, attempt.previousAttempt);
  }
  if (pool && !attempt.hasConnection) {
    waits.names.set(pool, `every connection from ${quoted(callerName(call))} to ${quoted(route.service.name)}`);
    return waits.waits(attempt, pool);
  }
  if (pool) waits.waits(pool, attempt);
  // Without a visit it is on the network, or lost in a silent crash, which is another matter.
  if (!visit) return void waits.moving.add(attempt);
  waits.waits(attempt, visit);
  const canLeave = !visit.hasHadCore && (route.cancel === 'waiting' || route.isTied);
  if (canLeave || route.cancel === 'always') waits.mayRelease(attempt, visit);
}

function addPermits(waits: Waits, { permits, state, visit }: Strand): void {
  permits?.forEach((pool, at) => {
    if (state !== StrandState.WaitingForPermit || at < permits.length - 1) return waits.waits(pool, visit);
    const ofKey = pool.key === null ? '' : ` for key ${pool.key}`;
    waits.names.set(pool, `all of the pool ${quoted(pool.name)}${ofKey} on ${quoted(visit.replica.name)}`);
    waits.waits(visit, pool);
  });
}

/** Says which threads, connections or pools wait for one another for ever, if any do. Call it between events. */
export function findDeadlock(nowNs: number, records: Records, connections: Connections): string | undefined {
  const waits = new Waits();
  for (const visit of records.visitsUnderWay()) {
    const { replica, attempt } = visit;
    const isToBeCancelled = [attempt.leavesAtNs, attempt.stopsAtNs].some((ns) => ns >= nowNs && ns < Infinity);
    if (attempt.isCancelled && isToBeCancelled) waits.moving.add(visit);
    if (visit.hasThread) waits.waits(replica, visit);
    else {
      waits.names.set(replica, `every thread of ${quoted(replica.name)}`);
      waits.waits(visit, replica);
    }
  }
  for (const strand of records.strandsUnderWay()) {
    const mayTimeOut = strand.state === StrandState.WaitingForThread && strand.timer !== NO_TIMER;
    if (mayTimeOut || (!BLOCKED.includes(strand.state) && !strand.call?.open)) waits.moving.add(strand.visit);
    addPermits(waits, strand);
  }
  for (const attempt of records.attemptsUnderWay()) if (attempt.isOpen) addAttempt(waits, attempt, connections);

  const circle = waits.circle();
  if (circle.length === 0) return undefined;
  const named = circle.slice(0, MOST_NAMED).join(', and ');
  const more = circle.length > MOST_NAMED ? `, and ${circle.length - MOST_NAMED} more such` : '';
  const remedy = circle.some((name) => name.startsWith('all of the pool'))
    ? 'Take pools in one order everywhere and never one inside itself, or give the calls a `timeout` with `cancel: always`.'
    : 'Raise `threads` or `connections`, or give the calls in this loop a `timeout`.';
  return (
    `Deadlock within ${Number((nowNs / 1e9).toPrecision(3))} s: ${named}${more} is held by a visit or call that waits ` +
    `for ${circle.length === 1 ? 'one of them' : 'another of these'}. ${remedy}`
  );
}
