// A view holds the user's choices, which may have been made for other runs. This resolves them against the runs now
// picked.
import { group as groupBy, sum } from 'd3-array';
import { declaredSignalsOf, metricsOf, modelOf } from '../engine/models';
import type { ScopeName, SignalInfo } from '../engine/result';
import { describeValue } from '../scenario/parameters';
import type { SearchSpec } from '../scenario/search';
import { unique } from './collections';
import type { Comparison, SUGGESTED, Tab } from './comparison';
import { axesOf, type Factor, factorsOf } from './factors';
import { CHARTS } from './figures/charts';
import { withCurrentKeys } from './figures/edits';
import { isOfWhole } from './figures/identity';
import { MAX_DRAWN_GROUPS } from './figures/notes';
import { searchIn } from './figures/search';
import { isExplainable } from './figures/time-parts';
import { sharedChartsOf } from './figures/together';
import { largest } from './format';
import { type Group, groupRuns, isMeasured, runKeyOf } from './groups';
import { hasOnlyBatches, hasTokens, METRICS } from './metrics';
import { type Noun, nounOf } from './nouns';
import { varyingPaths } from './parameters';
import { MAX_EXPLAINED_GROUPS } from './replayed';
import type { FinishedRun } from './runs';
import { describeScope, EVERY, groupsIn, groupsOfEvery, isSameScope } from './scopes';
import { changingSignalsOf, signalsOf, tracksOf } from './series';
import { theoryOf } from './statistics/theory';
import { suggestedMetricOf, suggestedPartOf, suggestedSignalsOf, suggestedTabOf } from './suggestions';

/** The options that the picked runs offer for each choice of a view. */
export interface Offer {
  /** Swept parameters with all their values, whatever is filtered out. */
  filters: { path: string; values: string[] }[];
  groups: { key: string; name: string }[];
  /** The groups before any part narrows or splits them. */
  wholeGroups: { key: string; name: string; slot: number; isMeasured: boolean }[];
  noun: Noun;
  /** The scopes and the nodes of the whole system, whichever part is shown. */
  parts: (ScopeName & { hasNodes: boolean })[];
  nodes: string[];
  factors: Factor[];
  /** The ids of those that some run has a value for. */
  metrics: string[];
  /** The charts over time: of one signal, or of several together. */
  signals: Pick<SignalInfo, 'id' | 'label'>[];
  /** The signals that a run's page shows by default. */
  leadingSignals: string[];
  /** Null where replications drain, and so each has an end of its own. */
  endSeconds: number | null;
  /** The name of a formula that describes some of the runs. */
  theory: string | null;
  hasTailFormula: boolean;
  searched: SearchSpec['kind'] | null;
  /** About how long it takes to find where the time goes. Null where no run can tell. */
  replaySeconds: number | null;
  suggested: Pick<Comparison, (typeof SUGGESTED)[number]>;
  /** For the charts of one group. A measured run has nothing to show in them. */
  suggestedFocus: string | null;
  suggestedTab: 'search' | 'time' | 'sweep';
  /** For each chart, a map from the keys under which the first release saved line edits to the current keys. */
  formerKeys: Record<string, Record<string, string>>;
}

function filtersOf(runs: readonly FinishedRun[]): Offer['filters'] {
  const points = unique(runs.map(({ point }) => point));
  return varyingPaths(points).map((path) => ({
    path,
    values: unique(points.flatMap(({ params }) => (Object.hasOwn(params, path) ? [describeValue(params[path])] : []))),
  }));
}

function offeredWhere({ where }: Comparison, filters: Offer['filters']): Comparison['where'] {
  return Object.fromEntries(
    filters.flatMap(({ path, values }) => (values.includes(where[path]) ? [[path, where[path]]] : [])),
  );
}

function partsOf(groups: readonly Group[]): Offer['parts'] {
  const scopes = groups.flatMap(({ runs }) => runs[0].summary.scopes ?? []);
  return [...groupBy(scopes, describeScope).values()].map((alike) => ({
    kind: alike[0].kind,
    name: alike[0].name,
    hasNodes: alike.some(({ nodes }) => nodes !== undefined && nodes.count > 1),
  }));
}

const ALWAYS_LEADING = ['cpuUtilization', 'cpuQueue', 'latency', 'latencyP99'];

/** The charts that come first, whatever else the runs have. */
function firstSignalsOf(groups: readonly Group[]): string[] {
  const usual = hasOnlyBatches(groups) ? ALWAYS_LEADING.slice(1) : ALWAYS_LEADING;
  return hasTokens(groups) ? ['firstToken', 'tokenGap', 'firstTokenP99', 'tokenGapP99', ...usual] : usual;
}

