// Several signals in one chart, as their model groups them: successes beside attempts, or failures by cause.
import { group as groupBy } from 'd3-array';
import { modelOf } from '../../engine/models';
import { memberCoding } from '../coding';
import { unique } from '../collections';
import type { Comparison } from '../comparison';
import type { Group } from '../groups';
import { signalsOf } from '../series';
import type { Line, LineFigure } from './figure';
import { conversion, scaledLine } from './lines';
import { joinNotes } from './notes';
import { overTime } from './over-time';

export interface SharedChart {
  id: string;
  label: string;
  signals: readonly string[];
}

/** The charts that the groups' models declare, with those of their signals that some run has recorded. */
export function sharedChartsOf(groups: readonly Group[], recorded: ReadonlySet<string>): SharedChart[] {
  const declared = unique(groups.flatMap(({ point }) => modelOf(point.settings).charts ?? []));
  return [...groupBy(declared, ({ id }) => id).values()]
    .map(([chart]) => ({ ...chart, signals: chart.signals.filter((id) => recorded.has(id)) }))
    .filter(({ signals }) => signals.length > 0);
}

export function sharedChartNamed(groups: readonly Group[], id: string): SharedChart | undefined {
  if (!groups.some(({ point }) => modelOf(point.settings).charts?.some((chart) => chart.id === id))) return undefined;
  const recorded = groups.flatMap(({ runs }) => signalsOf(runs[0].details().series).map((signal) => signal.id));
  return sharedChartsOf(groups, new Set(recorded)).find((chart) => chart.id === id);
}

/** The signals of one run differ in colour. Among several runs, which have the colours, they differ in dash and marker. */
export function together(groups: readonly Group[], view: Comparison, { label, signals }: SharedChart): LineFigure {
  const whole = { ...view, scope: 'cluster' as const, theory: false };
  const all = signals.map((id, rank) => {
    const figure = overTime(groups, whole, id);
    // Beside other outcomes, this is the plainer word.
    return { id, rank, figure: id === 'throughput' ? { ...figure, title: 'Successes' } : figure };
  });
  const eventful = all.filter(({ figure }) => figure.lines.some(({ y }) => y.some(Boolean)));
  const drawn = eventful.length > 0 ? eventful : all;
  const [{ figure: first }] = drawn;
  const lines = drawn.flatMap(({ id, rank, figure }) =>
    figure.lines.map((own): Line => {
      const factors = (['x', 'y'] as const).map((side) => conversion(figure[side].unit, first[side].unit) ?? 1);
      const line = { ...scaledLine(own, factors[0], factors[1]), key: `${own.key}/${id}` };
      if (groups.length === 1) return { ...line, name: figure.title, slot: rank, shade: undefined, levels: undefined };
      return {
        ...line,
        ...memberCoding({ coding: line, name: own.name }, '', figure.title, rank),
        name: `${own.name}, ${figure.title}`,
      };
    }),
  );
  const absent = all.filter((each) => !drawn.includes(each)).map(({ figure }) => figure.title.toLowerCase());
  const warnings = unique(drawn.flatMap(({ figure }) => figure.warnings ?? []));
  return {
    ...first,
    title: label,
    y: { ...first.y, label: first.y.unit === 'tasks/s' ? 'Rate' : label },
    lines,
    unused: view.scope === 'cluster' ? [] : ['scope'],
    note: joinNotes(
      ...warnings.filter((warning) => !first.warnings?.includes(warning)),
      absent.length > 0 && `0 throughout: ${absent.join(', ')}.`,
      view.scope === 'node' && 'Not recorded node by node.',
      first.note,
    ),
    warnings,
  };
}
