import { group as groupBy, sum } from 'd3-array';
import type { Episode, Signal } from '../../engine/result';
import { idWithin, phraseOf } from '../../engine/timings';
import { memberCoding } from '../coding';
import { unique } from '../collections';
import { AnalysisError, type Comparison } from '../comparison';
import { type Folded, type FoldedCurve, foldGroups } from '../folding';
import { formatValue, largest } from '../format';
import type { Group } from '../groups';
import { hasOnlyBatches } from '../metrics';
import { capitalized } from '../labels';
import { metricNamed } from '../metrics';
import { memberWordOf, signalsOf, spanOf, timingOfSignal, tracksOf } from '../series';
import { type Line, type LineFigure, type Mark, MAX_PANELS, type Panel } from './figure';
import { formulaLine, formulasOf } from './formulas';
import { limitsOn } from './limits';
import { scaledLine, scaleY, timeAxis } from './lines';
import { intervalNote, joinNotes, listed, lostNote, nameWithLosses } from './notes';

/** With more nodes than this, a band from the least to the most stands for the lines of each kind. */
const MAX_NODE_LINES = 8;
const MAX_MARKS = 1000;
/** The signals whose mean is a metric of another name. */
const LIMITED_AS: Record<string, string | undefined> = { throttled: 'throttledShare', paused: 'pausedShare' };

type Values = Pick<Line, 'y' | 'low' | 'high' | 'isRange'>;

/** The tracks that one line of a group is drawn from. The line of the whole group has no name. */
interface Part {
  name?: string;
  tracks: number[];
}

/** The name of its group or service. */
function kindOfNode(name: string): string {
  return name.replace(/-\d+( … .*)?$/, '');
}

/**
 * Splits tracks into lines: one line for each node if they are few, else one for each kind of node, else one for all.
 */
function partsOf(tracks: Signal['tracks'], { scope, node }: Comparison): Part[] {
  if (tracks.length === 0) return [];
  if (scope === 'cluster' || tracks.length === 1) return [{ tracks: [0] }];
  const members = tracks.map((_, track) => track).slice(1);
  if (scope === 'node')
    return members.filter((track) => tracks[track].name === node).map((track) => ({ tracks: [track] }));
  if (members.length <= MAX_NODE_LINES) return members.map((track) => ({ name: tracks[track].name, tracks: [track] }));
  const kinds = groupBy(members, (track) => kindOfNode(tracks[track].name));
  if (kinds.size > MAX_NODE_LINES) return [{ name: 'all', tracks: members }];
  return [...kinds].map(([name, own]) => ({ name, tracks: own }));
}

function valuesOf(curve: FoldedCurve, band: Comparison['band']): Values {
  if (band === 'range') return { y: curve.mean, low: curve.min, high: curve.max, isRange: true };
  return { y: curve.mean, ...(band === 'interval' && curve.interval()) };
}

/** The weighted mean of several tracks, with a band from the lowest track to the highest. */
function envelope(curves: FoldedCurve[], weights: number[]): Values {
  const buckets = curves[0].mean.map((_, bucket) => {
    const known = curves.flatMap(({ mean }, track) => {
      const value = mean[bucket];
      return value === null ? [] : [{ value, weight: weights[track] }];
    });
    if (known.length === 0) return [null, null, null];
    const values = known.map(({ value }) => value);
    const mean = sum(known, ({ value, weight }) => value * weight) / sum(known, ({ weight }) => weight);
    return [mean, Math.min(...values), Math.max(...values)];
  });
  const [y, low, high] = [0, 1, 2].map((part) => buckets.map((each) => each[part]));
  return { y, low, high, isRange: true };
}

