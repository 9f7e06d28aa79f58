import { group as groupBy } from 'd3-array';
import { modelOf } from '../engine/models';
import { type ResolvedParameters, resolveParameters } from '../scenario/parameters';
import { type Coding, codingsOf, narrowed } from './coding';
import { unique } from './collections';
import type { Comparison } from './comparison';
import { slotOf } from './palette';
import { describeParams, matchesWhere, varyingPaths } from './parameters';
import { type FinishedRun, referenceOf, type SweepPoint } from './runs';

/** The replications of one sweep point: one line in a chart, one row in a table. */
export interface Group {
  key: string;
  name: string;
  /** Decides colour and marker. */
  slot: number;
  coding: Coding;
  point: SweepPoint;
  /** The experiment's name, with its number where another has the same. */
  experimentName: string;
  parameters: ResolvedParameters;
  runs: FinishedRun[];
  /** All groups of the chosen runs, with those that a filter leaves out. */
  unfiltered: readonly Group[];
  /**
   * The scope that its runs are narrowed to. `lacking` names the groups that are left out because they have no such
   * scope.
   */
  part?: { kind: string; name: string; lacking: { name: string }[] };
}

/** Names and colours are settled before filtering, so that no filter changes them. */
export function groupRuns(runs: readonly FinishedRun[], { where, groupReplications }: Comparison): Group[] {
  const byKey = groupBy(runs, (run) => {
    const { experiment, index, scope } = run.point;
    return (groupReplications ? `${experiment}.${index}` : referenceOf(run)) + (scope ? `/${scope.name}` : '');
  });
  const points = unique(runs.map(({ point }) => point));
  const parameters = new Map(points.map((point) => [point, resolveParameters(point.settings)]));
  const names = new Map(points.map(({ experiment, name }) => [experiment, name]));
  const byName = groupBy([...names.values()], (name) => name);
  // A point that is shown alone has nothing to differ from, and is named in full.
  const isAlone = points.length === 1;
  const paths = isAlone ? undefined : varyingPaths(points);
  const isSplit = byKey.size > points.length;

  const experimentNameOf = ({ name, experiment }: SweepPoint): string =>
    byName.get(name)?.length === 1 ? name : `${name} #${experiment}`;

  const codings = codingsOf(
    [...byKey.values()].map(([{ point, replication }]) => ({
      experiment: experimentNameOf(point),
      params: point.params,
      replication: isSplit ? replication : undefined,
      // Sweep points go by their order, so that each policy has the colour of its line in the sweep chart.
      slot: isSplit || Object.keys(point.params).length > 0 ? undefined : slotOf(point.experiment),
    })),
  );
  const unfiltered: Group[] = [];
  for (const [key, members] of byKey) {
    const [{ point, replication }] = members;
    const experimentName = experimentNameOf(point);
    const variant = [describeParams(point.params, paths), isSplit ? `replication ${replication}` : '']
      .filter(Boolean)
      .join(', ');
    const name =
      variant && (names.size > 1 || (isAlone && !isSplit))
        ? `${experimentName}: ${variant}`
        : variant || experimentName;
    const coding = codings[unfiltered.length];
    const own = parameters.get(point) ?? {};
    unfiltered.push({
      key,
      name,
      slot: coding.slot,
      coding,
      point,
      experimentName,
      parameters: own,
      runs: members,
      unfiltered,
    });
  }
  const kept = unfiltered.filter(({ point }) => matchesWhere(point, where));
  return narrowed(kept.map(({ coding }) => coding)).map((coding, index) => ({ ...kept[index], coding }));
}

/** The key of a group without the scope that it may be of: `7.2` for `7.2/db`. */
export function runKeyOf(key: string): string {
  return key.split('/')[0];
}

/** The number of a replication that is a group by itself. */
export function replicationOf({ key }: Group): string | undefined {
  return runKeyOf(key).split('.').at(2);
}

export function isMeasured({ point }: Group): boolean {
  return modelOf(point.settings).isMeasured === true;
}

/** The group that a chart of one group shows. */
export function focusOf(groups: readonly Group[], { focus }: Comparison): Group {
  return groups.find(({ key }) => key === focus) ?? groups[0];
}
