// A scenario as plain data, just as it was written, and the dotted paths that address its parts.
import type { Path } from '../engine/model';
import { quoted, suggestion } from '../engine/options';
import { FILE_LIMITS } from './limits';

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function childOf(parent: unknown, key: string | number): unknown {
  const has = typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key);
  return has ? (parent as Mapping)[key] : undefined;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce(childOf, data);
}

/** Counts values with aliases written out. Gives Infinity as soon as there are too many or they nest too deeply. */
export function countValues(data: unknown): number {
  let count = 0;
  const isWithinLimits = (value: unknown, depth: number): boolean =>
    ++count <= FILE_LIMITS.values &&
    depth <= FILE_LIMITS.nesting &&
    (typeof value !== 'object' || Object.values(value ?? {}).every((child) => isWithinLimits(child, depth + 1)));
  return isWithinLimits(data, 0) ? count : Infinity;
}

/** How the entry of a list is addressed: by its name, or else by its index. */
export function entryKey(entry: unknown, index: number): string {
  const name = childOf(entry, 'name');
  return typeof name === 'string' || typeof name === 'number' ? String(name) : String(index);
}

export type Change = { data: Mapping; path: Path } | { problem: string };

/** A copy of `data` with `value` at a dotted path. Missing parents are created, and `data` is left as it is. */
export function withValueAt(data: Mapping, dotted: string, value: unknown): Change {
  const steps = dotted.split('.');
  if (steps.length > FILE_LIMITS.nesting || steps.some((step) => step === '' || step === '__proto__')) {
    return { problem: `${quoted(dotted)} is not a path; write keys joined by dots, such as \`workload.load\`` };
  }
  const path: (string | number)[] = [];
  const parents: (Mapping | unknown[])[] = [];
  let current: unknown = data;
  while (steps.length > 0) {
    const parent = path.at(-1) === 'policy' && typeof current === 'string' ? { type: current } : (current ?? {});
    if (Array.isArray(parent)) {
      const index = takeEntry(parent, steps, String(path.at(-1)));
      if (index < 0) {
        return {
          problem: `${quoted(path.at(-1))} has no entry ${quoted(steps[0])}; ${suggestion(steps[0], parent.map(entryKey))}`,
        };
      }
      path.push(index);
    } else if (isMapping(parent)) {
      path.push(steps.shift() as string);
    } else {
      return { problem: `${quoted(path.at(-1))} is a plain value with no ${quoted(steps[0])}; set it as a whole` };
    }
    parents.push(parent);
    current = childOf(parent, path[path.length - 1]);
  }
  const changed = parents.reduceRight<unknown>(
    (child, parent, depth) =>
      Array.isArray(parent) ? parent.with(path[depth] as number, child) : { ...parent, [path[depth]]: child },
    value,
  );
  return { data: changed as Mapping, path };
}

/** Finds the entry that the first steps name, and removes those steps. A name may have dots in it. */
function takeEntry(list: unknown[], steps: string[], listKey: string): number {
  const keys = list.map(entryKey);
  for (let length = steps.length; length > 0; length--) {
    const index = keys.indexOf(steps.slice(0, length).join('.'));
    if (index < 0) continue;
    steps.splice(0, length);
    return index;
  }
  // An entry of `nodes` with no name is called `node`, and so on.
  const unnamed = `${steps[0]}s` === listKey ? list.findIndex((entry) => childOf(entry, 'name') === undefined) : -1;
  const index = /^\d+$/.test(steps[0]) && Number(steps[0]) < list.length ? Number(steps[0]) : unnamed;
  if (index >= 0) steps.shift();
  return index;
}