/** One signal against time, with a line for each group or for each of its nodes. */
export function overTime(chosen: readonly Group[], view: Comparison, id: string): LineFigure {
  const outlines = new Map(
    chosen.map((group) => {
      const { series } = group.runs[0].details();
      const tracks = tracksOf(series, id);
      return [group, { signals: signalsOf(series), end: series.endSeconds, tracks, parts: partsOf(tracks, view) }];
    }),
  );
  const outlineOf = (group: Group): { tracks: Signal['tracks']; parts: Part[] } =>
    outlines.get(group) ?? { tracks: [], parts: [] };
  const known = [...outlines.values()].flatMap(({ signals }) => signals);
  const info = known.find((signal) => signal.id === id);
  if (!info)
    throw new AnalysisError(
      `These runs have no chart "${id}". Their signals are ${unique(known.map((each) => each.id)).join(', ')}.`,
    );
  if (id === 'cpuUtilization' && hasOnlyBatches(chosen))
    throw new AnalysisError('A model server uses no cores. The charts batch and memory show how full it is.');
  const groups = chosen.filter((group) => outlineOf(group).parts.length > 0);
  const parts = groups.flatMap((group) => outlineOf(group).parts);
  const nodeNames = unique(parts.flatMap(({ name }) => name ?? []));
  const timing = timingOfSignal(id);
  const hasMembers = chosen.some((group) => outlineOf(group).tracks.length > 1);
  const member = memberWordOf((groups.at(0) ?? chosen[0]).point, id);

  // Times are in seconds until the longest run is known.
  function linesOf(folded: Folded, group: Group): Line[] {
    const { tracks, parts: own } = outlineOf(group);
    const x = folded.curves[0].mean.map((_, bucket) => sum(spanOf(folded, bucket)) / 2);
    let first = 0;
    const lines = own.map(({ name: node, tracks: members }): Line => {
      const curves = folded.curves.slice(first, (first += members.length));
      const whole = view.scope !== 'cluster' && hasMembers && tracks.length === 1 ? 'cluster' : undefined;
      const name =
        node !== undefined && chosen.length === 1 ? node : [group.name, node ?? whole].filter(Boolean).join(', ');
      return {
        key: node === undefined ? group.key : `${group.key}/${node}`,
        ...(timing && (node === undefined || chosen.length > 1) ? nameWithLosses(name, [group], timing) : { name }),
        group: group.key,
        look: 'curve',
        ...(node === undefined
          ? group.coding
          : chosen.length === 1
            ? { slot: nodeNames.indexOf(node) }
            : memberCoding(group, capitalized(member), node, nodeNames.indexOf(node))),
        x,
        ...(members.length === 1
          ? valuesOf(curves[0], view.band)
          : envelope(
              curves,
              members.map((track) => tracks[track].members),
            )),
      };
    });
    // Such as the batch of a replica that is no model server.
    const withValues = lines.filter(({ y }) => y.some((value) => value !== null));
    return withValues.length > 0 ? withValues : lines;
  }

  const { results, bucketSeconds, isWidened } = foldGroups(groups, {
    signal: id,
    smoothing: view.smoothing,
    tracksOf: (group) => outlineOf(group).parts.flatMap(({ tracks }) => tracks),
    keep: (folded, group) => ({
      lines: linesOf(folded, group),
      marks: marksOf(group, folded, view),
      end: folded.endSeconds,
    }),
  });
  // A run that lacks this signal counts too, so that the charts of all signals share one axis.
  const end = largest([...results, ...outlines.values()].map((each) => each.end));
  const x = timeAxis(end);
  const formulas = view.theory ? theoryLines(groups, id, end) : [];
  const lines = [...results.flatMap((each) => each.lines), ...formulas].map((line) => scaledLine(line, x.perSecond, 1));
  const marks = results.flatMap((each) => each.marks);
  const metric = timing ? idWithin(timing, id === timing.id ? 'mean' : 'p99') : (LIMITED_AS[id] ?? id);
  const limits = view.scope === 'cluster' || !hasMembers ? limitsOn(groups, metric, true) : [];

  const bandNote = {
    interval: intervalNote(groups, 'Bands'),
    range: 'Bands: least to most within each bucket.',
    none: '',
  };
  const unrecorded = chosen.filter((group) => outlineOf(group).tracks.length === 0);
  const nodeless = chosen.filter((group) => outlineOf(group).tracks.length > 0 && outlineOf(group).parts.length === 0);
  const omissions = [
    ...(unrecorded.length > 0 ? [`This signal was not recorded in ${listed(unrecorded)}.`] : []),
    ...(nodeless.length > 0 ? [`There is no ${member} named ${view.node} in ${listed(nodeless)}.`] : []),
  ];
  return {
    kind: 'lines',
    title:
      info.label + (hasMembers ? { cluster: '', nodes: ` by ${member}`, node: ` on ${view.node}` }[view.scope] : ''),
    x,
    ...scaleY(lines, id === timing?.id ? `Mean ${phraseOf(timing)}` : info.label, info.unit, limits),
    marks: marks
      .slice(0, MAX_MARKS)
      .map((mark) => ({ ...mark, from: mark.from * x.perSecond, to: mark.to * x.perSecond })),
    panels: panelsOf(groups),
    unused: view.scope !== 'cluster' && !hasMembers ? ['scope'] : [],
    note: joinNotes(
      ...omissions,
      view.scope !== 'cluster' && !hasMembers && 'Not recorded node by node.',
      parts.some(({ tracks }) => tracks.length > 1)
        ? `Lines: the mean ${member}. Bands: least to most among ${member}s.`
        : bandNote[view.band],
      isWidened && `All runs are drawn in buckets of ${formatValue(bucketSeconds, 's')}.`,
      marks.length > 0 && marksNote(marks),
      timing !== undefined && lostNote(groups, timing),
    ),
    warnings: omissions,
  };
}

