import { NO_TIMER } from '../../../kernel/timers';
import { Event } from '../events';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import { isAmong, Outcome } from '../outcome';
import { type Attempt, type Call, DrawPurpose, type Records, type Request, type Strand } from '../records';
import type { Meters } from '../results/meters';
import { joinStream, type TokenStream } from '../serving/prompt';
import type { RequestSlices } from '../slices';
import type { Strands } from '../steps/strands';
import { Attempts } from './attempts';
import type { Connections } from './connections';
import type { Network } from './network';
import { pauseBeforeRetry } from './retry';

/**
 * Decides when a call makes an attempt, and when it has ended. Limits that fall at one instant act in the order in
 * which they were set: the deadline first, and a hedge before the timeout of the attempt that it follows.
 */
export class Calls {
  readonly connections: Connections;
  private readonly attempts: Attempts;

  constructor(
    private readonly kernel: Kernel,
    private readonly records: Records,
    private readonly network: Network,
    private readonly strands: Strands,
    private readonly meters: Meters,
    private readonly slices: RequestSlices | undefined,
  ) {
    const onUnsent = (attempt: Attempt, cause: Outcome): void => this.onOutcome(attempt, cause, cause, false);
    this.attempts = new Attempts(kernel, records, network, meters, slices, onUnsent);
    this.connections = this.attempts.connections;
  }

  /** The call of a request itself. */
  beginFor(request: Request, caller: number): void {
    const call = this.records.newCall(request.client.route, request, caller, request.path, 0);
    request.call = call;
    this.begin(call, null);
  }

  /** The call of the step that a strand is at. */
  beginAt(strand: Strand, isAwaited: boolean): void {
    const { step, visit } = strand;
    const call = this.records.newCall(
      step.route,
      visit.request,
      visit.replica.number,
      strand.path ^ step.place,
      visit.attempt.drawSalt,
    );
    call.target = strand.target;
    if (isAwaited) {
      call.strand = strand;
      strand.call = call;
    } else this.meters.countUnawaited(call, 'unawaited');
    this.begin(call, strand);
  }

  /** Whoever awaited it is not told. */
  abandon(call: Call): void {
    this.close(call, Outcome.Cancelled);
    this.records.releaseCall(call);
  }

  onReply(attempt: Attempt): void {
    if (attempt.isOpen) this.onOutcome(attempt, attempt.outcome, attempt.cause, true);
    this.records.releaseAttempt(attempt);
  }

  onTimeout(attempt: Attempt): void {
    attempt.isTimeoutPending = false;
    this.onOutcome(attempt, Outcome.Timeout, Outcome.Timeout, false);
  }

  onDeadline(call: Call): void {
    call.isDeadlinePending = false;
    while (call.open !== null) this.attempts.close(call.open, Outcome.Timeout, false);
    this.end(call, Outcome.Timeout, 0);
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
    if (budget !== null && !budget.spend(call)) return;
    this.attempts.begin(call, 'hedge');
  }

  /** An attempt of a call with `tied` has got its first core. */
  onTiedStart(attempt: Attempt, replica: Replica): void {
    const { attempts, network } = this;
    const { call } = attempt;
    if (!attempt.isOpen || call.isTaken) return;
    call.isTaken = true;
    this.clearTimer(call);
    for (let other = call.open; other !== null; other = other.previousAttempt) {
      if (other === attempt) continue;
      if (other.replica === null) attempts.close(other, Outcome.Cancelled, false);
      else network.cancel(other, other.replica, 'waiting', replica);
    }
  }

