// Watches a run from outside, with counts of its own, and throws at the first rule that is broken.
import { Outcome, OUTCOME_NAMES } from '../../../src/engine/models/services/outcome';
import { Op } from '../../../src/engine/models/services/steps/step';

export const insist = (holds, rule) => {
  if (!holds) throw new Error(`Broken rule: ${rule}`);
};

export class Audit {
  /** By service: visits by outcome, and the integrals of what its replicas do, in nanoseconds. */
  totals = new Map();
  attempts = { first: 0, retry: 0, hedge: 0 };
  links = new Set();
  /** Those that count retries under way. */
  budgets = new Set();
  private replicas = new Map();
  private visits = new Map();
  private calls = new Map();
  private connections = new Map();
  private sent = new Set();
  /** Of each replica after the latest event, and the replicas that have changed since. */
  private counts = new Map();
  protected changed = new Set();
  private countedToNs = 0;

  /** It stands in for the system's `RequestSlices`. `poolOf` gives the connection pool of a call. */
  constructor(
    private clock,
    private poolOf,
  ) {}

  /** Call before each event, and at the end. */
  passTime() {
    const ns = this.clock.nowNs - this.countedToNs;
    this.countedToNs = this.clock.nowNs;
    if (ns === 0) return;
    for (const [replica, { running, sharing, queued, threads }] of this.counts) {
      if (threads === 0) continue;
      const totals = this.totalsOf(replica);
      totals.cpuNs += ns * (running + Math.min(sharing, replica.cores));
      totals.queueNs += ns * (queued + Math.max(0, sharing - replica.cores));
      totals.threadNs += ns * threads;
    }
  }

  /** Call after each event. */
  check() {
    for (const replica of this.changed) {
      const visits = this.replicas.get(replica) ?? new Set();
      this.counts.set(replica, this.countsAt(visits));
      const { threads: limit, concurrencyLimit, discipline } = replica.service.options;
      const { running, wantCore, wantThread, threads } = this.counts.get(replica);
      insist(running <= replica.cores, 'no core is double-booked');
      insist(threads <= limit, 'no thread is double-booked');
      insist(
        wantCore === 0 || running === replica.cores || discipline.switchCost > 0,
        'no core idles while a step waits',
      );
      insist(wantThread === 0 || threads === limit, 'no thread idles while a visit waits');
      insist(typeof concurrencyLimit !== 'number' || visits.size <= concurrencyLimit, 'the concurrency limit holds');
      insist(!replica.isDown || visits.size === 0, 'a crashed replica holds nothing');
      insist(replica.isReady || replica.isLeaving || visits.size === 0, 'an absent replica holds nothing');
    }
    this.changed.clear();
  }

  beginCall(call) {
    this.links.add(call.route.link);
    this.calls.set(call, { atNs: this.clock.nowNs, attempts: 0, open: 0, tried: new Set() });
    if (call.route.budget?.countAttempts) this.budgets.add(call.route.budget);
  }

  endCall(call) {
    const { atNs, open } = this.calls.get(call);
    insist(open === 0, 'a call ends after its attempts');
    insist(this.clock.nowNs - atNs <= (call.route.deadline?.lengthNs ?? Infinity), 'a call ends by its deadline');
    this.calls.delete(call);
  }

  beginAttempt(attempt, kind) {
    const { call } = attempt;
    const { retry, hedge } = call.route;
    const counts = this.calls.get(call);
    insist(kind === 'hedge' ? counts.open > 0 : counts.open === 0, 'only a hedge joins other attempts');
    insist(++counts.attempts <= (retry?.attempts ?? 1) + (hedge?.copies ?? 0), 'attempts are limited');
    if (kind === 'retry') {
      insist(retry.on?.includes(counts.failure) ?? true, 'only the listed failures are retried');
      counts.retry = attempt.number;
    }
    counts.open++;
    this.attempts[kind]++;
  }

  send(attempt, replica) {
    if (attempt.call.inbox) return;
    insist(
      (replica.isReady || replica.isStillListed) && (attempt.call.target || replica.seemsUp),
      'only listed replicas are chosen',
    );
    const { tried, retry } = this.calls.get(attempt.call);
    if (retry === attempt.number && attempt.call.route.retry.avoid === 'always')
      insist(!tried.has(replica), 'a retry that must avoid them goes to no replica that was tried');
    tried.add(replica);
    this.sent.add(attempt);
    this.useConnection(attempt, 1);
  }

