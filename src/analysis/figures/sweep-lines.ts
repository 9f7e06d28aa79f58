// Which groups make up each line of a sweep chart. A line's key, name and colour do not depend on the filters.
import { describeValue } from '../../scenario/parameters';
import { type Coding, codingsOf, narrowed } from '../coding';
import { unique } from '../collections';
import { familiesOf } from '../factors';
import { type Group, replicationOf } from '../groups';

export interface SweepLine {
  key: string;
  /** A line that joins several experiments has a key from each, so it keeps its edits as they come and go. */
  aliases: string[];
  name: string;
  coding: Coding;
  groups: Group[];
}

/** The experiment, its swept values other than the one on the axis, and any replication: `7:dispatcher.policy=random`. */
function keyOf(group: Group, path: string): string {
  const { point } = group;
  const others = Object.entries(point.params).filter(([other]) => other !== path);
  const values = others.map(([other, value]) => `${other}=${describeValue(value)}`);
  return `${point.experiment}:${[...values, ...(replicationOf(group) ? [replicationOf(group)] : [])].join()}`;
}

/** Names and colours are settled among all chosen runs, so that no filter changes them. */
export function sweepLinesOf(groups: readonly Group[], path: string): SweepLine[] {
  const shown = new Map(groups.map((group) => [group.key, group]));
  const experiments = new Set(groups.map(({ point }) => point.experiment));
  const families = familiesOf(
    groups[0].unfiltered.filter(({ point }) => experiments.has(point.experiment)),
    [path],
  );
  const codings = codingsOf(families.map(({ traits }) => traits));
  const lines = families
    .map(({ name, groups: members }, index) => {
      const [key, ...aliases] = unique(members.map((group) => keyOf(group, path)));
      return {
        key,
        aliases,
        name,
        coding: codings[index],
        groups: members.flatMap((each) => shown.get(each.key) ?? []),
      };
    })
    .filter((line) => line.groups.length > 0);
  const kept = narrowed(lines.map(({ coding }) => coding));
  return lines.map((line, index) => ({ ...line, coding: kept[index] }));
}

/**
 * If each bar of a single line comes from a different experiment, each becomes its own line, with that experiment's
 * name and colour.
 */
export function barsApart(lines: readonly SweepLine[]): readonly SweepLine[] {
  const [{ groups }] = lines;
  if (lines.length > 1 || unique(groups.map(({ point }) => point.experiment)).length < groups.length) return lines;
  return groups.map((group) => {
    const { name, coding, point } = group;
    return { key: `${point.experiment}:`, aliases: [], name, coding, groups: [group] };
  });
}

/** The first release keyed a line by what set it apart among the groups shown. This gives today's key for each. */
export function formerLineKeys(groups: readonly Group[], path: string | undefined): Record<string, string> {
  if (path === undefined) return {};
  return Object.fromEntries(
    familiesOf(groups, [path]).flatMap(({ key, groups: [first] }) =>
      ['', '/theory'].map((ending) => [key + ending, keyOf(first, path) + ending]),
    ),
  );
}
