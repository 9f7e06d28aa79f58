// Shows one scope of a run, such as a client or a service, in the shape of a whole run.
import { modelOf } from '../engine/models';
import { memberNames } from '../engine/recording/population';
import type { Scope, ScopeName, Signal } from '../engine/result';
import { memberCoding } from './coding';
import { unique } from './collections';
import type { Comparison } from './comparison';
import { type Group, groupRuns, runKeyOf } from './groups';
import { capitalized } from './labels';
import { type FinishedRun, membersOf, type RunDetails, type StoredSummary, type SweepPoint } from './runs';

/** The figures of a scope, in place of the whole system's. Undefined where the run has no such scope. */
export function summaryIn(summary: StoredSummary, wanted: ScopeName): StoredSummary | undefined {
  const { scopes = [], diagnosis: whole } = summary;
  const index = scopes.findIndex(({ kind, name }) => kind === wanted.kind && name === wanted.name);
  if (index < 0) return undefined;
  const { kind, name, nodes, values, worstWindow, timings, ...figures } = scopes[index];
  const diagnosis = { ...whole, isOfUnawaited: undefined, ...whole.scopes?.[index] };
  return { ...summary, ...figures, values, worstWindow, timings, diagnosis };
}

export function summariesIn(summaries: readonly StoredSummary[], scope: ScopeName | undefined): StoredSummary[] {
  return summaries.map((summary) => (scope && summaryIn(summary, scope)) ?? summary);
}

/** The name that stands for each scope of a kind. */
export const EVERY = '*';

export function isSameScope(one: ScopeName, other: ScopeName | null): boolean {
  return one.kind === other?.kind && [one.name, EVERY].includes(other.name);
}

/** As in "service web". */
export function describeScope({ kind, name }: ScopeName): string {
  return name === EVERY ? `every ${kind}` : `${kind} ${name}`;
}

/** The scope's own track, followed by some of the whole system's. */
function joined(own: Signal, whole: Signal, [first, end]: number[], buckets: number): Signal {
  const rows = <Row extends Float32Array | Float64Array>(head: Row, all: Row, into: Row): Row => {
    into.set(head);
    into.set(all.subarray(first * buckets, end * buckets), buckets);
    return into;
  };
  const size = (1 + end - first) * buckets;
  const [sum, min, max] = (['sum', 'min', 'max'] as const).map((key) =>
    rows(own[key], whole[key], new Float32Array(size)),
  );
  const count = rows(own.count, whole.count, new Float64Array(size));
  return { ...own, tracks: [...own.tracks, ...whole.tracks.slice(first, end)], count, sum, min, max };
}

/** The range of tracks that holds these nodes, with its end excluded. Track 0 is the whole system's. */
function tracksOfNodes({ tracks }: Signal, { first, count }: NonNullable<Scope['nodes']>): number[] {
  const starts = [0];
  for (const { members } of tracks.slice(1)) starts.push(starts[starts.length - 1] + members);
  return [first, first + count].map((node) => 1 + starts.findIndex((start) => start >= node));
}

function detailsIn({ point, ...run }: FinishedRun, scope: Scope, index: number): RunDetails {
  const { series, members, scopes = [], areMembersFolded } = run.details();
  const { histogram, latencyHistograms, timings, signals } = scopes[index];
  const { lists = {}, signals: declared } = modelOf(point.settings);
  const { first, count } = scope.nodes ?? { first: 0, count: 0 };
  const tracks = tracksOfNodes(series.signals[0], { first, count });
  const nodes = areMembersFolded
    ? members.nodes.slice(tracks[0] - 1, tracks[1] - 1)
    : members.nodes.slice(first, first + count);
  const names = new Set(memberNames({ name: scope.name, count }).concat(nodes.map(({ name }) => name)));
  const ownLists = Object.keys(lists)
    .filter((list) => lists[list] === scope.kind)
    .map((list) => [list, membersOf(members, list).filter(({ name }) => name === scope.name)] as const);
  return {
    histogram,
    areMembersFolded,
    members: { ...Object.fromEntries(ownLists), nodes },
    series: {
      ...series,
      latencyHistograms,
      timings,
      signals: signals.map((own) => {
        const whole = series.signals.find(({ id }) => id === own.id);
        const isByNode = whole && whole.tracks.length > 1 && !declared.find(({ id }) => id === own.id)?.list;
        return isByNode && count > 0 ? joined(own, whole, tracks, series.buckets) : own;
      }),
      // A scope without nodes, such as a client, is affected by the episodes of every node.
      episodes: scope.nodes ? series.episodes.filter(({ node }) => names.has(node)) : series.episodes,
    },
  };
}

function runIn(run: FinishedRun, wanted: ScopeName): FinishedRun[] {
  const { scopes = [] } = run.summary;
  const index = scopes.findIndex((scope) => isSameScope(scope, wanted));
  const summary = summaryIn(run.summary, wanted);
  if (!summary) return [];
  return [{ ...run, summary: { ...summary, scopes: undefined }, details: () => detailsIn(run, scopes[index], index) }];
}

/** The groups that have the scope, with its figures, signals and nodes in place of the whole system's. */
export function groupsIn(groups: readonly Group[], wanted: ScopeName | null | undefined): Group[] {
  if (!wanted) return [...groups];
  const narrowed = groups.map((group) => ({ ...group, runs: group.runs.flatMap((run) => runIn(run, wanted)) }));
  const part = { ...wanted, lacking: narrowed.filter(({ runs }) => runs.length === 0).map(({ name }) => ({ name })) };
  return narrowed.filter(({ runs }) => runs.length > 0).map((group) => ({ ...group, part }));
}

/** A group for each scope of a kind, as if that were one more swept parameter. Among several runs, each keeps its colour. */
export function groupsOfEvery(kind: string, whole: readonly Group[], view: Comparison): Group[] {
  const hasAny = ({ runs }: Group): boolean => runs[0].summary.scopes?.some((scope) => scope.kind === kind) ?? false;
  const lacking = whole.filter((group) => !hasAny(group)).map(({ name }) => ({ name }));
  const points = new Map<string, SweepPoint>();
  const narrowed = whole[0].unfiltered.flatMap(({ runs }) =>
    runs.flatMap((run) =>
      (run.summary.scopes ?? []).flatMap(({ kind: own, name }) => {
        if (own !== kind) return [];
        const key = `${run.point.experiment}.${run.point.index}/${name}`;
        const scope = { kind, name };
        const point = points.get(key) ?? { ...run.point, params: { ...run.point.params, [kind]: name }, scope };
        points.set(key, point);
        return runIn(run, scope).map((each) => ({ ...each, point }));
      }),
    ),
  );
  const groups = groupRuns(narrowed, view);
  const names = unique([...points.values()].map(({ scope }) => scope?.name));
  const runs = new Map(whole.map((group) => [group.key, group]));
  return groups.map((group) => {
    const { name = '' } = group.point.scope ?? {};
    const run = whole[0].unfiltered.length > 1 ? runs.get(runKeyOf(group.key)) : undefined;
    const coding = run ? memberCoding(run, capitalized(kind), name, names.indexOf(name)) : group.coding;
    return { ...group, slot: coding.slot, coding, part: { kind, name, lacking } };
  });
}
