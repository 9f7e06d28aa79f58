// Charts that set nodes beside each other.
import { sum } from 'd3-array';
import { EPISODE_KINDS, isOfOneNode, type Series } from '../../engine/result';
import { unique } from '../collections';
import { AnalysisError, type Comparison } from '../comparison';
import { foldGroups } from '../folding';
import { scaleFor } from '../format';
import { focusOf, type Group } from '../groups';
import { hasOnlyBatches, metricFor } from '../metrics';
import type { RunDetails } from '../runs';
import { curveOf, spanOf, tracksOf } from '../series';
import { estimate } from '../statistics/intervals';
import type { Chart } from './chart';
import type { CellFigure, Line, LineFigure } from './figure';
import { scaleY, timeAxis, withIntervals } from './lines';
import { intervalNote, joinNotes, MAX_DRAWN_GROUPS } from './notes';

/** Bars any thinner could not be told apart, so more are drawn as lines. */
const MAX_BARS = 96;
const MAX_MAP_COLUMNS = 160;

function utilizationByTrack({ runs }: Group): Map<string, number[]> {
  const byTrack = new Map<string, number[]>();
  for (const run of runs) {
    const { series, members, areMembersFolded } = run.details();
    let first = 0;
    for (const track of tracksOf(series, 'cpuUtilization').slice(1)) {
      const nodes = members.nodes.slice(first, (first += areMembersFolded ? 1 : track.members));
      const shares = nodes.flatMap(({ cpuUtilization }) => cpuUtilization ?? []);
      if (shares.length === 0) continue;
      const means = byTrack.get(track.name) ?? [];
      means.push(sum(shares) / shares.length);
      byTrack.set(track.name, means);
    }
  }
  return byTrack;
}

function nodeBars(chosen: readonly Group[]): LineFigure {
  const byGroup = chosen.map((group) => [group, utilizationByTrack(group)] as const).filter(([, own]) => own.size > 0);
  const [groups, measured] = [byGroup.map(([group]) => group), byGroup.map(([, own]) => own)];
  const lacking = chosen.filter((group) => !groups.includes(group)).map(({ name }) => name);
  const categories = unique(measured.flatMap((byTrack) => [...byTrack.keys()]));
  if (categories.length === 0) throw new AnalysisError('What is shown has no nodes with cores to count.');
  const lines = groups.map(({ key, name, coding }, index): Line => ({
    key,
    name,
    ...coding,
    group: key,
    look: categories.length * groups.length <= MAX_BARS ? 'bars' : 'curve',
    x: categories.map((_, place) => place),
    ...withIntervals(categories.map((node) => estimate(measured[index].get(node) ?? []))),
  }));
  return {
    kind: 'lines',
    title: 'CPU utilization of each node',
    x: { label: 'Node', unit: '', categories },
    ...scaleY(lines, 'CPU utilization', 'share'),
    marks: [],
    note: joinNotes(
      intervalNote(groups, lines[0].look === 'bars' ? 'Bars' : 'Bands'),
      lacking.length > 0 && `No utilization is known of ${lacking.join(', ')}.`,
    ),
  };
}

/** Utilization or queue length of one group, node by time. */
function nodeMap(groups: readonly Group[], view: Comparison, id: 'cpuUtilization' | 'cpuQueue'): CellFigure {
  const group = focusOf(groups, view);
  const { series } = group.runs[0].details();
  const tracks = tracksOf(series, id).slice(1);
  if (tracks.length === 0) throw new AnalysisError('What is shown has no nodes.');
  const [folded] = foldGroups([group], {
    signal: id,
    smoothing: 2 ** Math.max(0, Math.ceil(Math.log2(series.buckets / MAX_MAP_COLUMNS))),
    tracksOf: () => tracks.map((_, row) => row + 1),
    keep: (all) => all,
  }).results;
  const x = timeAxis(folded.endSeconds);
  const [label, scale] =
    id === 'cpuQueue' ? [metricFor(id, groups).label, scaleFor('tasks', 1)] : ['CPU utilization', scaleFor('share', 1)];
  const cells = folded.curves.flatMap(({ mean }, row) =>
    mean.flatMap((value, bucket) => {
      const [from, to] = spanOf(folded, bucket).map((seconds) => seconds * x.perSecond);
      return value === null ? [] : { from, to, row, value: value * scale.factor };
    }),
  );
  return {
    kind: 'cells',
    title: `${label} by node and time: ${group.name}`,
    x,
    y: { label: 'Node', unit: '', categories: tracks.map(({ name }) => name) },
    value: { label, unit: scale.unit, min: 0, max: id === 'cpuQueue' ? undefined : 100 },
    cells,
    note: group.runs.length > 1 ? `Mean of ${group.runs.length} replications.` : '',
  };
}

const MAX_LANES = 64;
/** With more nodes than this, only those that had an episode get a lane. */
const MAX_PLAIN_LANES = 12;

function replicationNote({ runs }: Group): string | false {
  return runs.length > 1 && `Replication ${runs[0].replication}.`;
}

/**
 * The periods in which a node existed, to the nearest bucket. A replica that the autoscaler has not added has no
 * utilization.
 */
function lifetimesOf(series: Series, node: string): [number, number][] {
  const track = tracksOf(series, 'cpuUtilization').findLastIndex(({ name }) => name === node);
  const curve = track > 0 ? curveOf(series, 'cpuUtilization', track) : undefined;
  const spans: [number, number][] = [];
  curve?.mean.forEach((value, bucket) => {
    if (value === null) return;
    if (bucket === 0 || curve.mean[bucket - 1] === null) spans.push(spanOf(curve, bucket));
    else spans[spans.length - 1][1] = spanOf(curve, bucket)[1];
  });
  return spans.length > 0 ? spans : [[0, series.endSeconds]];
}