  endAttempt(attempt, outcome) {
    const { timeout, isTimedFromConnection } = attempt.call.route;
    const sentAtNs = this.sent.has(attempt) ? attempt.sentAtNs : this.clock.nowNs;
    const timedFromNs = isTimedFromConnection ? sentAtNs : attempt.beganAtNs;
    insist(this.clock.nowNs - timedFromNs <= (timeout?.lengthNs ?? Infinity), 'an attempt ends by its timeout');
    if (outcome !== Outcome.Cancelled) this.calls.get(attempt.call).failure = OUTCOME_NAMES[outcome];
    this.calls.get(attempt.call).open--;
    if (this.sent.delete(attempt)) this.useConnection(attempt, -1);
  }

  beginVisit(visit) {
    insist(!this.visits.has(visit), 'a visit begins once');
    this.changed.add(visit.replica);
    const doings = new Map();
    this.visits.set(visit, doings);
    this.replicas.set(visit.replica, (this.replicas.get(visit.replica) ?? new Set()).add(doings));
    this.totalsOf(visit.replica).visits.arrived++;
  }

  endVisit(visit, outcome) {
    const doings = this.visits.get(visit);
    insist(doings.size === 0, 'a visit ends after its steps');
    const how = { [Outcome.Success]: 'completed', [Outcome.Rejection]: 'rejected', [Outcome.Cancelled]: 'cancelled' }[
      outcome
    ];
    this.totalsOf(visit.replica).visits[how ?? 'failed']++;
    this.replicas.get(visit.replica).delete(doings);
    this.visits.delete(visit);
    this.changed.add(visit.replica);
  }

  beginActivity(strand, name) {
    const { hasThread, replica } = strand.visit;
    const isShared = replica.service.options.discipline.type === 'ps' && replica.cores < Infinity;
    const wanted = !hasThread ? 'thread' : strand.step.op === Op.Acquire ? 'permit' : 'core';
    const activity = { queue: wanted, cpu: isShared ? 'shared cpu' : 'cpu', wait: 'wait' }[name];
    this.visits.get(strand.visit).set(strand, activity);
    this.changed.add(strand.visit.replica);
  }

  endActivity(strand) {
    const { replica, arrivedAtNs } = strand.visit;
    if (this.visits.get(strand.visit).get(strand) === 'thread')
      insist(
        this.clock.nowNs - arrivedAtNs <= (replica.service.options.queueTimeout ?? Infinity),
        'the queue timeout holds',
      );
    this.visits.get(strand.visit).delete(strand);
    this.changed.add(strand.visit.replica);
  }

  setDown(replica) {
    this.changed.add(replica);
  }

  endRequest() {}
  reply() {}
  cancel() {}
  setCoreTime() {}
  addLostTime() {}
  lookUp() {}

  private useConnection({ call }, change) {
    const pool = this.poolOf(call);
    if (!pool) return;
    this.connections.set(pool, (this.connections.get(pool) ?? 0) + change);
    insist(this.connections.get(pool) <= pool.limit, 'no connection is double-booked');
  }

  private countsAt(visits) {
    const counts = { running: 0, sharing: 0, wantCore: 0, wantThread: 0, queued: 0, threads: 0 };
    for (const doings of visits) {
      let [wantsCore, wantsThread, wantsPermit] = [false, false, false];
      for (const activity of doings.values()) {
        counts.running += Number(activity === 'cpu');
        counts.sharing += Number(activity === 'shared cpu');
        wantsCore ||= activity === 'core';
        wantsThread ||= activity === 'thread';
        wantsPermit ||= activity === 'permit';
      }
      counts.wantCore += Number(wantsCore);
      counts.wantThread += Number(wantsThread);
      counts.queued += Number(wantsCore || wantsThread || wantsPermit);
      counts.threads += Number(!wantsThread);
    }
    return counts;
  }

  private totalsOf({ service: { name } }) {
    if (this.totals.has(name)) return this.totals.get(name);
    const visits = { arrived: 0, completed: 0, failed: 0, rejected: 0, cancelled: 0 };
    this.totals.set(name, { visits, cpuNs: 0, queueNs: 0, threadNs: 0 });
    return this.totals.get(name);
  }
}