/** A panel for each group, or for each colour where the groups are many and differ in shade too. */
function panelsOf(groups: readonly Group[]): Panel[] {
  if (groups.length <= MAX_PANELS || groups.some(({ coding }) => !coding.levels))
    return groups.map(({ key, name }) => ({ key, name, groups: [key] }));
  return [...groupBy(groups, ({ coding }) => coding.levels?.color.name ?? '')].map(([name, members]) => ({
    key: `all of ${name}`,
    name,
    groups: members.map(({ key }) => key),
  }));
}

const METRIC_OF_SIGNAL: Record<string, string | undefined> = {
  latency: 'mean',
  latencyP99: 'p99',
  waiting: 'waiting.mean',
  waitingP99: 'waiting.p99',
  cpuQueue: 'cpuQueue',
  cpuUtilization: 'cpuUtilization',
  throughput: 'throughput',
};

function theoryLines(groups: readonly Group[], id: string, end: number): Line[] {
  const metric = METRIC_OF_SIGNAL[id];
  return [...formulasOf(groups)].flatMap(([group, theory]) => {
    const value = metric && theory.metric(metric, metricNamed(metric).quantile);
    return value ? [formulaLine(group, theory, groups, [0, end], [value, value])] : [];
  });
}

/** Only episodes that every replication has are marked, since the lines show the mean over replications. */
function marksOf({ key, slot }: Group, { sharedEpisodes }: Folded, view: Comparison): Mark[] {
  // A deploy names its service's first replica, and concerns them all.
  const concerns = ({ kind, node }: Episode): boolean =>
    kind === 'deploy' ? kindOfNode(node) === kindOfNode(view.node) : node === view.node;
  return sharedEpisodes
    .filter((episode) => view.scope !== 'node' || concerns(episode))
    .flatMap(({ kind, from, to }) => (kind === 'reboot' ? [] : { group: key, slot, kind, from, to }))
    .slice(0, MAX_MARKS + 1);
}

const MARK_WORDS: Record<string, string> = {
  failure: '▼ marks a crash.',
  slowdown: 'A bar along the top marks a slowdown.',
  errors: '◆ marks the start of errors.',
  deploy: 'A bar along the top marks a deploy.',
  starting: '▲ marks an added replica, once it is ready.',
};

function marksNote(marks: readonly Mark[]): string {
  const kinds = unique(marks.map(({ kind }) => kind));
  const hasBothBars = kinds.includes('deploy') && kinds.includes('slowdown');
  return joinNotes(
    ...kinds.map((kind) => (hasBothBars && kind === 'deploy' ? 'A lower bar marks a deploy.' : MARK_WORDS[kind])),
    marks.length > MAX_MARKS && `Only the first ${MAX_MARKS.toLocaleString('en')} are marked.`,
  );
}