  /** An attempt that was open has ended. */
  private onOutcome(attempt: Attempt, outcome: Outcome, cause: Outcome, isAnswered: boolean): void {
    const { call, replica } = attempt;
    const backoffPath = outcome === Outcome.Success ? 0 : attempt.pathFor(DrawPurpose.Backoff);
    const waitedNs = isAnswered ? attempt.sentAtNs - attempt.beganAtNs + attempt.waitedNs : 0;
    if (attempt.stream !== null && outcome === Outcome.Success) this.passOn(attempt.stream, call);
    this.attempts.close(attempt, outcome, isAnswered);
    if (outcome === Outcome.Success) return this.end(call, outcome, waitedNs);
    // A copy that gave way to a tied attempt is no failure, but that attempt's failure may have overtaken its reply.
    if (outcome !== Outcome.Cancelled) {
      call.cause = cause;
      call.failure = outcome;
      call.failedOn = replica;
    }
    if (call.open === null) this.retryOrFail(call, backoffPath, waitedNs);
  }

  private passOn(stream: TokenStream, call: Call): void {
    if (call.strand !== null) return joinStream(call.strand.visit.attempt, stream);
    if (call.request.call !== call) return;
    this.meters.addStream(call.request, stream);
    this.slices?.noteTokens(call.request, stream);
  }

  private begin(call: Call, from: Strand | null): void {
    const { budget, deadline } = call.route;
    this.slices?.beginCall(call, from);
    budget?.onCallBegan?.(call);
    deadline?.start(call.id);
    call.isDeadlinePending = deadline !== null;
    this.beginRound(call, 'first');
  }

  private beginRound(call: Call, kind: 'first' | 'retry'): void {
    call.isTaken = false;
    if (call.route.hedge !== null) this.planHedge(call);
    this.attempts.begin(call, kind);
  }

  private planHedge(call: Call): void {
    const { hedge } = call.route;
    if (hedge === null || call.hedges >= hedge.copies) return;
    const afterNs = hedge.afterNs(call.caller);
    if (afterNs < Infinity) call.timer = this.kernel.timers.setLimit(afterNs, Event.HedgeDue, call.id);
  }

  private retryOrFail(call: Call, path: number, waitedNs: number): void {
    const { timers, draws } = this.kernel;
    const { retry, budget } = call.route;
    const mayRetry =
      retry !== null &&
      call.retries + 1 < retry.attempts &&
      isAmong(call.failure, retry.on) &&
      (retry.avoid !== 'always' || call.route.hasUntried(call));
    if (!mayRetry || (budget !== null && !budget.spend(call))) return this.end(call, call.cause, waitedNs);
    call.retries++;
    call.retryNumber = call.attempts;
    call.lastPauseNs = pauseBeforeRetry(retry, call, draws.at(call.request.serial, path));
    this.clearTimer(call);
    call.timer = timers.setLimit(call.lastPauseNs, Event.BackoffEnds, call.id);
  }

  /** `waitedNs` is what its last attempt spent in queues, or 0 if no reply came to say so. */
  private end(call: Call, cause: Outcome, waitedNs: number): void {
    const { strand, request } = call;
    this.close(call, cause);
    if (strand !== null) {
      strand.waitedNs += waitedNs;
      this.strands.resume(strand, cause);
    } else if (request.call === call) this.endRequest(request, cause, waitedNs);
    else if (cause !== Outcome.Success) this.meters.countUnawaited(call, 'unawaitedFailed');
    this.records.releaseCall(call);
  }

  private endRequest(request: Request, cause: Outcome, waitedNs: number): void {
    request.waitedNs = waitedNs;
    request.call = null;
    this.meters.endRequest(request, cause);
    request.client.users?.think(request.user);
  }

  private close(call: Call, cause: Outcome): void {
    while (call.open !== null) this.attempts.close(call.open, Outcome.Cancelled, false);
    if (call.isDeadlinePending) call.route.deadline?.stop(call.id);
    call.isDeadlinePending = false;
    this.clearTimer(call);
    call.route.budget?.onCallEnded?.(call);
    this.slices?.endCall(call, cause);
    if (call.strand !== null) call.strand.call = null;
    call.strand = null;
  }

  private clearTimer(call: Call): void {
    this.kernel.timers.cancel(call.timer);
    call.timer = NO_TIMER;
  }
}
