import { branch } from '../../../kernel/path-draws';
import { Pool } from '../../../kernel/pool';
import { NO_TIMER } from '../../../kernel/timers';
import { Ending } from '../../../trace-options';
import type { Context } from '../context';
import { Event } from '../events';
import { Outcome } from '../outcome';
import { Attempt } from './attempt';
import type { Call } from './call';

export type AttemptKind = 'first' | 'retry' | 'hedge';

/** The caller's side of an attempt: its timeout, its connection, its replica, and who hears how it ended. */
export class Attempts {
  readonly pool: Pool<Attempt>;

  constructor(private readonly context: Context) {
    this.pool = new Pool((id) => new Attempt(context.withinLimit(id, 'attempts')));
  }

  begin(call: Call, kind: AttemptKind): void {
    const { events, timers, meters, witness } = this.context;
    const { redraw, timeoutNs, connections } = call.route;
    const attempt = this.pool.take();
    const number = call.attempts++;
    attempt.call = call;
    attempt.number = number;
    attempt.path = branch(call.path, redraw ? number : 0);
    attempt.twin = redraw || number === 0 ? call.twin : branch(call.twin, number);
    attempt.holders = 1;
    attempt.isOpen = true;
    attempt.isCancelled = false;
    attempt.replica = null;
    attempt.beganAtNs = events.nowNs;
    attempt.elder = call.open;
    call.open = attempt;
    call.holders++;
    meters.beginAttempt(call, kind);
    witness?.attemptBegins?.(attempt, kind);
    if (timeoutNs > 0) attempt.timeout = timers.setLimit(timeoutNs, Event.Timeout, attempt.id);
    if (connections === null) this.send(attempt);
    else connections.of(call.caller).request(attempt);
  }

  /** It has a connection, if it needs one. */
  send(attempt: Attempt): void {
    const { events, calls, network } = this.context;
    const { call } = attempt;
    const { route } = call;
    if (call.request.ending === Ending.TurnedAway)
      return calls.onOutcome(attempt, Outcome.Rejection, Outcome.Rejection, false);
    const replica = route.choose(call);
    if (replica === null) {
      const isListed = call.target === null ? route.service.roster.size > 0 : call.target.isReady;
      const cause = isListed ? Outcome.Breaker : Outcome.Crash;
      return calls.onOutcome(attempt, cause, cause, false);
    }
    attempt.replica = replica;
    attempt.sentAtNs = events.nowNs;
    route.service.held[replica.number]++;
    route.balancer.onSent(call.caller, replica.number);
    network.deliver(attempt, replica);
  }

  onReply(attempt: Attempt): void {
    if (attempt.isOpen) this.context.calls.onOutcome(attempt, attempt.outcome, attempt.cause, true);
    this.letGo(attempt);
  }

  onTimeout(attempt: Attempt): void {
    attempt.timeout = NO_TIMER;
    this.context.calls.onOutcome(attempt, Outcome.Timeout, Outcome.Timeout, false);
  }

  /** The caller stops waiting for it. Unless it has been answered, that abandons it. */
  close(attempt: Attempt, outcome: Outcome, isAnswered: boolean): void {
    const { events, timers, network, meters, witness } = this.context;
    const { call, replica } = attempt;
    const { route, caller } = call;
    attempt.isOpen = false;
    timers.cancel(attempt.timeout);
    attempt.timeout = NO_TIMER;
    this.unlink(attempt);
    route.connections?.of(caller).release(attempt);
    if (attempt.number === 0) route.hedge?.observe(caller, outcome, events.nowNs - attempt.beganAtNs);
    meters.endAttempt(call, outcome);
    witness?.attemptEnds?.(attempt, outcome, isAnswered);
    if (replica !== null) {
      route.balancer.onEnded(attempt, replica.number, outcome);
      route.breaker?.onEnded(caller, replica.number, outcome);
      if (!isAnswered && route.cancel !== 'never') network.cancel(attempt, replica, route.cancel, null);
    }
    this.letGo(attempt);
  }

  letGo(attempt: Attempt): void {
    if (--attempt.holders > 0) return;
    this.context.calls.letGo(attempt.call);
    this.pool.release(attempt);
  }

  /** The attempt keeps its own link, so that a walk over its call's attempts may close the one that it stands on. */
  private unlink(attempt: Attempt): void {
    const { call } = attempt;
    if (call.open === attempt) call.open = attempt.elder;
    for (let younger = call.open; younger !== null; younger = younger.elder) {
      if (younger.elder === attempt) younger.elder = attempt.elder;
    }
  }
}
