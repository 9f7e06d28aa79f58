// What a brief says: the answer first, a small table, and what was assumed.
import { greatest, group as groupBy, least, min, range } from 'd3-array';
import type { Comparison } from '../comparison';
import { type Finding } from '../decision';
import { joinNotes, listed, notDoneShareOf } from '../figures/notes';
import { formatValue } from '../format';
import type { Group } from '../groups';
import { nameOf } from '../labels';
import { estimateOf, metricFor, metricNamed } from '../metrics';
import { nounOf } from '../nouns';
import { type Report, tableOf } from '../report';
import { cautionsOfGroup } from '../statistics/cautions';
import { daggerNote, meansNote } from '../tables/columns';
import { rowsOf, type Table } from '../tables/table';
import { assumptionsOf } from './assumptions';
import type { Block, Document, Fact } from './blocks';
import { type Opening, paragraph, type ReportedExperiment } from './contents';
import { type Subject, subjectOf } from './subject';

export interface Brief extends Opening {
  findings: Finding[];
  /** In words, or empty. */
  objectives: string;
  table: Table;
  /** The table's rows, those first that should stay when there is no room for all. */
  rowOrder: number[];
  assumptions: Fact[];
}

export const BRIEF_FIGURES = 3;
export const BRIEF_ROWS = 8;
export const ASSUMED = 'What was assumed';
const MEASURED_APART = 3;
const PLAIN_COLUMNS = ['firstToken.p99', 'tokenGap.p99', 'mean', 'p50', 'p99', 'lost', 'throughput', 'worstP99'];

/** Stands in for a verdict where the runs have no objectives. */
function measurements(groups: readonly Group[]): Finding[] {
  const noun = nounOf(groups);
  const timeOf = (group: Group, id: string): number | undefined => estimateOf(group, metricNamed(id))?.mean;
  const sentence = (group: Group): string => {
    const [p50, p99] = [timeOf(group, 'p50'), timeOf(group, 'p99')];
    if (p50 === undefined || p99 === undefined) return `No ${noun} completed.`;
    const lost = notDoneShareOf(group);
    const fate = lost === 0 ? 'None' : lost < 0.0001 ? 'Under 0.01%' : formatValue(lost, 'share');
    const [first, gap] = [timeOf(group, 'firstToken.p99'), timeOf(group, 'tokenGap.p99')];
    if (first !== undefined)
      return `99% of the completed ${noun}s had their first token within ${formatValue(first, 's')}${gap === undefined ? '' : `, and 99% a mean gap between tokens of at most ${formatValue(gap, 's')}`}. ${fate} failed or stayed unfinished.`;
    return `Half of the completed ${noun}s took at most ${formatValue(p50, 's')}, and 99% at most ${formatValue(p99, 's')}. ${fate} failed or stayed unfinished.`;
  };
  const finding = (group: Group, name?: string): Finding => ({
    name,
    text: sentence(group),
    caveat: cautionsOfGroup(group).find(({ kind }) => kind === 'overloaded')?.text,
  });
  if (groups.length <= MEASURED_APART)
    return groups.map((group) => finding(group, groups.length > 1 ? group.name : undefined));
  const p99 = (group: Group): number => timeOf(group, 'firstToken.p99') ?? timeOf(group, 'p99') ?? Infinity;
  const [best = groups[0], worst = groups[0]] = [least(groups, p99), greatest(groups, p99)];
  const among = `p99 of ${groups.length.toLocaleString('en')}`;
  return [finding(best, `Lowest ${among}, ${best.name}`), finding(worst, `Highest ${among}, ${worst.name}`)];
}

/** The rows on either side of a change of verdict tell the most. */
function aroundChanges(table: Table): number[] {
  const verdicts = rowsOf(table).map((cells) => cells.find(({ verdict }) => verdict)?.verdict);
  const changes = range(1, verdicts.length)
    .filter((row) => verdicts[row] !== verdicts[row - 1])
    .slice(0, BRIEF_ROWS);
  const distances = verdicts.map((_, row) => min(changes, (change) => Math.abs(row + 0.5 - change)) ?? 0);
  return range(verdicts.length).sort((a, b) => distances[a] - distances[b]);
}

