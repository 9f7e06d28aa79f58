// What a report holds, for a reader who has no Rackbench.
import { group as groupBy, sum } from 'd3-array';
import type { EditedFigure } from '../choices';
import { unique } from '../collections';
import { type Comparison, renumbered, type Tab, TABLE_NAMES } from '../comparison';
import { chartNamed, chartsOnTab } from '../figures/charts';
import { counted, countsInWords } from '../format';
import type { Report } from '../report';
import { shellQuoted } from '../shell';
import type { Table } from '../tables/table';
import type { Block, Document } from './blocks';

export interface ReportedExperiment {
  number: number;
  name: string;
  note: string;
  /** The scenario as it ran. */
  text: string;
  /** How many of its runs the report is about. */
  runs: number;
  hasTraces: boolean;
}

/** A longer table of details would bury the rest. */
const MAX_DETAIL_ROWS = 60;
const RESULT_TABLES = ['answers', 'summary', 'differences', 'steps'] as const;

/**
 * The figures of a report: the charts of the view's tab and of the suggested tab, every figure that the user has
 * edited, and the latency tail.
 */
export function figuresFor({ suggestedTab, charts: offered }: Report, view: Comparison): EditedFigure[] {
  const ofTab = (tab: Tab): string[] => [
    ...(tab === 'time' ? view.signals : []),
    ...chartsOnTab(tab, offered).map(({ name }) => name),
  ];
  const asShown = (charts: string[]): EditedFigure[] => charts.map((chart) => ({ chart, of: {} }));
  const styled = Object.keys(view.styles).filter((chart) => !view.figures.some((figure) => figure.chart === chart));
  return [
    ...asShown([...ofTab(view.tab ?? suggestedTab), ...ofTab(suggestedTab)]),
    ...view.figures,
    ...asShown([...styled, ...(suggestedTab === 'search' ? [] : ['tail'])]),
  ].filter(({ chart }) => !chartNamed(chart).isLeftOutOfReports);
}

function heading(level: 2 | 3, text: string): Block {
  return { kind: 'heading', level, text };
}

function paragraph(text: string, isSmall = false): Block[] {
  return text.trim() ? [{ kind: 'paragraph', text: text.trim(), isSmall }] : [];
}

function rowCount({ columns }: Table): number {
  return columns[0]?.cells.length ?? 0;
}

function titled(table: Table, level: 2 | 3 = 3): Block[] {
  return rowCount(table) > 0 ? [heading(level, table.title), { kind: 'table', table }] : [];
}

function cautions({ cautions: all, groupCount }: Report): Block[] {
  // Among many groups, suggested warm-ups would drown the cautions that mark a value.
  const shown = all.filter(({ kind }) => groupCount === 1 || kind !== 'warm-up');
  const items = [...groupBy(shown, ({ text }) => text)].map(([text, alike]) =>
    alike.length === groupCount ? text : `${alike.map(({ group }) => group).join('; ')}: ${text}`,
  );
  return items.length > 0 ? [heading(3, 'Cautions'), { kind: 'list', items }] : [];
}

function details({ tables }: Report): Block[] {
  const shownAbove: readonly string[] = [...RESULT_TABLES, 'parameters'];
  const rest = TABLE_NAMES.filter((name) => !shownAbove.includes(name)).map((name) => tables[name]);
  const long = rest.filter((table) => rowCount(table) > MAX_DETAIL_ROWS);
  const omitted = long.map(({ title }) => `The table “${title}” has over ${MAX_DETAIL_ROWS} rows, and is left out.`);
  return [
    heading(2, 'Details'),
    ...rest.filter((table) => !long.includes(table)).flatMap((table) => titled(table)),
    ...paragraph(omitted.join(' '), true),
  ];
}

function fileNameOf({ name }: ReportedExperiment, index: number): string {
  return `${index + 1}-${name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40)
    .replace(/^-|-$/g, '')}.yaml`;
}

/**
 * The commands that reproduce the report. They use a new workspace, where experiments are numbered from 1 in the order
 * in which they run.
 */
function commands(sources: readonly ReportedExperiment[], shown: Comparison): string {
  const view = renumbered(shown, new Map(sources.map(({ number }, index) => [number, index + 1])));
  const { picks, where, baseline, metric, part, theory, tab, scope, node, groupReplications } = view;
  const { x = null, y = null } = tab === 'sweep' ? view : {};
  const flags = [
    ...Object.entries(where).map(([path, value]) => `--where=${path}=${value}`),
    ...Object.entries({ baseline, metric, x, y }).flatMap(([flag, value]) => (value ? [`--${flag}=${value}`] : [])),
    ...(part ? [`--${part.kind}=${part.name}`] : []),
    ...(tab === 'time' ? { cluster: [], nodes: ['--per-node'], node: [`--node=${node}`] }[scope] : []),
    ...(groupReplications ? [] : ['--per-replication']),
    ...(theory ? ['--theory'] : []),
  ];
  return [
    ...sources.map((source, index) => ['run', fileNameOf(source, index)]),
    ['export', ...picks, ...flags, '-o', 'again.html'],
  ]
    .map((words) => ['rackbench', ...words, '--workspace', 'again.rackbench'].map(shellQuoted).join(' '))
    .join('\n');
}

function reproduction(sources: readonly ReportedExperiment[], view: Comparison, version: string): Block[] {
  const hasTraces = sources.some((source) => source.hasTraces);
  return [
    heading(2, 'How to reproduce this'),
    ...paragraph(
      `With Rackbench ${version}, save each scenario below under its name in an empty folder${hasTraces ? ', beside the trace files that it names,' : ''} and run these commands there. The results depend only on the scenarios, not on the machine. Figures come out without their edits.`,
    ),
    { kind: 'code', language: 'sh', text: commands(sources, view) },
    ...sources.flatMap((source, index): Block[] => [
      heading(3, fileNameOf(source, index)),
      { kind: 'code', language: 'yaml', text: source.text.trimEnd() },
    ]),
  ];
}

/** `view` is resolved, and `figures` are its charts, drawn. */
export function documentOf(
  report: Report,
  view: Comparison,
  { sources, figures, version }: { sources: ReportedExperiment[]; figures: Block[]; version: string },
): Document {
  const { tables, groupCount, searched } = report;
  const names = unique(sources.map(({ name }) => name));
  const runs = sum(sources, (source) => source.runs);
  const filters = Object.entries(view.where).map(([path, value]) => `${path} = ${value}`);
  const provenance = [
    `Simulated with Rackbench ${version}: ${countsInWords({ experiments: sources.length, runs })}.`,
    filters.length > 0 ? ` Only runs with ${filters.join(' and ')} are shown.` : '',
  ];
  const isSearch = searched !== null && view.tab === 'search';
  const results = isSearch ? [tables.steps] : [tables.summary, tables.differences];
  return {
    title: view.report.title.trim() || (names.length > 3 ? counted(names.length, 'experiment') : names.join('; ')),
    blocks: [
      ...paragraph(provenance.join(''), true),
      ...paragraph(view.report.note),
      ...sources.flatMap(({ name, note }) => paragraph(note && sources.length > 1 ? `${name}: ${note}` : note)),
      heading(2, 'Results'),
      ...titled(tables.answers),
      ...figures,
      ...results.flatMap((table) => titled(table)),
      ...(isSearch ? [] : cautions(report)),
      ...(groupCount > 1 && !isSearch ? titled(tables.parameters, 2) : []),
      ...(isSearch ? [] : details(report)),
      ...reproduction(sources, view, version),
    ],
  };
}
