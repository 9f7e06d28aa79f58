// Links the spans of one request into a span tree. Real exports repeat spans, share ids between them, and lack parents.
import type { Omissions } from './read';
import { LONE_CALL, type RecordedSpan, UNFINISHED } from './span';

export interface SpanNode {
  span: RecordedSpan;
  children: SpanNode[];
}

export interface Roots {
  roots: SpanNode[];
  /** How many of them name a parent that is not there. */
  orphans: number;
}

/** Finding a parent for an orphan looks at every span of its tree, so it is skipped beyond this many comparisons. */
const MOST_COMPARISONS = 1e6;

export function isServing({ kind }: RecordedSpan): boolean {
  return kind === 'server' || kind === 'consumer';
}

/** The nodes and all below them, each after its parent. */
function descendants(nodes: SpanNode[]): SpanNode[] {
  const found = [...nodes];
  for (const node of found) for (const child of node.children) found.push(child);
  return found;
}

export function rootsOf(spans: RecordedSpan[], omissions: Omissions): Roots {
  // Zipkin's client and server share an id, so each side has its own map.
  const [serving, others] = [new Map<string, SpanNode>(), new Map<string, SpanNode>()];
  for (const span of spans) {
    const side = isServing(span) ? serving : others;
    // A request that was sent again may reach a second server under the same id.
    const later = `${span.id}\n${span.origin.instance}\n${Math.floor(span.startUs)}`;
    const earlier = side.get(later) ?? side.get(span.id);
    const isCopy =
      earlier &&
      earlier.span.origin.service === span.origin.service &&
      Math.abs(earlier.span.startUs - span.startUs) <= 1;
    if (isCopy) omissions.add('exported twice');
    if (isCopy && span.durationUs > earlier.span.durationUs) earlier.span = span;
    else if (!isCopy) side.set(earlier ? later : span.id, { span, children: [] });
  }

  function parentOf({ id, parent, origin }: RecordedSpan, isServer: boolean): SpanNode | undefined {
    const sharer = isServer ? others.get(id) : undefined;
    if (sharer || parent === id) return sharer;
    const [server, other] = [serving.get(parent), others.get(parent)];
    const isCallers = other?.span.origin.service === origin.service && server?.span.origin.service !== origin.service;
    return isCallers ? other : (server ?? other);
  }

  const parents = new Set(spans.some(({ idle }) => idle === UNFINISHED) ? spans.map(({ parent }) => parent) : []);
  const roots: SpanNode[] = [];
  const [orphans, unfinished]: SpanNode[][] = [[], []];
  for (const node of [...serving.values(), ...others.values()]) {
    const { span } = node;
    const parent = parentOf(span, isServing(span));
    if (parent && isServing(span) && span.idle === UNFINISHED && !parents.has(span.id)) unfinished.push(node);
    else (parent?.children ?? (span.parent === '' || span.parent === span.id ? roots : orphans)).push(node);
  }
  const whole = descendants(roots);
  omissions.add(
    'in a circle of parents',
    serving.size + others.size - whole.length - descendants([...orphans, ...unfinished]).length,
  );
  omissions.add(UNFINISHED, descendants(unfinished).length);

  const strays =
    orphans.length * whole.length > MOST_COMPARISONS ? orphans : orphans.filter((each) => !isAdopted(each, whole));
  const entries = [];
  for (const node of strays) {
    if (isServing(node.span) || (node.span.kind === 'internal' && node.children.length > 0)) entries.push(node);
    else {
      omissions.add('with a missing parent and no request to serve');
      for (const child of node.children) strays.push(child);
    }
  }
  return { roots: requestsAmong([...roots, ...entries], omissions), orphans: entries.length };
}

/** Picks the roots that are requests. A root such as a poll is not one, but the spans that it leads to may be. */
function requestsAmong(roots: SpanNode[], omissions: Omissions): SpanNode[] {
  const requests: SpanNode[] = [];
  for (const root of roots) {
    const { idle } = root.span;
    if (idle === undefined) requests.push(root);
    // A root that is a client span gets an empty parent, so the request is one call with no work of its own.
    else if (idle === LONE_CALL && root.children.some(({ span }) => isServing(span)))
      requests.push({ span: { ...root.span, kind: 'internal' }, children: [root] });
    else if (idle === UNFINISHED) omissions.add(idle, descendants([root]).length);
    else {
      const inside = [root];
      for (const { children } of inside) {
        for (const child of children) {
          const isOwn = !isServing(child.span) && child.span.origin.service === root.span.origin.service;
          const isWork = child.span.kind === 'internal' && isServing(root.span) && root.span.kind === 'consumer';
          (isOwn && !isWork ? inside : requests).push(child);
          child.span.weight ??= root.span.weight;
        }
      }
      omissions.add(idle, inside.length);
    }
  }
  return requests;
}

/**
 * Attaches an orphan to the shortest span that encloses it in time. That must be of the same service, unless the orphan
 * is a server span.
 */
function isAdopted(orphan: SpanNode, candidates: SpanNode[]): boolean {
  const { startUs, durationUs, origin } = orphan.span;
  let best: SpanNode | undefined;
  for (const node of candidates) {
    const { span } = node;
    const isAround = span.startUs <= startUs && span.startUs + span.durationUs >= startUs + durationUs;
    const isKin = isServing(orphan.span) || span.origin.service === origin.service;
    if (isAround && isKin && span.durationUs <= (best?.span.durationUs ?? Infinity)) best = node;
  }
  best?.children.push(orphan);
  return best !== undefined;
}
