import { RowEnding } from '../../../trace-options';
import type { Kernel } from '../kernel';
import { Outcome } from '../outcome';
import type { Attempt, AttemptKind, Call, Records } from '../records';
import type { Meters } from '../results/meters';
import type { RequestSlices } from '../slices';
import { Connections } from './connections';
import type { Network } from './network';

/** The caller's side of an attempt: its timeout, its connection, its replica, and who is told how it ended. */
export class Attempts {
  readonly connections: Connections;

  /** `onUnsent` is called for an attempt that fails before it reaches the network. */
  constructor(
    private readonly kernel: Kernel,
    private readonly records: Records,
    private readonly network: Network,
    private readonly meters: Meters,
    private readonly slices: RequestSlices | undefined,
    private readonly onUnsent: (attempt: Attempt, cause: Outcome) => void,
  ) {
    this.connections = new Connections(kernel.agenda, (attempt) => this.send(attempt));
  }

  begin(call: Call, kind: AttemptKind): void {
    const { events } = this.kernel;
    const { budget, isTimedFromConnection } = call.route;
    const attempt = this.records.newAttempt(call);
    attempt.beganAtNs = events.nowNs;
    attempt.previousAttempt = call.open;
    call.open = attempt;
    this.meters.beginAttempt(call, kind);
    this.slices?.beginAttempt(attempt, kind);
    budget?.countAttempts?.(call.caller, 1);
    if (!isTimedFromConnection) this.startTimeout(attempt);
    const pool = this.connections.poolOf(call);
    if (pool === null) this.send(attempt);
    else pool.request(attempt);
  }

  /** The caller stops waiting for it. Unless it has been answered, that abandons it. */
  close(attempt: Attempt, outcome: Outcome, isAnswered: boolean): void {
    const { events } = this.kernel;
    const { call, replica } = attempt;
    const { route, caller } = call;
    attempt.isOpen = false;
    if (attempt.isTimeoutPending) route.timeout?.stop(attempt.id);
    attempt.isTimeoutPending = false;
    this.unlink(attempt);
    route.budget?.countAttempts?.(caller, -1);
    this.connections.poolOf(call)?.release(attempt);
    if (attempt.number === 0) route.hedge?.observe(caller, outcome, events.nowNs - attempt.beganAtNs);
    this.meters.endAttempt(call, outcome);
    this.slices?.endAttempt(attempt, outcome, isAnswered);
    if (replica !== null) {
      route.balancer.onEnded(caller, replica.number, outcome, attempt);
      route.breaker?.onEnded(caller, replica.number, outcome, attempt.sentAtNs);
      if (!isAnswered && route.cancel !== 'never') this.network.cancel(attempt, replica, route.cancel, null);
    }
    this.records.releaseAttempt(attempt);
  }

  /** It has a connection, if it needs one. */
  private send(attempt: Attempt): void {
    const { call } = attempt;
    const { route } = call;
    if (call.request.ending === RowEnding.TurnedAway) return this.onUnsent(attempt, Outcome.Rejection);
    const replica = route.choose(call, call.retries > 0 && attempt.number === call.retryNumber);
    if (replica === null) {
      const isListed = call.target === null ? route.service.roster.size > 0 : call.target.isReady;
      return this.onUnsent(attempt, isListed ? Outcome.Breaker : Outcome.Crash);
    }
    attempt.replica = replica;
    attempt.sentAtNs = this.kernel.events.nowNs;
    route.service.held[replica.number]++;
    route.balancer.onSent(call, replica.number);
    route.breaker?.onSent(call.caller, replica.number);
    if (route.isTimedFromConnection) this.startTimeout(attempt);
    this.network.deliver(attempt, replica);
  }

  private startTimeout(attempt: Attempt): void {
    const { timeout } = attempt.call.route;
    if (timeout === null) return;
    timeout.start(attempt.id);
    attempt.isTimeoutPending = true;
  }

  /** The attempt keeps its own link, so that a loop over its call's attempts may close the current one. */
  private unlink(attempt: Attempt): void {
    const { call } = attempt;
    if (call.open === attempt) call.open = attempt.previousAttempt;
    for (let later = call.open; later !== null; later = later.previousAttempt) {
      if (later.previousAttempt === attempt) later.previousAttempt = attempt.previousAttempt;
    }
  }
}
