// A row for each node of each group.
import { max, min } from 'd3-array';
import { fieldAt } from '../../engine/fields';
import type { NodeSummary, SampleSummary, SignalUnit } from '../../engine/result';
import { joinNotes, lostNote } from '../figures/notes';
import type { Group } from '../groups';
import { metricFor } from '../metrics';
import { estimate } from '../statistics/intervals';
import { meansNote, inWordsOf, nameColumn } from './columns';
import { type Column, exactly, type Measured, numberColumn, type Table, textColumn } from './table';

const MAX_ROWS = 300;

type Ranged = 'cpuUtilization' | 'cpuQueue' | 'latency' | 'ioUtilization' | 'ioQueue';

interface Row {
  group: Group;
  name: string;
  replications: NodeSummary[];
}

function rowsFor(groups: readonly Group[]): Row[] {
  const rows: Row[] = [];
  for (const group of groups.slice(0, MAX_ROWS)) {
    if (rows.length >= MAX_ROWS) break;
    // Cut as each is read, or every node of every replication would be held at once.
    const runs = group.runs.map((run) => run.details().members.nodes.slice(0, MAX_ROWS - rows.length));
    rows.push(...runs[0].map(({ name }, index) => ({ group, name, replications: runs.map((each) => each[index]) })));
  }
  return rows;
}

function rangeOf(node: NodeSummary, key: Ranged): SampleSummary | null {
  if (key !== 'cpuUtilization' && key !== 'ioUtilization') return node[key];
  const range = node[`${key}Range`];
  return range && { mean: node[key], min: range[0], max: range[1] };
}

/** Minimum, mean and maximum. None where no row has the figure, or where it is 0 throughout and `isOptional`. */
function rangeColumns(rows: Row[], section: string, key: Ranged, { isOptional = false } = {}): Column[] {
  const unit = fieldAt({}, key).unit as SignalUnit;
  const known = (part: keyof SampleSummary): number[][] =>
    rows.map(({ replications }) => replications.flatMap((node) => rangeOf(node, key)?.[part] ?? []));
  const extreme = (part: 'min' | 'max'): Measured[] =>
    known(part).map((values) => exactly(part === 'min' ? min(values) : max(values)));
  if (rows.every(({ replications: [node] }) => !rangeOf(node, key))) return [];
  if (isOptional && extreme('max').every((most) => !most?.mean)) return [];
  const means = known('mean').map(estimate);
  const columns = [
    numberColumn('min', unit, extreme('min'), means),
    numberColumn('mean', unit, means),
    numberColumn('max', unit, extreme('max'), means),
  ];
  return columns.map((column) => ({ ...column, section }));
}

export function nodes(groups: readonly Group[]): Table {
  const rows = rowsFor(groups);
  const names = rows.map(({ name }) => name);
  const completed = rows.map(({ replications }) => estimate(replications.map((node) => node.completed)));
  const columns = [
    ...(groups.length > 1 ? [nameColumn(rows.map(({ group }) => group))] : []),
    textColumn('Node', names),
    numberColumn('Completed', '', completed),
    ...rangeColumns(rows, 'CPU utilization', 'cpuUtilization'),
    ...rangeColumns(rows, metricFor('cpuQueue', groups).label, 'cpuQueue'),
    ...rangeColumns(rows, 'Latency', 'latency'),
    ...rangeColumns(rows, 'IO utilization', 'ioUtilization', { isOptional: true }),
    ...rangeColumns(rows, 'IO queue', 'ioQueue', { isOptional: true }),
  ];
  const cut = rows.length === MAX_ROWS && `The first ${MAX_ROWS} rows; the summary CSV has all.`;
  return {
    title: 'Nodes',
    columns: rows.length > 0 ? inWordsOf(groups, columns) : [],
    note: joinNotes(meansNote(groups), `Latency: ${lostNote(groups).toLowerCase()}`, cut),
  };
}
