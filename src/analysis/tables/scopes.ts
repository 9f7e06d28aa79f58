// A row for each client, or for each service, of each group.
import { joinNotes } from '../figures/notes';
import type { Group } from '../groups';
import { summariesIn } from '../scopes';
import { daggerNote, meansNote, metricColumns, nameColumn } from './columns';
import { type Table, textColumn } from './table';

const MAX_ROWS = 300;

function scopeTable(groups: readonly Group[], kind: string, ids: string[]): Omit<Table, 'title'> {
  const all = groups.flatMap((group) =>
    (group.runs[0].summary.scopes ?? []).filter((scope) => scope.kind === kind).map((scope) => ({ group, scope })),
  );
  if (all.length === 0) return { columns: [], note: `These runs have no ${kind}s with results of their own.` };
  const shown = all.slice(0, MAX_ROWS);
  const rows = shown.map(({ group, scope }) =>
    summariesIn(
      group.runs.map(({ summary }) => summary),
      scope,
    ),
  );
  const columns = metricColumns(rows, ids, groups);
  return {
    columns: [
      ...(groups.length > 1 ? [nameColumn(shown.map(({ group }) => group))] : []),
      textColumn(
        kind[0].toUpperCase() + kind.slice(1),
        shown.map(({ scope }) => scope.name),
      ),
      ...columns,
    ],
    note: joinNotes(
      meansNote(groups),
      daggerNote(columns, groups),
      all.length > MAX_ROWS && `The first ${MAX_ROWS} rows; the summary CSV has all.`,
    ),
  };
}

export function clients(groups: readonly Group[]): Table {
  return {
    title: 'Clients',
    ...scopeTable(groups, 'client', ['mean', 'p50', 'p99', 'lost', 'throughput', 'worstFailed']),
  };
}

export function services(groups: readonly Group[]): Table {
  const { columns, note } = scopeTable(groups, 'service', [
    'mean',
    'p99',
    'failed',
    'cpuUtilization',
    'cpuQueue',
    'throughput',
  ]);
  return {
    title: 'Services',
    columns,
    note: joinNotes(columns.length > 0 && "A service's figures are of the visits to it.", note),
  };
}
