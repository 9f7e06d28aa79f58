// The records of work that is under way, and how long each lives.
//
//   Request ── Call ─┬ Attempt ── Visit ── Strand ─┬ Call …      a step that calls another service
//                    └ Attempt …                   └ Strand …    steps that run at once, or repeat
//                      a retry or a hedge
//
// A caller can stop waiting while the work goes on, so a record can outlive the one that made it:
//
//   caller    attempt begins ── sent ─────────── times out
//   network                      └─ delivery ─┐        └─ cancellation ─┐       ┌─ reply ─┐
//   replica                                   └─ visit ─────────────────┴───────┘         └ attempt released
//
//   record    is released when
//   Strand    it has taken its last step, or is abandoned
//   Visit     its first strand has ended
//   Attempt   its caller has stopped waiting, its visit has ended, and none of its messages is on its way
//   Call      it has ended, and all its attempts are released
//   Request   all its calls, at any depth, are released
//
// A delivery from a queue has a request, a call and an attempt of its own. See `queues/deliveries.ts`.
//
// Records are reused, and each keeps its `id`, which is the subject of its events. A call comes with its first attempt, an
// attempt with its visit, and a visit with its first strand, so the usual case takes all four from one pool at once.
// Only this file counts `holders`.
import type { Reply } from '../../balancing/policy';
import { branch } from '../../kernel/path-draws';
import { Pool, UNSET } from '../../kernel/pool';
import { NO_TIMER } from '../../kernel/timers';
import { RowEnding } from '../../trace-options';
import type { Route } from './calls/route';
import type { Client } from './clients/client';
import type { Replica } from './fleet/service';
import { Outcome } from './outcome';
import type { Generation } from './serving/generation';
import type { Prompt, TokenStream } from './serving/prompt';
import type { Step } from './steps/step';

/** What a client asks for: the task of the results. */
export class Request {
  client: Client = UNSET;
  /** From 1, in order of arrival over all clients. */
  number = 0;
  /** These two decide its draws: its number among those of its client or user, and the root of its call tree. */
  serial = 0;
  path = 0;
  /** In a closed loop, who awaits it. Otherwise −1. */
  user = -1;
  arrivedAtNs = 0;
  key = 0;
  /** These two are from its client's trace. */
  cpuNs = 0;
  ending: RowEnding = RowEnding.Served;
  /** Its tokens, once a model server or its router has asked for them. */
  prompt: Prompt | null = null;
  /** Once it has ended: its time in queues, along the critical path. See `Strand`. */
  waitedNs = 0;
  /** Its own call, until that has ended. */
  call: Call | null = null;
  holders = 0;

  constructor(readonly id: number) {}

  tokens(): Prompt {
    return (this.prompt ??= this.client.prompts.of(this));
  }
}

/** The queue that a delivery comes from. It hears of the visit's end at once, in place of a reply. */
export interface Inbox {
  readonly name: string;
  onVisitEnded(attempt: Attempt, replica: Replica, outcome: Outcome): void;
}

/** What a request or a step wants of a service, by one attempt or several. */
export class Call {
  route: Route = UNSET;
  request: Request = UNSET;
  /** The number of the calling replica, or of one of a client's `count`. */
  caller = 0;
  /** The strand that awaits it. None does where it is the request's own, or has `await: false`. */
  strand: Strand | null = null;
  /** Under `to: all`, the one replica that it may use. */
  target: Replica | null = null;
  /** Its place in the call tree. */
  path = 0;
  /** With `redraw: false`, all attempts share a path. This keeps the draws of their messages apart. */
  drawSalt = 0;
  holders = 0;

  attempts = 0;
  /** The latest of the attempts that it still waits for. */
  open: Attempt | null = null;
  /** The root cause of its latest failed attempt. */
  cause = Outcome.Success;
  /** How that attempt failed as the caller saw it, and where, if it was sent. */
  failure = Outcome.Success;
  failedOn: Replica | null = null;
  isDeadlinePending = false;
  /** For the next hedge, or for the end of a backoff. */
  timer = NO_TIMER;
  retries = 0;
  /** Once it has `retries`: the number of the attempt that is the latest of them. */
  retryNumber = 0;
  /** Whether it counts among its caller's retries under way, for a budget with a `share`. */
  isOnBudget = false;
  hedges = 0;
  lastPauseNs = 0;
  /** The first `triedCount` entries are the replicas that it has tried. Kept only where it may try again. */
  tried: number[] | null = null;
  triedCount = 0;
  /** Whether one of the tied attempts under way has had a core. */
  isTaken = false;
  /** Set only while it is a delivery, of the message in this row. */
  inbox: Inbox | null = null;
  message = 0;
  isFirstAttemptUsed = false;

  constructor(
    readonly id: number,
    readonly firstAttempt: Attempt,
  ) {
    firstAttempt.call = this;
  }
}

