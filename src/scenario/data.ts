// A scenario as plain data, just as it was written, and the dotted paths that address its parts.
import type { Path } from '../engine/findings';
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

/** `paths` has every place that was set. There are several where the path has a `*`. */
export type Change = { data: Mapping; paths: Path[] } | { problem: string };

class PathProblem extends Error {}

/** A copy of `data` with `value` at a dotted path. Missing parents are created, and `data` is left as it is. */
export function withValueAt(data: Mapping, dotted: string, value: unknown): Change {
  const all = dotted.split('.');
  if (all.length > FILE_LIMITS.nesting || all.some((step) => step === '' || step === '__proto__')) {
    return { problem: `${quoted(dotted)} is not a path; write keys joined by dots, such as \`workload.load\`` };
  }
  const paths: Path[] = [];

  function changed(current: unknown, steps: string[], path: Path): unknown {
    if (steps.length === 0) {
      paths.push(path);
      return value;
    }
    const owner = path.at(-1);
    const subject = typeof owner === 'number' ? `entry ${owner + 1} of ${quoted(path.at(-2))}` : quoted(owner);
    const parent = owner === 'policy' && typeof current === 'string' ? { type: current } : (current ?? {});
    const [step, ...rest] = steps;
    if (Array.isArray(parent) && parent.length > 0) {
      const index = takeEntry(parent, steps, String(owner));
      if (index >= 0) return parent.with(index, changed(parent[index], steps, [...path, index]));
      if (step === '*') return parent.map((entry, at) => changed(entry, [...rest], [...path, at]));
      throw new PathProblem(`${subject} has no entry ${quoted(step)}; ${suggestion(step, parent.map(entryKey))}`);
    }
    if (Array.isArray(parent)) throw new PathProblem(`${subject} has no entries; add one, or set it as a whole`);
    if (step === '*' && childOf(parent, step) === undefined) {
      const fix = current === undefined ? 'is not given; add it' : 'is not a list; name one key';
      throw new PathProblem(
        `\`*\` stands for every entry of a list, but ${owner === undefined ? 'the scenario' : subject} ${fix}`,
      );
    }
    if (!isMapping(parent))
      throw new PathProblem(`${subject} is a plain value with no ${quoted(step)}; set it as a whole`);
    const length = keyLength(parent, steps, path, value);
    const key = steps.slice(0, length).join('.');
    return { ...parent, [key]: changed(childOf(parent, key), steps.slice(length), [...path, key]) };
  }

  try {
    const result = changed(data, all, []) as Mapping;
    if (paths.length === 1 || countValues(result) < Infinity) return { data: result, paths };
    return {
      problem: `with this value in every entry, the scenario is over the limit of ${FILE_LIMITS.values.toLocaleString('en')} values`,
    };
  } catch (error) {
    if (error instanceof PathProblem) return { problem: error.message };
    throw error;
  }
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => path[index] === step);
}

/** The sections whose keys are metrics, such as `waiting.p99`. */
const KEYED_BY_METRIC = /^(precision|search\.objective|objectives\.\d+)$/;

/** How many of the steps make up the next key of the mapping at `path`. A key may have dots in it. */
function keyLength(mapping: Mapping, steps: string[], path: Path, value: unknown): number {
  const section = path.join('.');
  if (KEYED_BY_METRIC.test(section) || (path[0] === 'variants' && path.length === 2)) return steps.length;
  // The keys of a sweep are paths. A plain value is for a part of an axis, such as the `to` of its range.
  if (section === 'sweep' || section === 'search.over')
    return typeof value === 'object' ? steps.length : Math.max(1, steps.length - 1);
  const last = steps.findLastIndex((_, at) => Object.hasOwn(mapping, steps.slice(0, at + 1).join('.')));
  return Math.max(1, last + 1);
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

/** Whether a scenario has a key at its top level, or in an entry of one of its lists. */
export function usesKey(scenario: object, key: string): boolean {
  return [scenario, ...Object.values(scenario).flat()].some((each) => childOf(each, key) !== undefined);
}
