// The tables of a comparison, as they are shown and exported.
import { fieldAt } from '../../engine/fields';
import { allScopeKinds } from '../../engine/models';
import { unsetValueOf } from '../../scenario/unset';
import { unique } from '../collections';
import type { Comparison } from '../comparison';
import { joinNotes } from '../figures/notes';
import { withUnit } from '../format';
import type { Group } from '../groups';
import { metricFor } from '../metrics';
import { differingPaths } from '../parameters';
import { precisionNote, targetedMetrics } from '../search/precision';
import { estimate } from '../statistics/intervals';
import { daggerNote, meansNote, metricColumn, metricColumns, modelsOf, nameColumn } from './columns';
import { differences } from './differences';
import { nodes } from './nodes';
import { scopeTable } from './scopes';
import { answers, steps } from './search';
import { exactly, numberColumn, type Table, textColumn } from './table';
import { theory } from './theory';
import { underWayNote, verdictColumns, verdicts } from './verdicts';

const HEADLINES = [
  'firstToken.mean',
  'firstToken.p99',
  'tokenGap.mean',
  'tokenGap.p99',
  'mean',
  'p50',
  'p99',
  'p999',
  'lost',
  'lag.p99',
  'cpuUtilization',
  'cpuQueue',
  'throughput',
  'messages',
];
const WINDOW_HEADLINES = ['worstP99', 'worstFailed'];
const BESIDE_OBJECTIVES = ['mean', 'lost'];

function summary(groups: readonly Group[], view: Comparison): Table {
  const rows = groups.map(({ runs }) => runs.map((run) => run.summary));
  // A precision is of the whole system.
  const targeted = groups[0]?.part ? [] : targetedMetrics(groups);
  const judged = verdictColumns(groups);
  const costs = unique(rows.map(([first]) => first.values?.cost?.toPrecision(9)));
  const chosen = [view.metric, ...targeted, ...(judged.length > 0 && costs.length > 1 ? ['cost'] : [])];
  // With objectives, the columns are those that were asked for.
  const measured =
    judged.length > 1
      ? unique([...BESIDE_OBJECTIVES, ...chosen]).map((id) => metricColumn(metricFor(id, groups), rows, groups))
      : metricColumns(rows, [...HEADLINES, ...WINDOW_HEADLINES], groups, chosen);
  const columns = [...judged, ...measured.filter(({ title }) => !judged.some((column) => column.title === title))];
  const counts = numberColumn(
    'Runs',
    '',
    groups.map(({ runs }) => exactly(runs.length)),
  );
  return {
    title: 'Summary',
    columns: [nameColumn(groups), ...(meansNote(groups) ? [counts] : []), ...columns],
    note: joinNotes(
      meansNote(groups),
      !groups[0]?.part && precisionNote(groups.map(({ runs }) => runs)),
      judged.length > 1 &&
        underWayNote(unique(groups.flatMap(({ point }) => point.objectives?.goals ?? [])), rows, groups),
      daggerNote(columns, groups),
    ),
  };
}

function parameters(groups: readonly Group[]): Table {
  const textOf = ({ parameters: given, point }: Group, path: string): string =>
    String(given[path] ?? unsetValueOf(point.settings, given, path) ?? '–');
  // One run may write out what another leaves to the default.
  const paths =
    groups.length === 1
      ? Object.keys(groups[0].parameters)
      : differingPaths(groups).filter((path) =>
          groups.some((group) => textOf(group, path) !== textOf(groups[0], path)),
        );
  const columns =
    groups.length > paths.length
      ? [
          nameColumn(groups),
          ...paths.map((path) =>
            textColumn(
              path,
              groups.map((group) => textOf(group, path)),
            ),
          ),
        ]
      : [
          textColumn('Parameter', paths),
          ...groups.map((group) =>
            textColumn(
              group.name,
              paths.map((path) => textOf(group, path)),
            ),
          ),
        ];
  return {
    title: groups.length === 1 ? 'Parameters' : 'Parameters that differ',
    columns: paths.length > 0 ? columns : [],
    note: paths.length > 0 ? '' : 'These runs have the same parameters.',
  };
}

const COUNTER_LABELS: Record<string, string | undefined> = {
  inSystem: 'Unfinished',
  forwarded: 'Forwarded or rerouted',
  duplicates: 'Duplicate executions',
};

function counterLabel(id: string, groups: readonly Group[]): string {
  const fields = modelsOf(groups).map(({ fields: own = {} }) => fieldAt(own, `counters.${id}`));
  const isTime = fields.some(({ unit }) => unit === 's');
  const words = (isTime ? id.replace(/Seconds$/, '') : id)
    .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace('.', ': ');
  return withUnit(COUNTER_LABELS[id] ?? words[0].toUpperCase() + words.slice(1), { unit: isTime ? 's' : '' });
}

function counters(groups: readonly Group[]): Table {
  const counts = groups.map(({ runs }) =>
    runs.map(({ summary: { tasks, counters: own } }): Record<string, number> => ({ ...tasks, ...own })),
  );
  // What never happened is left out, except for the fate of the tasks and, where anything crashed, what crashes cost.
  const hasCrashes = counts.flat().some(({ crashes }) => crashes > 0);
  const isAlwaysShown = (id: string): boolean =>
    id in groups[0].runs[0].summary.tasks || (hasCrashes && ['retries', 'duplicates', 'lostWorkSeconds'].includes(id));
  const ids = unique(counts.flatMap(([first]) => Object.keys(first))).filter(
    (id) => isAlwaysShown(id) || counts.flat().some((run) => run[id]),
  );
  const byCounter = ids.map((id) =>
    numberColumn(
      counterLabel(id, groups),
      '',
      counts.map((runs) => estimate(runs.map((run) => run[id] ?? null))),
    ),
  );
  const byGroup = groups.map(({ name }, index) => ({
    title: name,
    isNumeric: true,
    cells: byCounter.map(({ cells }) => cells[index]),
  }));
  return {
    title: 'Counts',
    columns:
      groups.length > 6
        ? [nameColumn(groups), ...byCounter]
        : [
            textColumn(
              'Count',
              byCounter.map(({ title }) => title),
            ),
            ...byGroup,
          ],
    note: `Over the whole run, warm-up included. Other counts are 0. ${meansNote(groups)}`.trim(),
  };
}

/** By the names in `TABLE_NAMES`. */
export const TABLES: Record<string, (groups: readonly Group[], view: Comparison) => Table> = {
  summary,
  differences,
  theory,
  parameters,
  ...Object.fromEntries(
    allScopeKinds().map((kind) => [kind.table, (groups: readonly Group[]) => scopeTable(groups, kind)]),
  ),
  nodes,
  counters,
  verdicts,
  answers,
  steps,
};