export type AttemptKind = 'first' | 'retry' | 'hedge';

/** What is drawn anew for every attempt, whatever `redraw` says. */
export enum DrawPurpose {
  Delivery = -1,
  Reply = -2,
  Cancellation = -3,
  Errors = -4,
  Backoff = -5,
}

/** One try at a call, on one replica. */
export class Attempt {
  call: Call = UNSET;
  /** From 0, within its call. */
  number = 0;
  /** Those of its visit. See `Call`. */
  path = 0;
  drawSalt = 0;
  holders = 0;
  isTimeoutPending = false;
  /** Whether the caller still waits for it. */
  isOpen = false;
  /** The open attempt of the same call that began before it. */
  previousAttempt: Attempt | null = null;
  beganAtNs = 0;

  hasConnection = false;
  // In the queue for a connection.
  previous: Attempt | null = null;
  next: Attempt | null = null;

  /** None until it is sent. */
  replica: Replica | null = null;
  sentAtNs = 0;
  visit: Visit | null = null;
  /** What its reply says, and the root cause of that. */
  outcome = Outcome.Success;
  cause = Outcome.Success;
  /** The `waitedNs` of its visit's first strand, which the reply carries back. */
  waitedNs = 0;
  /** Set only by a service that `reportsLoad`. */
  reply: Reply | null = null;
  stream: TokenStream | null = null;

  /** Whether a cancellation has been sent. The two times hold only then. */
  isCancelled = false;
  /** From when its visit leaves if it has not had a core, and from when it stops in any case. */
  leavesAtNs = 0;
  stopsAtNs = 0;
  /** The record that is its `visit`, while it has one. */
  readonly ownVisit: Visit;

  constructor(
    readonly id: number,
    firstStrand: Strand,
  ) {
    this.ownVisit = new Visit(id, this, firstStrand);
  }

  pathFor(purpose: DrawPurpose): number {
    return branch(this.path ^ this.drawSalt, purpose);
  }
}

/** An attempt's stay on a replica. */
export class Visit {
  request: Request = UNSET;
  replica: Replica = UNSET;
  arrivedAtNs = 0;
  /** The other visits that the replica held then. */
  heldOnArrival = 0;
  hasThread = false;
  hasHadCore = false;
  threadWaitNs = 0;
  /** How many of its strands wait for a thread, a core, a pool or a batch. */
  queuedStrands = 0;
  /** How many are on a core. Kept only on a replica with a `CpuClock`. */
  runningStrands = 0;
  /** For how long it has had a strand that waited, or that was held back on its core. */
  waitedNs = 0;
  /** Its time on cores, not counting a step that is still on one. */
  cpuNs = 0;

  // Among the replica's visits.
  previous: Visit | null = null;
  next: Visit | null = null;

  constructor(
    readonly id: number,
    readonly attempt: Attempt,
    /** Its first strand, from which any others descend. */
    readonly strand: Strand,
  ) {
    strand.visit = this;
  }
}

/** A pool that a step can `hold` one of. */
export interface Permits {
  readonly name: string;
  /** Null without `perKey`. */
  readonly key: number | null;
  /** The strand no longer waits for one. */
  withdraw(strand: Strand): void;
  release(): void;
}

export enum StrandState {
  /** It is taking steps, and nothing holds it. */
  Stepping,
  /** It is on the agenda, to take its `step`. */
  Ready,
  WaitingForThread,
  WaitingForCore,
  WaitingForPermit,
  Computing,
  /** It waits for a place in its replica's batch, or has one. */
  Generating,
  Waiting,
  Calling,
  /** It waits for its children. */
  Forked,
  /** Its children have decided its step, and it is on the agenda to abandon the rest. */
  Joining,
}

/** Steps that run one after another. A visit has one strand, and more for whatever it does at once or repeats. */
export class Strand {
  visit: Visit = UNSET;
  step: Step = UNSET;
  state = StrandState.Stepping;
  /** Its place in the request's call tree. */
  path = 0;
  /** The root cause of its latest failure. */
  cause = Outcome.Success;
  /** Under `to: all`, the replica that it is to call. */
  target: Replica | null = null;
  call: Call | null = null;
  generation: Generation<Strand> | null = null;
  timer = NO_TIMER;
  /** The pools that it holds, the innermost last. While it is `WaitingForPermit`, it does not have that one yet. */
  permits: Permits[] | null = null;
  /**
   * The time spent waiting for threads, cores, pools and connections, along the critical path up to its present step. A call
   * adds that of the attempt that answered it. A child starts from its parent's, and hands its own back when it ends.
   */
  waitedNs = 0;

  // On the agenda, or in a queue for a thread, a core or a pool, or on a core.
  previous: Strand | null = null;
  next: Strand | null = null;
  // See `Work`.
  heapPlace = 0;
  rank = 0;
  ticket = 0;
  workNs = 0;
  sinceNs = 0;
  wantsCoreSinceNs = 0;