function tableFor(
  { tables }: Report,
  view: Comparison,
  { branches, plain }: Subject,
): Pick<Brief, 'table' | 'rowOrder'> {
  if (branches.length === 1 && plain.length === 0) {
    // A point's number and a parameter's path mean nothing to someone who has no workspace.
    const columns = tables.steps.columns
      .filter(({ title }) => title !== 'Point')
      .map((column) =>
        column.title === 'Parameter'
          ? { ...column, cells: column.cells.map(({ text }) => ({ text: nameOf(text) })) }
          : {
              ...column,
              title: Object.hasOwn(branches[0].point.params, column.title) ? nameOf(column.title) : column.title,
            },
      );
    const table = { ...tables.steps, columns };
    const isRising = branches[0].search.kind === 'bisection';
    return { table, rowOrder: isRising ? aroundChanges(table) : range(rowsOf(table).length) };
  }
  const judged = rowsOf(tables.verdicts).length;
  const hasAll = plain.every(({ point }) => point.objectives);
  let table = judged > 0 ? { ...tables.verdicts, note: '± is the 95% interval.' } : tables.answers;
  if (plain.length > 0 && (!hasAll || (judged > BRIEF_ROWS && plain.length > 1))) {
    table = tableOf('summary', plain, { ...view, metric: 'p99' });
    const kept = ['Run', ...PLAIN_COLUMNS.map((id) => metricFor(id, plain).label)];
    const columns = table.columns.filter(({ title }) => kept.includes(title));
    if (!plain.some(({ point }) => point.objectives))
      table = { ...table, columns, note: joinNotes(meansNote(plain), daggerNote(columns, plain)) };
  }
  return { table, rowOrder: aroundChanges(table) };
}

/** One caution of each kind, since others of that kind differ only in their numbers. */
function cautionsOn(groups: readonly Group[]): Fact[] {
  const all = groups.flatMap((group) => cautionsOfGroup(group).map((caution) => ({ ...caution, name: group.name })));
  const shown = all.filter(({ kind }) => groups.length === 1 || kind !== 'warm-up');
  return [...groupBy(shown, ({ kind }) => kind).values()].map((alike) => {
    const [first, ...others] = alike;
    const isSame = others.every(({ text }) => text === first.text);
    const text = isSame
      ? `${alike.length === groups.length ? '' : `${listed(alike)}: `}${first.text}`
      : `${listed([first])}: ${first.text} Likewise ${listed(others)}.`;
    return { label: 'Caution', text };
  });
}

/** `view` is resolved, and `whole` are its groups of the whole system. */
export function briefOf(
  report: Report,
  view: Comparison,
  whole: readonly Group[],
  { opening, sources }: { opening: Opening; sources: readonly ReportedExperiment[] },
): Brief {
  const subject = subjectOf(whole, view);
  const { plain, ends } = subject;
  const told = plain.length + ends.length > 0 ? [...ends, ...plain] : whole;
  const unjudged = plain.filter(({ point }) => !point.objectives && !point.search);
  const findings = [...(report.decision?.findings ?? []), ...(unjudged.length > 0 ? measurements(unjudged) : [])];
  return {
    ...opening,
    findings: findings.map((each) =>
      findings.length > 1 && !each.verdict && !each.name && unjudged.length === 1
        ? { ...each, name: unjudged[0].name }
        : each,
    ),
    objectives: report.decision?.objectives ?? '',
    ...tableFor(report, view, subject),
    assumptions: [
      ...assumptionsOf(
        told,
        sources.map(({ text }) => text),
      ),
      ...cautionsOn(told),
    ],
  };
}

/** The brief's table with at most so many rows, and a note that says so. */
export function shortTable({ table, rowOrder }: Brief, rows: number): Table {
  if (rowOrder.length <= rows) return table;
  const kept = rowOrder.slice(0, rows).sort((a, b) => a - b);
  const which = kept[rows - 1] === rows - 1 ? `The first ${rows}` : `The ${rows} nearest to a change of verdict,`;
  return {
    ...table,
    columns: table.columns.map((column) => ({ ...column, cells: kept.map((row) => column.cells[row]) })),
    note: joinNotes(`${which} of ${rowOrder.length.toLocaleString('en')} rows.`, table.note),
  };
}

/** For the formats that have no pages. */
export function documentOfBrief(brief: Brief, figures: Block[]): Document {
  const table = shortTable(brief, BRIEF_ROWS);
  return {
    title: brief.title,
    blocks: [
      ...paragraph(brief.provenance, true),
      ...brief.notes.flatMap((note) => paragraph(note)),
      { kind: 'findings', findings: brief.findings },
      ...paragraph(brief.objectives, true),
      ...figures,
      { kind: 'heading', level: 2, text: table.title },
      { kind: 'table', table },
      { kind: 'heading', level: 2, text: ASSUMED },
      { kind: 'list', items: brief.assumptions.map(({ label, text }) => `${label}: ${text}`) },
    ],
  };
}
