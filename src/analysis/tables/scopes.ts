// A row for each scope of one kind, such as each client, in each group.
import type { ScopeKind } from '../../engine/scope-kinds';
import { joinNotes } from '../figures/notes';
import type { Group } from '../groups';
import { capitalized } from '../labels';
import { summariesIn } from '../scopes';
import { daggerNote, meansNote, metricColumns, nameColumn } from './columns';
import { type Table, textColumn } from './table';

const MAX_ROWS = 300;

export function scopeTable(groups: readonly Group[], { kind, table, metrics, note }: ScopeKind): Table {
  const title = capitalized(table);
  const all = groups.flatMap((group) =>
    (group.runs[0].summary.scopes ?? []).filter((scope) => scope.kind === kind).map((scope) => ({ group, scope })),
  );
  if (all.length === 0) return { title, columns: [], note: `These runs have no ${kind}s with results of their own.` };
  const shown = all.slice(0, MAX_ROWS);
  const rows = shown.map(({ group, scope }) =>
    summariesIn(
      group.runs.map(({ summary }) => summary),
      scope,
    ),
  );
  const columns = metricColumns(rows, [...metrics], groups);
  return {
    title,
    columns: [
      ...(groups.length > 1 ? [nameColumn(shown.map(({ group }) => group))] : []),
      textColumn(
        capitalized(kind),
        shown.map(({ scope }) => scope.name),
      ),
      ...columns,
    ],
    note: joinNotes(
      note ?? '',
      meansNote(groups),
      daggerNote(columns, groups),
      all.length > MAX_ROWS && `The first ${MAX_ROWS} rows; the summary CSV has all.`,
    ),
  };
}