  parent: Strand | null = null;
  previousSibling: Strand | null = null;
  nextSibling: Strand | null = null;
  // While it is forked.
  lastChild: Strand | null = null;
  children = 0;
  started = 0;
  successesNeeded = 0;
  failuresAllowed = 0;

  constructor(readonly id: number) {}
}

export interface RecordHooks {
  /** A pool is about to create the record with this id. Returns the id, or throws if there are too many. */
  onGrowth(id: number, kind: string): number;
  onRequestReleased: ((request: Request) => void) | undefined;
}

/** Creates and releases the records. */
export class Records {
  readonly requests = new Pool((id) => new Request(this.hooks.onGrowth(id, 'requests')));
  readonly calls = new Pool((id) => new Call(this.hooks.onGrowth(id, 'calls'), this.attempts.createOwned()));
  readonly attempts = new Pool((id) => new Attempt(this.hooks.onGrowth(id, 'attempts'), this.strands.createOwned()));
  readonly strands = new Pool((id) => new Strand(this.hooks.onGrowth(id, 'steps')));

  constructor(private readonly hooks: RecordHooks) {}

  newRequest(client: Client, serial: number, path: number): Request {
    const request = this.requests.take();
    request.client = client;
    request.serial = serial;
    request.path = path;
    request.user = -1;
    request.prompt = null;
    request.ending = RowEnding.Served;
    return request;
  }

  /** Whoever makes the call holds it until it has ended. */
  newCall(route: Route, request: Request, caller: number, path: number, drawSalt: number): Call {
    const call = this.calls.take();
    call.route = route;
    call.request = request;
    call.caller = caller;
    call.path = path;
    call.drawSalt = drawSalt;
    call.target = null;
    call.holders = 1;
    call.isFirstAttemptUsed = false;
    call.attempts = call.retries = call.hedges = call.triedCount = 0;
    request.holders++;
    return call;
  }

  /** The caller holds the attempt while it waits for it. */
  newAttempt(call: Call): Attempt {
    let attempt = call.firstAttempt;
    if (call.isFirstAttemptUsed) (attempt = this.attempts.take()).call = call;
    call.isFirstAttemptUsed = true;
    const { redraw } = call.route;
    const number = call.attempts++;
    attempt.number = number;
    attempt.path = branch(call.path, redraw ? number : 0);
    attempt.drawSalt = redraw || number === 0 ? call.drawSalt : branch(call.drawSalt, number);
    attempt.holders = 1;
    attempt.isOpen = true;
    attempt.isCancelled = false;
    attempt.replica = attempt.stream = null;
    attempt.waitedNs = 0;
    call.holders++;
    return attempt;
  }

  newVisit(attempt: Attempt, replica: Replica): Visit {
    const visit = attempt.ownVisit;
    visit.request = attempt.call.request;
    visit.replica = replica;
    visit.hasThread = visit.hasHadCore = false;
    visit.threadWaitNs = visit.waitedNs = visit.cpuNs = 0;
    attempt.visit = visit;
    return visit;
  }

  firstStrand({ strand, attempt }: Visit, first: Step): Strand {
    strand.step = first;
    strand.state = StrandState.Stepping;
    strand.path = attempt.path;
    strand.waitedNs = 0;
    return strand;
  }

  newChild(parent: Strand, first: Step, path: number): Strand {
    const strand = this.strands.take();
    strand.visit = parent.visit;
    strand.step = first;
    strand.path = path;
    strand.parent = parent;
    strand.target = null;
    strand.waitedNs = parent.waitedNs;
    return strand;
  }

  releaseStrand(strand: Strand): void {
    if (strand.parent !== null) this.strands.release(strand);
  }

  attemptsUnderWay(): Attempt[] {
    return this.attempts.taken().filter(({ holders }) => holders > 0);
  }

  visitsUnderWay(): Visit[] {
    return this.attemptsUnderWay().flatMap(({ visit }) => visit ?? []);
  }

  strandsUnderWay(): Strand[] {
    return this.strands.taken().filter(({ parent, visit }) => parent !== null || visit.attempt.visit === visit);
  }

  /** For a delivery or a cancellation. A delivery passes its hold on to the visit, and the visit to the reply. */
  holdAttempt(attempt: Attempt): void {
    attempt.holders++;
  }

  releaseAttempt(attempt: Attempt): void {
    if (--attempt.holders > 0) return;
    if (attempt !== attempt.call.firstAttempt) this.attempts.release(attempt);
    this.releaseCall(attempt.call);
  }

  releaseCall(call: Call): void {
    if (--call.holders > 0) return;
    const { request } = call;
    this.calls.release(call);
    if (--request.holders > 0) return;
    this.hooks.onRequestReleased?.(request);
    this.requests.release(request);
  }
}
