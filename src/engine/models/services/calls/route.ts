import type { Roster } from '../../../balancing/roster';
import type { TimeoutList } from '../../../kernel/timeouts';
import type { Replica, Service } from '../fleet/service';
import type { Tally } from '../results/tally';
import type { CallOptions, RetryOptions } from '../scenario/call-options';
import type { Endpoint } from '../scenario/topology';
import type { Balancer, Choosing } from './balancer';
import type { Breaker } from './breaker';
import type { Budget } from './budget';
import type { Hedge } from './hedge';
import type { Link } from './link';
import type { StickyConnections } from './sticky';

/** What a route reads of a call, and where it notes the replicas that the call has tried. */
interface Routed extends Choosing {
  readonly target: Replica | null;
  readonly failedOn: Replica | null;
  tried: number[] | null;
  triedCount: number;
}

/** How one client or step calls: its options, and the state that it shares with others. What it lacks is null. */
export class Route {
  readonly service: Service;
  /** That of its service. */
  readonly tally: Tally;
  readonly balancer: Balancer;
  /** The number of the first caller's connection pool. */
  readonly connections: number | null;
  readonly hedge: Hedge | null;
  readonly budget: Budget | null;
  readonly breaker: Breaker | null;
  readonly sticky: StickyConnections | null;
  /** Each zone's own roster, with `locality: zone`. */
  readonly zoneRosters: Roster[] | null;
  readonly retry: RetryOptions | null;
  readonly timeout: TimeoutList | null;
  readonly isTimedFromConnection: boolean;
  readonly deadline: TimeoutList | null;
  readonly cancel: CallOptions['cancel'];
  readonly redraw: boolean;
  readonly isTied: boolean;
  private readonly mayTryAgain: boolean;
  /** Whether every attempt may go to any replica on the roster. */
  private readonly isPlain: boolean;

  constructor(
    readonly link: Link,
    readonly endpoint: Endpoint,
    options: CallOptions,
    state: Pick<
      Route,
      'balancer' | 'connections' | 'hedge' | 'budget' | 'breaker' | 'sticky' | 'timeout' | 'deadline' | 'zoneRosters'
    >,
  ) {
    this.service = link.service;
    this.tally = link.service.meters.tally;
    this.balancer = state.balancer;
    this.connections = state.connections;
    this.hedge = state.hedge;
    this.budget = state.budget;
    this.breaker = state.breaker;
    this.sticky = state.sticky;
    this.zoneRosters = state.zoneRosters;
    this.retry = options.retry ?? null;
    this.timeout = state.timeout;
    this.isTimedFromConnection = options.timeoutFrom === 'connection';
    this.deadline = state.deadline;
    this.cancel = options.cancel;
    this.redraw = options.redraw;
    this.isTied = options.hedge?.tied ?? false;
    this.mayTryAgain = this.retry !== null || this.hedge !== null;
    this.isPlain = !this.mayTryAgain && this.breaker === null && this.sticky === null && this.zoneRosters === null;
  }

  /** The replica for a call's next attempt. */
  choose(call: Routed, isRetry: boolean): Replica | null {
    const { service, breaker, sticky } = this;
    const { target, caller } = call;
    if (target !== null) return target.isReady && !breaker?.leavesOut(caller, target.number) ? target : null;
    if (this.isPlain)
      return service.roster.size === 0 ? null : service.replicas[this.balancer.pick(service.roster, call)];
    const retry = isRetry ? this.retry : null;
    const kept = retry?.sameReplica ? call.failedOn : (sticky?.replicaOf(caller) ?? null);
    if (kept !== null && service.roster.has(kept.number) && !breaker?.leavesOut(caller, kept.number)) return kept;
    const replica = this.chooseAnew(call, retry?.avoid ?? true);
    if (replica !== null) sticky?.connect(caller, replica);
    return replica;
  }

  /** Whether callers know of a replica that the call has not tried. Under `to: all`, no other may be used. */
  hasUntried({ target, tried, triedCount }: Routed): boolean {
    const { roster } = this.service;
    let left = target === null ? roster.size : 0;
    for (let at = 0; tried !== null && at < triedCount; at++) left -= Number(roster.has(tried[at]));
    return left > 0;
  }

  /** With `avoid`, one that the call has not tried comes first. Next comes one in the caller's own zone. */
  private chooseAnew(call: Routed, avoid: NonNullable<RetryOptions['avoid']>): Replica | null {
    const { service, zoneRosters } = this;
    const local = zoneRosters === null ? null : zoneRosters[call.caller % zoneRosters.length];
    const avoids = avoid !== false;
    const replica = this.chooseFrom(local, call, avoids) ?? this.chooseFrom(service.roster, call, avoids);
    if (replica === null)
      return avoid === true
        ? (this.chooseFrom(local, call, false) ?? this.chooseFrom(service.roster, call, false))
        : null;
    if (this.mayTryAgain) (call.tried ??= [])[call.triedCount++] = replica.number;
    return replica;
  }

  private chooseFrom(roster: Roster | null, call: Routed, avoidsTried: boolean): Replica | null {
    if (roster === null) return null;
    const { tried, triedCount } = call;
    this.breaker?.narrow(roster, call.caller);
    if (avoidsTried && tried !== null) for (let at = 0; at < triedCount; at++) roster.setAside(tried[at]);
    const replica = roster.size === 0 ? null : this.service.replicas[this.balancer.pick(roster, call)];
    roster.restore();
    return replica;
  }
}

export function callerName({ route, caller }: { route: Route; caller: number }): string {
  const { name, count, isClient } = route.link.callers;
  return isClient && count === 1 ? name : `${name}-${caller}`;
}