/** Each node's mode over time, in one run. */
function modes(groups: readonly Group[], view: Comparison): CellFigure {
  const group = focusOf(groups, view);
  const { series, members } = group.runs[0].details();
  const x = timeAxis(series.endSeconds);
  const isLarge = members.nodes.length > MAX_PLAIN_LANES;
  const ofNodes = series.episodes.filter(isOfOneNode);
  const affected = unique(ofNodes.map(({ node }) => node));
  const lanes = isLarge ? affected.slice(0, MAX_LANES) : members.nodes.map(({ name }) => name);
  const states = ['normal' as const, ...EPISODE_KINDS.filter((state) => ofNodes.some(({ kind }) => kind === state))];
  const episodes = ofNodes
    .map(({ node, kind, from, to }) => ({
      from: from * x.perSecond,
      to: to * x.perSecond,
      row: lanes.indexOf(node),
      value: states.indexOf(kind),
    }))
    .filter(({ row }) => row >= 0);
  const knownUntil = series.episodesCutAt ?? series.endSeconds;
  const normal = lanes.flatMap((node, row) =>
    lifetimesOf(series, node)
      .filter(([from]) => from < knownUntil)
      .map(([from, to]) => ({ from: from * x.perSecond, to: Math.min(to, knownUntil) * x.perSecond, row, value: 0 })),
  );
  return {
    kind: 'cells',
    title: `Mode of each node: ${group.name}`,
    x,
    y: { label: 'Node', unit: '', categories: lanes },
    value: { label: 'Mode', unit: '' },
    states,
    cells: [...normal, ...episodes],
    note: joinNotes(
      replicationNote(group),
      isLarge &&
        `Of ${members.nodes.length.toLocaleString('en')} nodes, ${lanes.length < affected.length ? 'the first' : 'the'} ${lanes.length} that left normal mode ${lanes.length === 1 ? 'is' : 'are'} drawn.`,
      series.episodesCutAt !== null &&
        `Only the first ${series.episodes.length.toLocaleString('en')} episodes were kept.`,
    ),
  };
}

/** Who sent how many tasks to whom. */
function transfers(groups: readonly Group[], view: Comparison, way: 'forwarded' | 'stolen'): CellFigure {
  const group = focusOf(groups, view);
  let totals: number[][] | undefined;
  for (const run of group.runs) {
    const moves = run.details().members.transfers?.[way];
    totals = moves?.map((counts, row) => counts.map((count, column) => count + (totals?.[row][column] ?? 0))) ?? totals;
  }
  if (!totals) throw new AnalysisError(`No moves between nodes were recorded in ${group.name}.`);
  const categories = group.runs[0].details().members.nodes.map(({ name }) => name);
  const cells = totals.flatMap((counts, row) =>
    counts.flatMap((count, column) => {
      const value = count / group.runs.length;
      return row === column ? [] : [{ from: column - 0.5, to: column + 0.5, row, value }];
    }),
  );
  return {
    kind: 'cells',
    title: `Tasks ${way} between nodes: ${group.name}`,
    x: { label: 'To', unit: '', categories },
    y: { label: 'From', unit: '', categories },
    value: { label: way === 'stolen' ? 'Stolen' : 'Forwarded', unit: 'tasks', min: 0 },
    cells,
    note: joinNotes('After the warm-up.', group.runs.length > 1 && `Mean of ${group.runs.length} replications.`),
  };
}

export const NODE_BARS: Chart = {
  name: 'nodes',
  reads: ['part'],
  build: nodeBars,
  isOffered: (groups) => !hasOnlyBatches(groups),
  maxGroups: MAX_DRAWN_GROUPS,
  tab: 'nodes',
  height: 260,
};

/** A chart of the group in focus. It is offered where that group's first run has nodes and passes `hasData`. */
function focusChart(
  name: string,
  build: Chart['build'],
  hasData: (details: RunDetails, groups: readonly Group[]) => boolean,
): Chart {
  return {
    name,
    reads: ['part', 'focus'],
    build,
    tab: 'nodes',
    isOffered(groups, view) {
      const details = focusOf(groups, view).runs[0].details();
      return details.members.nodes.length > 0 && hasData(details, groups);
    },
  };
}

function mapChart(name: string, signal: 'cpuUtilization' | 'cpuQueue'): Chart {
  return focusChart(
    name,
    (groups, view) => nodeMap(groups, view, signal),
    ({ series }, groups) =>
      series.signals.some(({ id }) => id === 'cpuQueue') && (signal === 'cpuQueue' || !hasOnlyBatches(groups)),
  );
}

function transferChart(way: 'forwarded' | 'stolen'): Chart {
  return focusChart(
    way,
    (groups, view) => transfers(groups, view, way),
    ({ members }) => members.transfers?.[way].flat().some(Boolean) ?? false,
  );
}

export const UTILIZATION_MAP = mapChart('utilization-map', 'cpuUtilization');
export const QUEUE_MAP = mapChart('queue-map', 'cpuQueue');
export const MODES: Chart = {
  ...focusChart('modes', modes, ({ series }) => series.episodes.some(isOfOneNode)),
  onRunPage: 'top',
};
export const FORWARDED = transferChart('forwarded');
export const STOLEN = transferChart('stolen');
