// Carries a user's edits of a fitted scenario over to a new fit: a three-way merge of their settings.
import { type Document, isCollection, isMap, isNode, isScalar, type Node, parseDocument, visit } from 'yaml';
import type { Path } from '../engine/findings';
import { childOf, entryKey, isMapping, type Mapping } from './data';
import { isAsFitted, isSameFit, UNMARKED } from './fit-mark';
import { withLastingLoad } from './lasting-load';
import { parseSource } from './source';
import { traceOwners } from './trace-sections';

export interface Merged {
  document: Document;
  /** The dotted paths of the edits that were carried over, and of those that the new fit has overruled. */
  kept: string[];
  lost: string[];
  /** False where `base` is not the fit that was edited, so that some of its old values may pass for edits. */
  isSure: boolean;
}

/** A fit settles these together. Where it has changed one that the user has changed too, the fit's value holds. */
const SETTLED = new Set(['cores', 'threads', 'cpu', 'discipline', 'steps', 'endpoints', 'host', 'hosts']);

function isSame(one: unknown, other: unknown): boolean {
  const sorted = (_: string, value: unknown): unknown =>
    isMapping(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
}

/** A place in one of the three texts. */
interface Side {
  value: unknown;
  path: Path;
}

function below({ value, path }: Side, key: string | number): Side {
  return { value: childOf(value, key), path: [...path, key] };
}

function isNamed(list: unknown): list is Mapping[] {
  if (!Array.isArray(list)) return false;
  const names = list.map((entry) => childOf(entry, 'name'));
  return !names.includes(undefined) && new Set(names).size === list.length;
}

/** Where each entry of `part` is in `whole`, if all are there in order. */
function placesIn(whole: unknown[], part: unknown[]): number[] | undefined {
  let last = -1;
  const places = part.map((entry) => (last = whole.findIndex((other, at) => at > last && isSame(other, entry))));
  return places.includes(-1) ? undefined : places;
}

/** `base` is the fit that `present` is an edit of, and `fresh` is the new fit. */
export function withEditsKept(base: string, present: string, fresh: string): Merged {
  // A scenario that has replaced its replay by the lasting load gets the new fit's lasting load.
  const source = parseSource(present);
  const isLasting = !Array.isArray(source) && traceOwners(source.data).length === 0;
  const alike = (text: string): string =>
    (isLasting && withLastingLoad(text, Number(source.data.traffic) || 1)) || text;
  const [old, edited, document] = [alike(base), present, alike(fresh)].map((text): Document =>
    parseDocument(text, { merge: true }),
  );
  const merged: Merged = { document, kept: [], lost: [], isSure: isSameFit(base, present) };
  const nodeAt = (from: Document, { path }: Side): Node | undefined => [from.getIn(path, true)].find(isNode);

  /** As the user wrote it, unless it leans on an anchor elsewhere. */
  function copyOf(side: Side): Node {
    const node = nodeAt(edited, side);
    let hasAlias = false as boolean;
    if (node) visit(node, { Alias: () => void (hasAlias = true) });
    return node && !hasAlias
      ? (node.clone() as Node)
      : document.createNode(side.value, { aliasDuplicateObjects: false });
  }

  /** The key of a mapping's entry holds the comment above it. */
  function commented(from: Document, side: Side): (Node | undefined)[] {
    const parent = from.getIn(side.path.slice(0, -1), true);
    const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === side.path.at(-1)) : null;
    return [nodeAt(from, side), [pair?.key].find(isNode)];
  }

  function carryComments(was: Side, own: Side, now: Side): void {
    const [olds, owns, nows] = [commented(old, was), commented(edited, own), commented(document, now)];
    nows.forEach((target, at) => {
      for (const place of ['commentBefore', 'comment'] as const) {
        const [before, written] = [olds[at]?.[place], owns[at]?.[place]];
        if (!target || !written || written === before) continue;
        // The remarks at the top of another fit cannot be told from the user's.
        if (!merged.isSure && written.includes('As fitted,')) continue;
        const lines = (text?: string | null): string[] => text?.split('\n') ?? [];
        const added = lines(written).filter((line) => ![...lines(before), ...lines(target[place])].includes(line));
        target[place] = place === 'comment' ? written : [...added, ...lines(target[place])].join('\n');
      }
    });
  }

  function mergeEntries(was: Side, own: Side, now: Side, names: string[]): boolean {
    const [olds, owns, nows] = [was.value, own.value, now.value];
    if (isMapping(olds) && isMapping(owns) && isMapping(nows)) {
      // The keys of one type of distribution or policy mean nothing to another.
      if (olds.type !== owns.type || olds.type !== nows.type) return false;
      for (const key of new Set([...Object.keys(olds), ...Object.keys(owns)]))
        if (names.length > 0 || isCarried(key))
          merge(below(was, key), below(own, key), below(now, key), [...names, key]);
      return true;
    }
    if (isNamed(olds) && isNamed(owns) && isNamed(nows)) {
      for (const name of new Set([...olds, ...owns].map((entry) => entry.name))) {
        // Entries come and go meanwhile, so the new fit's are looked up as they are now.
        const current = { ...now, value: nodeAt(document, now)?.toJS(document) as unknown };
        const [a, b, c] = [was, own, current].map((side) => {
          const list = side.value as Mapping[];
          const at = list.findIndex((entry) => entry.name === name);
          return below(side, at < 0 ? list.length : at);
        });
        merge(a, b, c, [...names, String(name)]);
      }
      return true;
    }
    if (!Array.isArray(olds) || !Array.isArray(owns) || !Array.isArray(nows) || olds.length !== nows.length)
      return false;
    if (owns.length === olds.length) {
      olds.forEach((entry, at) =>
        merge(below(was, at), below(own, at), below(now, at), [...names, entryKey(entry, at)]),
      );
      return true;
    }
    const [places, list] = [placesIn(owns, olds), nodeAt(document, now)];
    if (!places || !isCollection(list)) return false;
    const entries = [...list.items];
    list.items = owns.map((_, at) => entries[places.indexOf(at)] ?? copyOf(below(own, at)));
    merged.kept.push(names.join('.'));
    return true;
  }

  function merge(was: Side, own: Side, now: Side, names: string[]): void {
    if (!mergeEntries(was, own, now, names) && !isSame(own.value, was.value) && !isSame(own.value, now.value)) {
      const isGone = now.value === undefined;
      const isSettled = names.some((name, at) => SETTLED.has(name) && !(at === 1 && names[0] === 'services'));
      const isOverruled = !isSame(now.value, was.value) && (isGone || isSettled || typeof now.value === 'object');
      merged[isOverruled ? 'lost' : 'kept'].push(names.join('.'));
      if (isOverruled) return;
      if (own.value === undefined) document.deleteIn(now.path);
      // A new key must be a node, to hold a comment.
      else document.setIn([...now.path.slice(0, -1), document.createNode(now.path.at(-1))], copyOf(own));
    }
    if (names.length > 0 && own.value !== undefined) carryComments(was, own, now);
  }

  // Where the settings have the fit's sum, whatever else differs from `base` is no edit.
  const isUnedited = !merged.isSure && isAsFitted(present) === true;
  const isCarried = (key: string): boolean => key !== 'fitted' && (!isUnedited || UNMARKED.includes(key));
  const [was, own, now] = [old, edited, document].map((each): Side => ({ value: each.toJS(), path: [] }));
  merge(was, own, now, []);
  if (merged.isSure) document.commentBefore = edited.commentBefore;
  document.comment = edited.comment;
  return { ...merged, isSure: merged.isSure || isUnedited };
}