function timeChartsOf(
  groups: readonly Group[],
  recorded: SignalInfo[],
  changing: Set<string>,
): Pick<Offer, 'signals' | 'leadingSignals'> {
  const shared = sharedChartsOf(groups, new Set(recorded.map(({ id }) => id)));
  const declared = unique(groups.flatMap(({ point }) => declaredSignalsOf(modelOf(point.settings))));
  const first = firstSignalsOf(groups);
  const leading = new Set([
    ...first,
    ...[
      ...shared,
      ...declared.filter(({ id, isLeading }) => isLeading === true || (isLeading && changing.has(id))),
    ].map(({ id }) => id),
  ]);
  const signals = [
    ...first.flatMap((id) => recorded.filter((signal) => signal.id === id)),
    ...shared,
    ...recorded.filter(({ id }) => !first.includes(id) && !ALWAYS_LEADING.includes(id)),
  ];
  return {
    signals: signals.map(({ id, label }) => ({ id, label })),
    leadingSignals: signals.map(({ id }) => id).filter((id) => leading.has(id)),
  };
}

/** Following every task makes a run about this many times as slow. */
const REPLAY_COST = 3;

function replaySecondsOf(groups: readonly Group[]): number | null {
  const explained = groups.slice(0, MAX_EXPLAINED_GROUPS).filter(isExplainable);
  const seconds = sum(explained, ({ runs }) => runs[0].summary.wallSeconds);
  return explained.length > 0 ? REPLAY_COST * seconds : null;
}

const USUAL_METRIC = 'p99';

function offeredMetrics(groups: readonly Group[]): string[] {
  const declared = new Set(
    unique(groups.map(({ point }) => modelOf(point.settings))).flatMap((model) => metricsOf(model).map(({ id }) => id)),
  );
  return METRICS.filter(
    (metric) =>
      metric.id === USUAL_METRIC ||
      (declared.has(metric.id) &&
        groups.some(({ runs }) =>
          runs.some(({ summary }) => metric.of(summary) !== null || metric.isNever?.(summary)),
        )),
  ).map(({ id }) => id);
}

function offerOf(
  { groups, whole }: Omit<Showing, 'offer' | 'view'>,
  filters: Offer['filters'],
  view: Comparison,
): Offer {
  const drawn = groups.slice(0, MAX_DRAWN_GROUPS);
  const outlines = drawn.map(({ runs }) => {
    const { series } = runs[0].details();
    return {
      signals: signalsOf(series),
      changing: changingSignalsOf(series),
      end: series.endSeconds,
      hasEpisodes: series.episodes.length > 0,
    };
  });
  const signals = groupBy(
    outlines.flatMap((each) => each.signals),
    ({ id }) => id,
  );
  const nodes = whole
    .slice(0, MAX_DRAWN_GROUPS)
    .flatMap(({ runs }) => tracksOf(runs[0].details().series, 'cpuQueue').slice(1));
  const factors = factorsOf(groups);
  const xPath = axesOf(factors, view).x?.path;
  const searched = searchIn(groups)?.kind ?? null;
  const theories = drawn.flatMap(({ point, part }) => theoryOf(point.settings, part) ?? []);
  const formulas = unique(theories.map(({ name }) => name));
  const isEventful = signals.has('arrivalRate') || outlines.some(({ hasEpisodes }) => hasEpisodes);
  const changing = new Set(outlines.flatMap((each) => each.changing));
  const timeCharts = timeChartsOf(
    drawn,
    [...signals.values()].map(([signal]) => signal),
    changing,
  );
  const varying = timeCharts.leadingSignals.filter((id) => changing.has(id) && !firstSignalsOf(drawn).includes(id));
  const hasManyEnds = drawn.some(({ runs, parameters }) => runs.length > 1 && parameters.drain);
  return {
    filters,
    groups: groups.map(({ key, name }) => ({ key, name })),
    noun: nounOf(whole),
    factors,
    ...timeCharts,
    wholeGroups: whole.map((group) => ({
      key: group.key,
      name: group.name,
      slot: group.slot,
      isMeasured: isMeasured(group),
    })),
    parts: partsOf(whole),
    nodes: unique(nodes.map(({ name }) => name)),
    metrics: offeredMetrics(groups),
    endSeconds: hasManyEnds ? null : largest(outlines.map(({ end }) => end)),
    theory: formulas.length > 1 ? 'Queueing' : (formulas[0] ?? null),
    hasTailFormula: theories.some(({ tails }) => Object.values(tails).some(Boolean)),
    searched,
    replaySeconds: replaySecondsOf(groups),
    suggestedFocus: (groups.find((group) => !isMeasured(group)) ?? groups.at(0))?.key ?? null,
    suggestedTab: searched ? 'search' : suggestedTabOf(whole, factors, isEventful),
    suggested: {
      part: suggestedPartOf(whole),
      metric: suggestedMetricOf(drawn),
      signals: suggestedSignalsOf(drawn, varying, isEventful),
    },
    formerKeys: Object.fromEntries(CHARTS.map((chart) => [chart.name, chart.formerLineKeys?.(groups, xPath) ?? {}])),
  };
}

