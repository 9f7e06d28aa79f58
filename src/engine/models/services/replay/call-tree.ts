// A request's calls as a replay records them, and the journey that follows from that. What has not ended does so at Infinity.
import type { Journey, Span, Stretch } from '../../../recording/journey';

export type Part = 'cpu' | 'queue' | 'wait' | 'network' | 'retry' | 'hedge';

interface Timed {
  fromNs: number;
  toNs: number;
  /** For what a visit does: the thing whose end began it. */
  after?: Deed;
}

export interface Piece extends Timed {
  part: Part;
  /** Under processor sharing, how much of a core it has had. The rest counts as `queue`. */
  coreNs?: number;
  /** It is critical from its beginning until then. */
  criticalUntilNs?: number;
}

export interface CallNode extends Timed {
  isAwaited: boolean;
  attempts: AttemptNode[];
  /** The attempt that ended last, of those that were not cancelled. */
  decisive?: AttemptNode;
}

export type Deed = Piece | CallNode;

export interface VisitNode extends Timed {
  deeds: Deed[];
  /** The latest to have ended by itself. */
  last?: Deed;
}

/** It lasts while its caller waits for it. */
export interface AttemptNode extends Timed {
  label: Pick<Span, 'service' | 'endpoint' | 'replica' | 'attempt' | 'outcome'>;
  call: CallNode;
  /** One after another, from its call's beginning, with a gap for the visit. */
  pieces: Piece[];
  visit?: VisitNode;
}

export const isCall = (deed: Deed): deed is CallNode => 'attempts' in deed;

/** Walks back from the end. A call that was cut short is followed into whatever it was doing at that moment. */
function markCriticalPath(root: CallNode, endNs: number): void {
  const pending: [CallNode, number][] = [[root, endNs]];
  for (const [call, untilNs] of pending) {
    const begun = call.attempts.findLast(({ fromNs }) => fromNs < untilNs) ?? call.attempts[0];
    const waited = call.attempts.findLast(({ fromNs, toNs }) => fromNs < untilNs && toNs >= untilNs) ?? begun;
    const attempt = untilNs === call.toNs && call.decisive?.toNs === untilNs ? call.decisive : waited;
    const awaitedUntilNs = Math.min(untilNs, attempt.toNs);
    for (const piece of attempt.pieces) piece.criticalUntilNs = awaitedUntilNs;
    attempt.pieces.push({ part: 'retry', fromNs: awaitedUntilNs, toNs: untilNs, criticalUntilNs: untilNs });
    const { visit } = attempt;
    let next = visit?.last;
    for (let atNs = Math.min(awaitedUntilNs, visit?.toNs ?? 0); visit && atNs > visit.fromNs;) {
      const deed = next?.toNs === atNs ? next : deedAt(visit, atNs);
      if (isCall(deed)) pending.push([deed, atNs]);
      else deed.criticalUntilNs = atNs;
      atNs = deed.fromNs;
      next = deed.after;
    }
  }
}

/** Steps follow each other without a pause, so a visit is always doing something. */
function deedAt({ deeds }: VisitNode, atNs: number): Deed {
  return deeds.findLast((deed) => deed.fromNs < atNs && deed.toNs >= atNs && (!isCall(deed) || deed.isAwaited)) as Deed;
}

function addStretches(stretches: Stretch[], piece: Piece, nowNs: number): void {
  const { part, fromNs, coreNs, criticalUntilNs = fromNs } = piece;
  const toNs = Math.min(piece.toNs, nowNs);
  const cutNs = Math.max(fromNs, Math.min(criticalUntilNs, toNs));
  const ownShare = coreNs === undefined ? 1 : Math.min(1, coreNs / (toNs - fromNs));
  const add = (startNs: number, endNs: number, isCritical: boolean): void => {
    const middleNs = endNs - (endNs - startNs) * ownShare;
    if (middleNs > startNs) stretches.push({ part: 'queue', fromNs: startNs, toNs: middleNs, isCritical });
    if (endNs > middleNs) stretches.push({ part, fromNs: middleNs, toNs: endNs, isCritical });
  };
  add(fromNs, cutNs, true);
  add(cutNs, toNs, false);
}

export function journeyFrom(head: Omit<Journey, 'spans'>, root: CallNode, nowNs: number): Journey {
  markCriticalPath(root, head.toNs);
  const spans: Span[] = [];
  const stack = root.attempts.map((attempt): [AttemptNode, number] => [attempt, 0]).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [{ label, call, pieces, visit, fromNs, toNs }, depth] = top;
    const stretches: Stretch[] = [];
    const deeds = [...pieces, ...(visit?.deeds ?? [])];
    for (const deed of deeds) if (!isCall(deed)) addStretches(stretches, deed, nowNs);
    stretches.sort((a, b) => a.fromNs - b.fromNs);
    const lastNs = stretches.reduce((most, stretch) => Math.max(most, stretch.toNs), Math.max(toNs, visit?.toNs ?? 0));
    const awaitedNs = Math.min(toNs, nowNs) - fromNs;
    spans.push({ depth, ...label, awaitedNs, fromNs: call.fromNs, toNs: Math.min(lastNs, nowNs), stretches });
    for (const inner of deeds.filter(isCall).reverse())
      for (const attempt of inner.attempts.toReversed()) stack.push([attempt, depth + 1]);
  }
  return { ...head, spans };
}
