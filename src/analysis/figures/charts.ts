import { prepareEngine } from '../../engine/prepare';
import { scenarioOf } from '../../scenario/point';
import { AnalysisError, type Comparison } from '../comparison';
import { focusOf, type Group } from '../groups';
import { preparePlayback, still } from '../playback/playback';
import { labelOf } from '../labels';
import { nounOf, worded } from '../nouns';
import { MAX_EXPLAINED_GROUPS, REPLAYED_CHARTS } from '../replayed';
import { breakdown, explain } from './breakdown';
import { latencyDistribution } from './distribution';
import { axesIn, type Figure } from './figure';
import { isOfSignal } from './identity';
import { modes, nodeBars, nodeMap, transfers } from './nodes';
import { joinNotes, lackingNote, MAX_DRAWN_GROUPS, withPart } from './notes';
import { overTime } from './over-time';
import { search } from './search';
import { sequence } from './sequence';
import { sweep, sweepMap } from './sweep';
import { sharedChartNamed, together } from './together';
import { waterfall } from './waterfall';

type Build = (groups: readonly Group[], view: Comparison, isComplete: boolean) => Figure;

/** These read every chosen run and give each group a line, as the charts of signals do. */
const OVERLAYS: Record<string, Build> = {
  cdf: (groups, view) => latencyDistribution(groups, view, 'cdf'),
  tail: (groups, view) => latencyDistribution(groups, view, 'tail'),
  nodes: nodeBars,
};

const BREAKDOWNS: Record<string, Build> = {
  breakdown: (groups, _, isComplete) => breakdown(groups, 'all', isComplete),
  'breakdown-slowest': (groups, _, isComplete) => breakdown(groups, 'slowest', isComplete),
};

/** Any other chart name is the id of a signal, drawn over time. */
export const CHARTS: Record<string, Build> = {
  sweep: (groups, view) => sweep(groups, view),
  'sweep-map': sweepMap,
  search,
  ...OVERLAYS,
  'utilization-map': (groups, view) => nodeMap(groups, view, 'cpuUtilization'),
  'queue-map': (groups, view) => nodeMap(groups, view, 'cpuQueue'),
  modes,
  forwarded: (groups, view) => transfers(groups, view, 'forwarded'),
  stolen: (groups, view) => transfers(groups, view, 'stolen'),
  sequence,
  ...BREAKDOWNS,
  waterfall,
  playback: still,
};

function ofSignals(groups: readonly Group[], view: Comparison, id: string): Figure {
  const shared = sharedChartNamed(groups, id);
  return shared ? together(groups, view, shared) : overTime(groups, view, id);
}

export function mayHaveFormula(chart: string): boolean {
  return isOfSignal(chart) || ['sweep', 'cdf', 'tail'].includes(chart);
}

/** Call it before `buildFigure`, for what a chart that replays runs has to wait for. */
export async function prepareFigure(
  chart: string,
  groups: readonly Group[],
  view: Comparison,
  isComplete = false,
): Promise<void> {
  if (chart === 'playback') return preparePlayback(groups, view);
  if (Object.hasOwn(BREAKDOWNS, chart)) await explain(isComplete ? groups : groups.slice(0, MAX_EXPLAINED_GROUPS));
  else if (REPLAYED_CHARTS.includes(chart) && groups.length > 0)
    await prepareEngine(scenarioOf(focusOf(groups, view).point.settings));
}

/** The figure before any styling or zoom. One that `isComplete` is for its numbers, and leaves out nothing for lack of room. */
export function buildFigure(chart: string, groups: readonly Group[], view: Comparison, isComplete = false): Figure {
  if (groups.length === 0) throw new AnalysisError('None of the chosen runs has finished.');
  const isSignal = isOfSignal(chart);
  const overlaid = isSignal || Object.hasOwn(OVERLAYS, chart) ? MAX_DRAWN_GROUPS : Infinity;
  const limit = Object.hasOwn(BREAKDOWNS, chart) ? MAX_EXPLAINED_GROUPS : overlaid;
  const drawn = isComplete ? groups : groups.slice(0, limit);
  const figure = isSignal ? ofSignals(drawn, view, chart) : CHARTS[chart](drawn, view, isComplete);
  const [{ part, point }] = groups;
  const held = Object.entries(view.where).map(([path, value]): [string, string] => [labelOf(path), value]);
  const hasFormula = figure.kind === 'lines' && figure.lines.some(({ look }) => look === 'theory');
  const lacksFormula = view.theory && mayHaveFormula(chart) && !hasFormula;
  const noun = nounOf(groups);
  const units = axesIn(figure).map(([side, axis]) => [side, { ...axis, unit: worded(axis.unit, noun) }]);
  const omissions = [
    lackingNote(groups),
    drawn.length < groups.length &&
      `Only the first ${limit} of ${groups.length.toLocaleString('en')} groups are drawn; the CSV has all.`,
    lacksFormula && 'No queueing formula gives what this chart shows.',
  ].filter((omission) => omission !== false);
  return {
    ...figure,
    ...(Object.fromEntries(units) as object),
    ...(figure.kind === 'cells' && { value: { ...figure.value, unit: worded(figure.value.unit, noun) } }),
    // A waterfall is of one task, and names its client.
    title: chart === 'waterfall' ? figure.title : withPart(figure.title, groups),
    fixed: [...held, ...(part && !point.scope ? [[part.kind, part.name] as [string, string]] : [])],
    unused: [...(figure.unused ?? []), ...(lacksFormula ? ['theory' as const] : [])],
    note: joinNotes(figure.note, ...omissions),
    warnings: [...(figure.warnings ?? []), ...omissions],
  };
}
