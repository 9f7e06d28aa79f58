import { Pool } from '../../../kernel/pool';
import { NO_TIMER } from '../../../kernel/timers';
import type { Request } from '../clients/request';
import type { Context } from '../context';
import { Event } from '../events';
import { Outcome } from '../outcome';
import type { Replica } from '../replicas/replica';
import type { Strand } from '../steps/strand';
import { type Attempt, Luck } from './attempt';
import { Call } from './call';
import { pauseBeforeRetry } from './retry';
import type { Route } from './route';

/**
 * Decides when a call makes an attempt, and when it has ended. Limits that fall at one instant act in the order in
 * which they were set: the deadline first, and a hedge before the timeout of the attempt that it follows.
 */
export class Calls {
  readonly pool: Pool<Call>;

  constructor(private readonly context: Context) {
    this.pool = new Pool((id) => new Call(context.withinLimit(id, 'calls')));
  }

  /** The call of a request itself. */
  beginFor(request: Request, caller: number): void {
    const call = this.newCall(request.client.route, request, caller, request.path, 0);
    request.call = call;
    this.begin(call, null);
  }

  /** The call of the step that a strand is at. */
  beginAt(strand: Strand, isAwaited: boolean): void {
    const { step, visit } = strand;
    const call = this.newCall(
      step.route,
      visit.request,
      visit.replica.number,
      strand.path ^ step.place,
      visit.attempt.twin,
    );
    call.target = strand.target;
    if (isAwaited) {
      call.strand = strand;
      strand.call = call;
    }
    if (!isAwaited) this.context.meters.countUnawaited(call, 'unawaited');
    this.begin(call, strand);
  }

  /** Whoever awaited it is not told. */
  abandon(call: Call): void {
    this.close(call, Outcome.Cancelled);
    this.letGo(call);
  }

  /** An attempt that was open has ended. */
  onOutcome(attempt: Attempt, outcome: Outcome, cause: Outcome, isAnswered: boolean): void {
    const { attempts } = this.context;
    const { call } = attempt;
    const backoffPath = outcome === Outcome.Success ? 0 : attempt.pathOf(Luck.Backoff);
    attempts.close(attempt, outcome, isAnswered);
    if (outcome === Outcome.Success) return this.end(call, outcome);
    // A copy that gave way to a tied attempt is no failure, but that attempt's failure may have overtaken its reply.
    if (outcome !== Outcome.Cancelled) call.cause = cause;
    if (call.open === null) this.retryOrFail(call, backoffPath);
  }

  onDeadline(call: Call): void {
    call.deadline = NO_TIMER;
    while (call.open !== null) this.context.attempts.close(call.open, Outcome.Timeout, false);
    this.end(call, Outcome.Timeout);
  }

  onBackoffEnded(call: Call): void {
    call.timer = NO_TIMER;
    this.beginRound(call, 'retry');
  }

  onHedgeDue(call: Call): void {
    const { budget } = call.route;
    call.timer = NO_TIMER;
    call.hedges++;
    this.planHedge(call);
    if (budget !== null && !budget.spend(call.caller)) return;
    this.context.attempts.begin(call, 'hedge');
  }

  /** An attempt of a call with `tied` has got its first core. */
  onTiedStart(attempt: Attempt, replica: Replica): void {
    const { attempts, network } = this.context;
    const { call } = attempt;
    if (!attempt.isOpen || call.isTaken) return;
    call.isTaken = true;
    this.clearTimer(call);
    for (let other = call.open; other !== null; other = other.elder) {
      if (other === attempt) continue;
      if (other.replica === null) attempts.close(other, Outcome.Cancelled, false);
      else network.cancel(other, other.replica, 'waiting', replica);
    }
  }

  letGo(call: Call): void {
    if (--call.holders > 0) return;
    this.context.requests.letGo(call.request);
    this.pool.release(call);
  }

  private newCall(route: Route, request: Request, caller: number, path: number, twin: number): Call {
    const call = this.pool.take();
    call.route = route;
    call.request = request;
    call.caller = caller;
    call.path = path;
    call.twin = twin;
    call.target = null;
    call.holders = 1;
    call.attempts = call.retries = call.hedges = call.triedCount = 0;
    request.holders++;
    return call;
  }

  private begin(call: Call, from: Strand | null): void {
    const { timers, witness } = this.context;
    const { budget, deadlineNs } = call.route;
    witness?.callBegins?.(call, from);
    budget?.earn(call.caller);
    if (deadlineNs > 0) call.deadline = timers.setLimit(deadlineNs, Event.Deadline, call.id);
    this.beginRound(call, 'first');
  }

  private beginRound(call: Call, kind: 'first' | 'retry'): void {
    call.isTaken = false;
    if (call.route.hedge !== null) this.planHedge(call);
    this.context.attempts.begin(call, kind);
  }

  private planHedge(call: Call): void {
    const { hedge } = call.route;
    if (hedge === null || call.hedges >= hedge.copies) return;
    const afterNs = hedge.afterNs(call.caller);
    if (afterNs < Infinity) call.timer = this.context.timers.setLimit(afterNs, Event.HedgeDue, call.id);
  }

  private retryOrFail(call: Call, path: number): void {
    const { timers, draws } = this.context;
    const { retry, budget } = call.route;
    const mayRetry = retry !== null && call.retries + 1 < retry.attempts;
    if (!mayRetry || (budget !== null && !budget.spend(call.caller))) return this.end(call, call.cause);
    call.retries++;
    call.lastPauseNs = pauseBeforeRetry(retry, call, draws.at(call.request.serial, path));
    this.clearTimer(call);
    call.timer = timers.setLimit(call.lastPauseNs, Event.BackoffEnds, call.id);
  }

  private end(call: Call, cause: Outcome): void {
    const { steps, requests } = this.context;
    const { strand, request } = call;
    this.close(call, cause);
    if (strand !== null) steps.resume(strand, cause);
    else if (request.call === call) requests.end(request, cause);
    else if (cause !== Outcome.Success) this.context.meters.countUnawaited(call, 'unawaitedFailed');
    this.letGo(call);
  }

  private close(call: Call, cause: Outcome): void {
    const { timers, attempts, witness } = this.context;
    while (call.open !== null) attempts.close(call.open, Outcome.Cancelled, false);
    timers.cancel(call.deadline);
    call.deadline = NO_TIMER;
    this.clearTimer(call);
    witness?.callEnds?.(call, cause);
    if (call.strand !== null) call.strand.call = null;
    call.strand = null;
  }

  private clearTimer(call: Call): void {
    this.context.timers.cancel(call.timer);
    call.timer = NO_TIMER;
  }
}
