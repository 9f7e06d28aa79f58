import type { RunResult, RunSummary } from '../engine/result';
import type { TraceSource } from '../engine/traces';
import type { Mapping } from '../scenario/data';
import { describeValue, type Parameters, resolveParameters } from '../scenario/parameters';
import type { SearchSpec } from '../scenario/search';
import type { Comparison } from './comparison';
import { distinctSlots, slotOf } from './palette';
import type { Diagnosis } from './statistics/diagnosis';

export interface RunDetails extends Omit<RunResult, 'summary'> {
  /** Set where there were too many members to store, so that each row stands for a run of them. */
  areMembersFolded?: boolean;
}

export interface StoredSummary extends RunSummary {
  wallSeconds: number;
  engineVersion: number;
  diagnosis: Diagnosis;
}

export interface SweepPoint {
  experiment: number;
  name: string;
  index: number;
  /** The swept values. Empty in an experiment without a sweep. */
  params: Mapping;
  settings: Mapping;
  search?: SearchSpec;
  /** For replays of a scenario that has a trace. */
  traces?: TraceSource;
}

export interface FinishedRun {
  point: SweepPoint;
  replication: number;
  summary: StoredSummary;
  /** Loaded on demand, since most tables and sweep charts need only summaries. */
  details(): RunDetails;
}

/** The replications of one sweep point: one line in a chart, one row in a table. */
export interface Group {
  key: string;
  name: string;
  /** Decides colour and marker. */
  slot: number;
  point: SweepPoint;
  /** The experiment's name, with its number where another has the same. */
  experimentName: string;
  parameters: Parameters;
  runs: FinishedRun[];
}

export function referenceOf({ point, replication }: FinishedRun): string {
  return `${point.experiment}.${point.index}.${replication}`;
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function unique<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

/** A parameter's value as text. A swept one reads as it was written. */
export function valueOf({ point, parameters }: Pick<Group, 'point' | 'parameters'>, path: string): string | undefined {
  if (Object.hasOwn(point.params, path)) return describeValue(point.params[path]);
  return Object.hasOwn(parameters, path) ? String(parameters[path]) : undefined;
}

/** The swept values at `paths`, in few words: `load 0.9, random`. */
export function describeParams(params: Mapping, paths: readonly string[] = Object.keys(params)): string {
  const swept = paths.filter((path) => Object.hasOwn(params, path));
  const lastStep = (path: string): string => path.slice(path.lastIndexOf('.') + 1);
  return swept
    .map((path) => {
      const value = describeValue(params[path]);
      const isAmbiguous = swept.some((other) => other !== path && lastStep(other) === lastStep(path));
      if (isAmbiguous) return `${path} ${value}`;
      const namesItself =
        /^[a-z]/i.test(value) && !/^(true|false|none|default)$/.test(value) && lastStep(path) !== 'stealing';
      return namesItself ? value : `${lastStep(path)} ${value}`;
    })
    .join(', ');
}

/** The swept paths that take more than one value among these points. */
export function varyingPaths(points: readonly SweepPoint[]): string[] {
  const paths = unique(points.flatMap(({ params }) => Object.keys(params)));
  const written = ({ params }: SweepPoint, path: string): string => describeValue(params[path]);
  return paths.filter((path) => points.some((point) => written(point, path) !== written(points[0], path)));
}

export function matchesWhere({ params }: SweepPoint, where: Comparison['where']): boolean {
  return Object.entries(where).every(
    ([path, value]) => !Object.hasOwn(params, path) || describeValue(params[path]) === value,
  );
}

export function groupRuns(runs: readonly FinishedRun[], { where, groupReplications }: Comparison): Group[] {
  const kept = runs.filter(({ point }) => matchesWhere(point, where));
  const byKey = groupBy(kept, (run) =>
    groupReplications ? `${run.point.experiment}.${run.point.index}` : referenceOf(run),
  );
  const points = unique(kept.map(({ point }) => point));
  const parameters = new Map(points.map((point) => [point, resolveParameters(point.settings)]));
  const names = new Map(points.map(({ experiment, name }) => [experiment, name]));
  const byName = groupBy([...names.values()], (name) => name);
  // A point that is shown alone has nothing to differ from, and is named in full.
  const isAlone = points.length === 1;
  const paths = isAlone ? undefined : varyingPaths(points);
  const isSplit = byKey.size > points.length;

  const groups = [...byKey].map(([key, members], index): Group => {
    const [{ point, replication }] = members;
    const experimentName = byName.get(point.name)?.length === 1 ? point.name : `${point.name} #${point.experiment}`;
    const variant = [describeParams(point.params, paths), isSplit ? `replication ${replication}` : '']
      .filter(Boolean)
      .join(', ');
    const name =
      variant && (names.size > 1 || (isAlone && !isSplit))
        ? `${experimentName}: ${variant}`
        : variant || experimentName;
    // Sweep points go by their order, so that at one load each policy has the colour of its line in the sweep chart.
    const slot = isSplit || Object.keys(point.params).length > 0 ? index : slotOf(point.experiment);
    return { key, name, slot, point, experimentName, parameters: parameters.get(point) ?? {}, runs: members };
  });
  const slots = distinctSlots(groups.map(({ slot }) => slot));
  return groups.map((group, index) => ({ ...group, slot: slots[index] }));
}

/** Resolved parameters that are not the same in all groups. */
export function differingPaths(groups: readonly Group[]): string[] {
  const paths = new Set<string>();
  for (const { parameters } of groups) for (const path of Object.keys(parameters)) paths.add(path);
  return [...paths].filter((path) => groups.some(({ parameters }) => parameters[path] !== groups[0].parameters[path]));
}

/** The group that a chart of one group shows. */
export function focusOf(groups: readonly Group[], { focus }: Comparison): Group {
  return groups.find(({ key }) => key === focus) ?? groups[0];
}
