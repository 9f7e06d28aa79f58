// The table of charts, and the steps that building any of them shares.
import type { OnProgress } from '../../traces/source';
import { AnalysisError, type Comparison, type Tab } from '../comparison';
import type { Group } from '../groups';
import { labelOf } from '../labels';
import { nounOf, worded } from '../nouns';
import { PLAYBACK } from '../playback/playback';
import { BREAKDOWN, BREAKDOWN_SLOWEST } from './breakdown';
import type { Chart } from './chart';
import { DISTRIBUTIONS } from './distribution';
import { axesIn, type Figure } from './figure';
import { FORWARDED, MODES, NODE_BARS, QUEUE_MAP, STOLEN, UTILIZATION_MAP } from './nodes';
import { joinNotes, lackingNote, withPart } from './notes';
import { SEARCH } from './search';
import { SEQUENCE } from './sequence';
import { signalChart } from './signal';
import { SWEEP, SWEEP_MAP } from './sweep';
import { WATERFALL } from './waterfall';

/** Pages, reports and the help of `export` list them in this order. */
export const CHARTS: Chart[] = [
  SWEEP,
  SWEEP_MAP,
  SEARCH,
  ...DISTRIBUTIONS,
  NODE_BARS,
  UTILIZATION_MAP,
  QUEUE_MAP,
  MODES,
  FORWARDED,
  STOLEN,
  BREAKDOWN,
  BREAKDOWN_SLOWEST,
  WATERFALL,
  PLAYBACK,
  SEQUENCE,
];

/** A name that is not in the table is taken as the id of a signal, which is drawn over time. */
export function chartNamed(name: string): Chart {
  return CHARTS.find((chart) => chart.name === name) ?? signalChart(name);
}

/** `offered` names the charts that the runs have something to show in, as a report lists them. */
export function chartsOnTab(tab: Tab, offered: readonly string[]): Chart[] {
  return offered.map(chartNamed).filter((chart) => chart.tab === tab);
}

/** Call it before `buildFigure`, with the same arguments. */
export async function prepareFigure(
  name: string,
  groups: readonly Group[],
  view: Comparison,
  isComplete = false,
  onProgress?: OnProgress,
): Promise<void> {
  const chart = chartNamed(name);
  if (groups.length > 0)
    await chart.prepare?.(isComplete ? groups : groups.slice(0, chart.maxGroups), view, onProgress);
}

/** The figure before any styling or zoom. With `isComplete` it has every group, for a CSV. */
export function buildFigure(
  name: string,
  groups: readonly Group[],
  view: Comparison,
  isComplete = false,
  onProgress?: OnProgress,
): Figure {
  if (groups.length === 0) throw new AnalysisError('None of the chosen runs has finished.');
  const chart = chartNamed(name);
  const drawn = isComplete ? groups : groups.slice(0, chart.maxGroups);
  const figure = chart.build(drawn, view, isComplete, onProgress);
  const [{ part, point }] = groups;
  const held = Object.entries(view.where).map(([path, value]): [string, string] => [labelOf(path), value]);
  const hasFormula = figure.kind === 'lines' && figure.lines.some(({ look }) => look === 'theory');
  const lacksFormula = view.theory && chart.drawsTheory === true && !hasFormula;
  const noun = nounOf(groups);
  const units = axesIn(figure).map(([side, axis]) => [side, { ...axis, unit: worded(axis.unit, noun) }]);
  const omissions = [
    lackingNote(groups),
    drawn.length < groups.length &&
      `Only the first ${drawn.length} of ${groups.length.toLocaleString('en')} groups are drawn; the CSV has all.`,
    lacksFormula && 'No queueing formula gives what this chart shows.',
  ].filter((omission) => omission !== false);
  return {
    ...figure,
    ...(Object.fromEntries(units) as object),
    ...(figure.kind === 'cells' && { value: { ...figure.value, unit: worded(figure.value.unit, noun) } }),
    title: chart.hasOwnTitle ? figure.title : withPart(figure.title, groups),
    fixed: [...held, ...(part && !point.scope ? [[part.kind, part.name] as [string, string]] : [])],
    unused: [...(figure.unused ?? []), ...(lacksFormula ? ['theory' as const] : [])],
    note: joinNotes(figure.note, ...omissions),
    warnings: [...(figure.warnings ?? []), ...omissions],
  };
}