function offeredWindow({ window }: Comparison, { endSeconds }: Offer): Comparison['window'] {
  if (!window) return null;
  const [from, to] = [Math.max(0, window[0]), Math.min(endSeconds ?? Infinity, window[1])];
  return from < to && (from > 0 || to !== endSeconds) ? [from, to] : null;
}

function offeredBaseline({ baseline }: Comparison, { wholeGroups, factors }: Offer): string | null {
  if (baseline === null) return null;
  if (factors.some(({ path, values }) => values.some((value) => `${path}=${value}` === baseline))) return baseline;
  return (wholeGroups.length > 1 && wholeGroups.find(({ key }) => key === runKeyOf(baseline))?.key) || null;
}

/** The group in focus. If its scope is no longer shown, another group of the same run takes its place. */
function offeredFocus({ focus }: Comparison, { groups, suggestedFocus }: Offer): string | null {
  const keys = groups.map(({ key }) => key);
  return (
    keys.find((key) => key === focus) ?? keys.find((key) => runKeyOf(key) === runKeyOf(focus ?? '')) ?? suggestedFocus
  );
}

export function isOfferedTab(tab: Tab, { searched, replaySeconds }: Offer): boolean {
  return (tab !== 'search' || searched !== null) && (tab !== 'breakdown' || replaySeconds !== null);
}

/**
 * Replaces each choice that the runs do not offer with one that they do. Controls, charts and exports all read the
 * result.
 */
export function resolveView(requested: Comparison, offer: Offer): Comparison {
  const suggested = Object.fromEntries(requested.unchosen.map((key) => [key, offer.suggested[key]]));
  const chosen: Comparison = { ...requested, ...suggested, unchosen: [] };
  const where = offeredWhere(chosen, offer.filters);
  if (offer.groups.length === 0) return { ...chosen, where };
  const { x, y } = axesOf(offer.factors, chosen);
  const part = offer.parts.find((each) => isSameScope(each, chosen.part));
  // A node is shown within the whole system.
  const hasNode = !part && offer.nodes.includes(chosen.node);
  const hasScope = { cluster: true, nodes: part ? part.hasNodes && chosen.part?.name !== EVERY : true, node: hasNode }[
    chosen.scope
  ];
  const view: Comparison = {
    ...chosen,
    where,
    baseline: offeredBaseline(chosen, offer),
    tab: chosen.tab !== null && isOfferedTab(chosen.tab, offer) ? chosen.tab : offer.suggestedTab,
    part: part ? chosen.part : null,
    scope: hasScope ? chosen.scope : 'cluster',
    metric: offer.metrics.includes(chosen.metric) ? chosen.metric : USUAL_METRIC,
    node: hasNode ? chosen.node : '',
    signals: chosen.signals.filter((id) => offer.signals.some((signal) => signal.id === id)),
    sideBySide: chosen.sideBySide && offer.groups.length > 1,
    window: offeredWindow(chosen, offer),
    x: x?.path ?? null,
    y: y?.path ?? null,
    theory: chosen.theory && offer.theory !== null,
    focus: offeredFocus(chosen, offer),
  };
  const styles = Object.entries(chosen.styles).map(([chart, style]) => {
    const formerKeys = Object.hasOwn(offer.formerKeys, chart) ? offer.formerKeys[chart] : {};
    return [chart, withCurrentKeys(style, formerKeys)];
  });
  return { ...view, styles: Object.fromEntries(styles) as Comparison['styles'] };
}

export interface Showing {
  /** Narrowed to the view's part. */
  groups: Group[];
  whole: Group[];
  offer: Offer;
  view: Comparison;
}

/** The groups of a chart or a table. */
export function groupsFor(chartOrTable: string, { groups, whole }: Pick<Showing, 'groups' | 'whole'>): Group[] {
  return isOfWhole(chartOrTable) ? whole : groups;
}

/** The groups that a view's filters and part leave. It reads no run's details. */
export function narrowed(
  runs: readonly FinishedRun[],
  chosen: Comparison,
): Pick<Showing, 'groups' | 'whole'> & Pick<Offer, 'filters'> {
  const filters = filtersOf(runs);
  const filtered = { ...chosen, where: offeredWhere(chosen, filters) };
  const whole = groupRuns(runs, filtered);
  const wanted = chosen.unchosen.includes('part') ? suggestedPartOf(whole) : chosen.part;
  const part = partsOf(whole).some((each) => isSameScope(each, wanted)) ? wanted : null;
  const groups = part?.name === EVERY ? groupsOfEvery(part.kind, whole, filtered) : groupsIn(whole, part);
  return { groups, whole, filters };
}

export function showing(runs: readonly FinishedRun[], chosen: Comparison): Showing {
  const { groups, whole, filters } = narrowed(runs, chosen);
  const offer = offerOf({ groups, whole }, filters, chosen);
  return { groups, whole, offer, view: resolveView(chosen, offer) };
}
