import { queueTrack } from '../../call-graph';
import type { Slice } from '../../replay/stream';
import type { Tracer } from '../../replay/tracer';
import { callerName } from './calls/route';
import type { LostTime } from './cpu/clock';
import type { Replica } from './fleet/service';
import { Outcome, OUTCOME_NAMES } from './outcome';
import type { Attempt, AttemptKind, Call, Request, Strand, Visit } from './records';
import type { TokenStream } from './serving/prompt';

/** How a sequence diagram names each `Outcome`. */
const WORDS = ['completed', 'timed out', 'rejected', 'failed', 'lost', 'breaker open', 'cancelled'];

/** And each kind of attempt, on its way to a replica. */
const CALLS = { first: 'call', retry: 'retry', hedge: 'hedge' };
const DELIVERIES = { ...CALLS, first: 'deliver', retry: 'redeliver' };

/** Writes the slices of each request in a replay. Call it as `slices?.…`, so that other runs compute no arguments. */
export class RequestSlices {
  // By the id of their record.
  private readonly requests: (Slice | undefined)[] = [];
  private readonly calls: (Slice | undefined)[] = [];
  private readonly attempts: (Slice | undefined)[] = [];
  private readonly visits: (Slice | undefined)[] = [];
  private readonly activities: (Slice | undefined)[] = [];
  private readonly lostBefore: LostTime[] = [];
  /** By the row of a message that has been delivered: its call, and since when it has waited to be delivered again. */
  private readonly messages = new Map<number, { call: Slice; sinceNs: number }>();
  /** For a message's task: its deliveries whose work is not over, and one more until it is consumed or dead. */
  private readonly unfinished = new Map<Slice, number>();

  constructor(private readonly tracer: Tracer) {}

  /** `from` is null for a request's own call. */
  beginCall(call: Call, from: Strand | null): void {
    const { tracer } = this;
    const { request, route } = call;
    if (!from) this.requests[request.id] = tracer.beginTask(request.number, request.client.name);
    const parent = from ? this.visits[from.visit.id] : this.requests[request.id];
    const slice = (this.calls[call.id] = parent && tracer.begin(parent, 'call', route.endpoint.name, callerName(call)));
    if (from && slice) slice.isAwaited = call.strand !== null;
    else this.note(slice, 'arrives');
  }

  endCall(call: Call, cause: Outcome): void {
    const slice = this.calls[call.id];
    if (call.request.call === call) this.note(slice, cause === Outcome.Success ? 'completed' : 'failed');
    this.tracer.end(slice, OUTCOME_NAMES[cause]);
  }

  noteTokens(request: Request, { firstAtNs, gapsNs, gaps }: TokenStream): void {
    const slice = this.requests[request.id];
    const { tokens: prompt, output } = request.tokens();
    if (slice)
      slice.tokens = { firstNs: firstAtNs - slice.fromNs, gapNs: gaps > 0 ? gapsNs / gaps : null, prompt, output };
  }

  /** The last of its work is over. */
  endRequest({ id }: Request): void {
    this.release(this.requests[id]);
  }

  publish({ request, replica }: Visit, queue: string): void {
    this.tracer.flow(request.number, 'publish', replica.name, queueTrack(queue), 0);
  }

  /** A message has no slices until its first delivery, so that a long backlog takes no more memory in a replay. */
  beginDelivery({ id, call: { message, request, route }, number }: Attempt, queue: string): void {
    const { tracer, messages, unfinished } = this;
    const own = messages.get(message);
    const task = own ? own.call.parent : tracer.beginMessage(request.number, queue, request.arrivedAtNs);
    const call = own?.call ?? tracer.begin(task, 'call', route.endpoint.name, queueTrack(queue), request.arrivedAtNs);
    const sinceNs = own?.sinceNs ?? request.arrivedAtNs;
    const attempt = tracer.begin(call, 'attempt', number === 0 ? 'first' : 'retry', undefined, sinceNs);
    this.requests[request.id] = task;
    this.attempts[id] = attempt;
    if (!task || !attempt) return;
    unfinished.set(task, (unfinished.get(task) ?? 1) + 1);
    attempt.service = route.service.name;
    tracer.begin(attempt, 'activity', 'backlog', undefined, sinceNs);
  }

  endDelivery({ id, call: { message } }: Attempt, outcome: Outcome, isOver: boolean): void {
    const attempt = this.attempts[id];
    const call = attempt?.parent;
    if (!attempt || !call) return;
    this.tracer.end(attempt, OUTCOME_NAMES[outcome]);
    if (!isOver) return void this.messages.set(message, { call, sinceNs: attempt.toNs });
    this.messages.delete(message);
    this.note(call, outcome === Outcome.Success ? 'consumed' : 'dead');
    this.tracer.end(call, OUTCOME_NAMES[outcome]);
    this.release(call.parent);
  }

