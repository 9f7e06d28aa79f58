// Links the spans of one trace, as real exports leave them: repeated, sharing ids, and with parents missing.
import type { Omissions } from './read';
import { LONE_CALL, type Span, UNFINISHED } from './span';

export interface SpanNode {
  span: Span;
  children: SpanNode[];
}

export interface Roots {
  roots: SpanNode[];
  /** How many of them name a parent that is not there. */
  orphans: number;
}

/** Finding a place for an orphan looks at every span of its trace. */
const MOST_COMPARISONS = 1e6;

export function isServing({ kind }: Span): boolean {
  return kind === 'server' || kind === 'consumer';
}

/** The nodes and all below them, each after its parent. */
function descendants(nodes: SpanNode[]): SpanNode[] {
  const found = [...nodes];
  for (const node of found) for (const child of node.children) found.push(child);
  return found;
}

export function rootsOf(spans: Span[], omissions: Omissions): Roots {
  // Zipkin's client and server share an id, so each side has its own map.
  const [serving, others] = [new Map<string, SpanNode>(), new Map<string, SpanNode>()];
  for (const span of spans) {
    const side = isServing(span) ? serving : others;
    // A request that was sent again may reach a second server under the same id.
    const later = `${span.id}\n${span.origin.instance}\n${Math.floor(span.startUs)}`;
    const twin = side.get(later) ?? side.get(span.id);
    const isCopy =
      twin && twin.span.origin.service === span.origin.service && Math.abs(twin.span.startUs - span.startUs) <= 1;
    if (isCopy) omissions.add('exported twice');
    if (isCopy && span.durationUs > twin.span.durationUs) twin.span = span;
    else if (!isCopy) side.set(twin ? later : span.id, { span, children: [] });
  }

  function parentOf({ id, parent, origin }: Span, isServer: boolean): SpanNode | undefined {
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

/** A poll is no request, but what it leads to may be. */
function requestsAmong(roots: SpanNode[], omissions: Omissions): SpanNode[] {
  const requests: SpanNode[] = [];
  for (const root of roots) {
    const { idle } = root.span;
    if (idle === undefined) requests.push(root);
    // A client's own view of a request is all call, and no work.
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

/** Hangs an orphan under the shortest span around it: one of its own service, unless it serves a request. */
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
