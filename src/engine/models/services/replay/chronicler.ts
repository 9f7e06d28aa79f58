import type { Clock } from '../../../kernel/event-queue';
import type { Journey, JourneyListener } from '../../../recording/journey';
import type { Attempt } from '../calls/attempt';
import type { AttemptKind } from '../calls/attempts';
import type { Call } from '../calls/call';
import type { Request } from '../clients/request';
import { Outcome, OUTCOME_NAMES } from '../outcome';
import type { Replica } from '../replicas/replica';
import type { Visit } from '../replicas/visit';
import type { Strand } from '../steps/strand';
import { type AttemptNode, type CallNode, journeyFrom, type Part, type Piece, type VisitNode } from './call-tree';
import type { StepActivity, Witness } from './witness';

const PARTS: Record<StepActivity, Part> = {
  thread: 'queue',
  core: 'queue',
  cpu: 'cpu',
  'shared cpu': 'cpu',
  wait: 'wait',
};

interface RequestNode {
  head: Omit<Journey, 'spans'>;
  call?: CallNode;
}

/** Records the call tree of each request that a listener wants. Nodes are kept by their record's id, and undefined if unwanted. */
export class Chronicler implements Witness {
  private readonly requests: (RequestNode | undefined)[] = [];
  private readonly calls: (CallNode | undefined)[] = [];
  private readonly attempts: (AttemptNode | undefined)[] = [];
  /** What each strand is doing. */
  private readonly pieces: (Piece | undefined)[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly listener: JourneyListener,
  ) {}

  requestBegins({ id, number, client }: Request): void {
    const head = {
      task: number,
      client: client.options.name,
      outcome: 'unfinished',
      fromNs: this.clock.nowNs,
      toNs: Infinity,
    };
    this.requests[id] = this.listener.wants(number) ? { head } : undefined;
  }

  requestEnds({ id }: Request, cause: Outcome): void {
    Object.assign(this.requests[id]?.head ?? {}, { outcome: OUTCOME_NAMES[cause], toNs: this.clock.nowNs });
  }

  requestIsOver({ id }: Request): void {
    const { head, call } = this.requests[id] ?? {};
    const { nowNs } = this.clock;
    this.requests[id] = undefined;
    if (head && call) this.listener.onJourney(journeyFrom({ ...head, toNs: Math.min(head.toNs, nowNs) }, call, nowNs));
  }

  callBegins(call: Call, from: Strand | null): void {
    const request = this.requests[call.request.id];
    const visit = from ? this.visitOf(from.visit) : undefined;
    const node = request && {
      fromNs: this.clock.nowNs,
      toNs: Infinity,
      after: visit?.last,
      isAwaited: call.strand !== null,
      attempts: [],
    };
    this.calls[call.id] = node;
    if (node && visit) visit.deeds.push(node);
    else if (request) request.call = node;
  }

  callEnds({ id, strand }: Call, cause: Outcome): void {
    const node = this.calls[id];
    if (!node) return;
    node.toNs = this.clock.nowNs;
    const visit = strand && this.visitOf(strand.visit);
    if (visit && cause !== Outcome.Cancelled) visit.last = node;
  }

  attemptBegins({ id, call: { id: callId, route } }: Attempt, kind: AttemptKind): void {
    const call = this.calls[callId];
    const { nowNs } = this.clock;
    const [service, endpoint] = [route.service.name, route.entry.name];
    // A hedge waits from the attempt that it copies, which may itself be a retry.
    const roundNs =
      kind === 'hedge' ? (call?.attempts.findLast(({ label }) => label.attempt !== 'hedge')?.fromNs ?? nowNs) : nowNs;
    const node: AttemptNode | undefined = call && {
      label: { service, ...(endpoint !== service && { endpoint }), attempt: kind, outcome: 'unfinished' },
      call,
      fromNs: nowNs,
      toNs: Infinity,
      pieces: [
        { part: 'retry', fromNs: call.fromNs, toNs: roundNs },
        { part: 'hedge', fromNs: roundNs, toNs: nowNs },
        { part: 'queue', fromNs: nowNs, toNs: Infinity },
      ],
    };
    this.attempts[id] = node;
    if (node) node.call.attempts.push(node);
  }

  attemptSent({ id }: Attempt, replica: Replica, delayNs: number): void {
    const node = this.attempts[id];
    if (!node) return;
    node.label.replica = replica.name;
    this.travel(node, delayNs);
  }

  replySent({ id }: Attempt, _replica: Replica, delayNs: number): void {
    const node = this.attempts[id];
    if (node) this.travel(node, delayNs);
  }

  attemptEnds({ id, replica }: Attempt, outcome: Outcome, isAnswered: boolean): void {
    const node = this.attempts[id];
    if (!node) return;
    node.toNs = this.clock.nowNs;
    node.label.outcome =
      outcome === Outcome.Cancelled && replica !== null && !isAnswered ? 'abandoned' : OUTCOME_NAMES[outcome];
    if (outcome !== Outcome.Cancelled) node.call.decisive = node;
    this.closeWait(node);
  }

  visitBegins({ attempt }: Visit): void {
    const node = this.attempts[attempt.id];
    if (node) node.visit = { fromNs: this.clock.nowNs, toNs: Infinity, deeds: [] };
  }

  visitEnds({ attempt }: Visit, outcome: Outcome): void {
    const node = this.attempts[attempt.id];
    if (!node?.visit) return;
    node.visit.toNs = this.clock.nowNs;
    if (outcome === Outcome.Cancelled && node.label.outcome === 'abandoned') node.label.outcome = 'cancelled';
    // Until a reply is sent, which after a silent crash is never.
    if (attempt.isOpen) node.pieces.push({ part: 'network', fromNs: this.clock.nowNs, toNs: Infinity });
  }

  stepDoes(strand: Strand, activity: StepActivity): void {
    const visit = this.visitOf(strand.visit);
    if (!visit) return;
    const after = this.endPiece(strand) ?? visit.last;
    const piece = { part: PARTS[activity], fromNs: this.clock.nowNs, toNs: Infinity, after };
    this.pieces[strand.id] = piece;
    visit.deeds.push(piece);
  }

  stepShared({ id }: Strand, coreNs: number): void {
    const piece = this.pieces[id];
    if (piece) piece.coreNs = (piece.coreNs ?? 0) + coreNs;
  }

  stepEnds(strand: Strand, isAbandoned: boolean): void {
    const piece = this.endPiece(strand);
    const visit = this.visitOf(strand.visit);
    if (visit && piece && !isAbandoned) visit.last = piece;
  }

  private visitOf({ attempt }: Visit): VisitNode | undefined {
    return this.attempts[attempt.id]?.visit;
  }

  private endPiece({ id }: Strand): Piece | undefined {
    const piece = this.pieces[id];
    if (piece) piece.toNs = this.clock.nowNs;
    this.pieces[id] = undefined;
    return piece;
  }

  private travel(node: AttemptNode, delayNs: number): void {
    this.closeWait(node);
    node.pieces.push({ part: 'network', fromNs: this.clock.nowNs, toNs: this.clock.nowNs + delayNs });
  }

  private closeWait({ pieces }: AttemptNode): void {
    const last = pieces[pieces.length - 1];
    if (last.toNs === Infinity) last.toNs = this.clock.nowNs;
  }
}