  beginAttempt({ id, call }: Attempt, kind: AttemptKind): void {
    const slice = (this.attempts[id] = this.tracer.begin(this.calls[call.id], 'attempt', kind));
    if (slice) slice.service = call.route.service.name;
    if (call.route.connections !== null) this.tracer.begin(slice, 'activity', 'queue');
  }

  send({ id, call }: Attempt, replica: Replica, delayNs: number): void {
    const slice = this.attempts[id];
    if (!slice) return;
    slice.track = replica.name;
    this.tracer.end(slice.children.at(0));
    const name = (call.inbox ? DELIVERIES : CALLS)[slice.name as AttemptKind];
    this.tracer.flow(slice.task, name, callerOf(slice), replica.name, delayNs, slice);
  }

  reply({ id, outcome }: Attempt, replica: Replica, delayNs: number): void {
    const slice = this.attempts[id];
    const name = outcome === Outcome.Success ? 'reply' : outcome === Outcome.Crash ? 'reset' : 'failure';
    if (slice) this.tracer.flow(slice.task, name, replica.name, callerOf(slice), delayNs, slice);
  }

  cancel({ id }: Attempt, replica: Replica, from: Replica | null, delayNs: number): void {
    const slice = this.attempts[id];
    if (slice) this.tracer.flow(slice.task, 'cancel', from?.name ?? callerOf(slice), replica.name, delayNs);
  }

  endAttempt({ id, replica }: Attempt, outcome: Outcome, isAnswered: boolean): void {
    const slice = this.attempts[id];
    if (!slice) return;
    const isAbandoned = outcome === Outcome.Cancelled && !isAnswered;
    const word = isAbandoned ? 'abandoned' : outcome === Outcome.Crash ? 'no replica' : WORDS[outcome];
    if (!isAnswered) this.note(slice.parent, word);
    if (replica === null) this.tracer.end(slice.children.at(0));
    this.tracer.end(slice, isAbandoned && replica !== null ? 'abandoned' : OUTCOME_NAMES[outcome]);
  }

  beginVisit({ id, attempt, replica }: Visit): void {
    this.visits[id] = this.tracer.begin(this.attempts[attempt.id], 'visit', replica.service.name, replica.name);
  }

  endVisit({ id }: Visit, outcome: Outcome): void {
    const slice = this.visits[id];
    if (outcome !== Outcome.Success) this.note(slice, WORDS[outcome]);
    if (outcome === Outcome.Cancelled && slice?.parent?.outcome === 'abandoned') slice.parent.outcome = 'cancelled';
    this.tracer.end(slice, OUTCOME_NAMES[outcome]);
  }

  /** Ends whatever the strand did before. */
  beginActivity({ id, visit }: Strand, name: 'queue' | 'cpu' | 'wait' | 'prefill' | 'decode'): void {
    this.activities[id] = this.tracer.activity(this.visits[visit.id], this.activities[id], name, visit.replica.name);
  }

  /** Under processor sharing, the strand's step has had this much of a core. */
  setCoreTime({ id }: Strand, coreNs: number): void {
    const slice = this.activities[id];
    if (slice) slice.coreNs = coreNs;
  }

  /** Call with the sign −1 when the strand gets a core, and with 1 when it leaves it. */
  addLostTime({ id }: Strand, soFar: LostTime, sign: number): void {
    const slice = this.activities[id];
    if (!slice) return;
    if (sign < 0) this.lostBefore[id] = soFar;
    else
      slice.lost = (['throttled', 'paused', 'shared'] as const).map((part) => [
        part,
        soFar[part] - this.lostBefore[id][part],
      ]);
  }

  /** The strand may have no activity, as after a call. */
  endActivity({ id }: Strand, outcome: 'success' | 'abandoned'): void {
    this.tracer.end(this.activities[id], outcome);
  }

  lookUp({ id }: Visit, isHit: boolean): void {
    this.note(this.visits[id], isHit ? 'cache hit' : 'cache miss');
  }

  setDown({ name, isDown }: Replica): void {
    this.tracer.mode(name, isDown ? 'failure' : 'normal');
  }

  private release(task: Slice | undefined): void {
    if (!task) return;
    const left = (this.unfinished.get(task) ?? 1) - 1;
    if (left > 0) return void this.unfinished.set(task, left);
    this.unfinished.delete(task);
    this.tracer.end(task);
  }

  private note(slice: Slice | undefined, name: string): void {
    if (slice?.track !== undefined) this.tracer.instant(slice.task, slice.track, name);
  }
}

function callerOf(attempt: Slice): string {
  return attempt.parent?.track ?? '';
}
