// Which figures a report and a brief have.
import { sum } from 'd3-array';
import type { Choices } from '../choices';
import { unique } from '../collections';
import type { Comparison, Tab } from '../comparison';
import { judgedPoints } from '../decision';
import { factorsOf } from '../factors';
import { chartNamed, chartsOnTab } from '../figures/charts';
import { type Group, isMeasured } from '../groups';
import { capitalized } from '../labels';
import { hasTokens, metricNamed } from '../metrics';
import { decidingLimit, goalsOf } from '../objectives';
import { valueOf, varyingPaths } from '../parameters';
import type { Report } from '../report';
import type { FinishedRun } from '../runs';
import { EVERY } from '../scopes';
import { answerOf } from '../search/answers';
import { isOfKind } from '../search/branches';
import { suggestedMetricOf } from '../suggestions';
import { pooledIn, serviceCount, subjectOf } from './subject';

export interface WantedFigure {
  chart: string;
  /** The choices in which it may differ from the view. */
  of: Partial<Choices & Pick<Comparison, 'smoothing'>>;
  /** Set where it shows only some of the chosen runs, with the words that its title gains. */
  only?: { runs: FinishedRun[]; words: string };
  /** Nobody asked for it, so it goes without a warning where the runs cannot show it. */
  isSpare?: boolean;
}

/** More lines than this are hard to tell apart in a tail or over time. */
const FEW_LINES = 8;
const MOST_SERVICE_LINES = 16;
const EVERY_SERVICE = { kind: 'service', name: EVERY };

const LATENCY_OVER_TIME: WantedFigure = { chart: 'latency', of: { part: null, scope: 'cluster', smoothing: 4 } };

const SIGNALS: Record<string, string | undefined> = {
  mean: 'latency',
  p99: 'latencyP99',
  lost: 'failures',
  failed: 'failures',
  throttledShare: 'throttled',
  pausedShare: 'paused',
  maxBatch: 'batch',
};

/** Whether the groups stand side by side on one axis. Experiments that differ in many ways do not. */
function hasAxis(groups: readonly Group[]): boolean {
  const [factors, swept] = [factorsOf(groups), varyingPaths(groups.map(({ point }) => point))];
  const isShared = factors.every(({ path }) => groups.every((group) => valueOf(group, path) !== undefined));
  return factors.length > 0 && isShared && factors.length <= swept.length + 1;
}

/** The chart on which a limit on this metric is a line. */
function figureOfMetric(id: string, part: Choices['part'], groups: readonly Group[]): WantedFigure {
  const { windowOf } = metricNamed(id);
  if (hasAxis(groups) && !(windowOf && groups.length <= FEW_LINES)) return { chart: 'sweep', of: { part, metric: id } };
  const plain = windowOf ?? id;
  const isTail = metricNamed(plain).quantile !== undefined && !(windowOf && Object.hasOwn(SIGNALS, plain));
  if (isTail) return { chart: plain.replace(/[^.]+$/, 'tail'), of: { part } };
  // A limit on the whole run is on a mean, which the noise of short moments would hide.
  return {
    chart: SIGNALS[plain] ?? plain.replace(/\.mean$/, ''),
    of: { part, scope: 'cluster', smoothing: windowOf ? 1 : 4 },
  };
}

/** Each objective's own metric in its own scope, after the limits that were missed. */
function figuresOfObjectives(groups: readonly Group[]): WantedFigure[] {
  const missed = judgedPoints(groups)
    .flatMap(({ judgements }) => judgements)
    .filter(({ verdict }) => verdict === 'missed')
    .map((judgement) => ({ scope: judgement.goal.scope, metric: decidingLimit(judgement).metric }));
  const asked = unique(groups.flatMap(({ point }) => goalsOf(point))).map(({ scope, limits }) => ({
    scope,
    metric: limits[0].metric,
  }));
  const distinct = new Map([...asked.slice(0, 1), ...missed, ...asked].map((each) => [JSON.stringify(each), each]));
  return [...distinct.values()].map(({ metric, scope }) => figureOfMetric(metric, scope ?? null, groups));
}

/** How long tasks took, and how busy the system was. */
function usualFigures(groups: readonly Group[]): WantedFigure[] {
  const isFew = groups.length <= FEW_LINES;
  const isPooled = pooledIn(groups).includes('cpuUtilization');
  const lines = sum(groups, serviceCount) / (hasAxis(groups) ? factorsOf(groups)[0].values.length : 1);
  if (hasTokens(groups))
    return ['firstToken', 'tokenGap'].map((id) =>
      isFew ? { chart: `${id}.tail`, of: { part: null } } : figureOfMetric(`${id}.p99`, null, groups),
    );
  const hasUtilization = !groups.every(isMeasured) && (!isPooled || lines <= MOST_SERVICE_LINES);
  return [
    ...(isFew ? [{ chart: 'tail', of: { part: null } }] : []),
    ...(hasUtilization ? [figureOfMetric('cpuUtilization', isPooled ? EVERY_SERVICE : null, groups)] : []),
    ...(isFew ? [LATENCY_OVER_TIME] : []),
  ];
}

function spare(figures: WantedFigure[]): WantedFigure[] {
  return figures.map((figure) => ({ ...figure, isSpare: true }));
}

/** The figures that bear on the verdicts or on a search's answer. None where there is no decision. */
function decidingFigures(whole: readonly Group[], view: Comparison): WantedFigure[] {
  const { branches, plain } = subjectOf(whole, view);
  return spare([...(branches.length > 0 ? [{ chart: 'search', of: {} }] : []), ...figuresOfObjectives(plain)]);
}

/** The charts as the view shows them, but with services apart where the whole system would pool them. */
function asShown(charts: readonly string[], whole: readonly Group[], view: Comparison): WantedFigure[] {
  const pooled = view.part ? [] : pooledIn(whole);
  const isPooled = (chart: string): boolean =>
    chart === 'sweep' ? pooled.includes(view.metric) : pooled.includes(chart) && view.scope === 'cluster';
  return charts.map((chart) => ({ chart, of: isPooled(chart) ? { part: EVERY_SERVICE } : {} }));
}

/**
 * The figures of a report. Unless the user has chosen its charts, they are those of the decision, those of the view's
 * tab and of the suggested tab, every figure that the user has edited, and the latency tail.
 */
export function figuresFor(
  { suggestedTab, charts: offered }: Report,
  view: Comparison,
  whole: readonly Group[],
): WantedFigure[] {
  const { charts: chosen } = view.report;
  if (chosen.length > 0)
    return chosen.flatMap((chart) => [
      ...asShown([chart], whole, view),
      ...view.figures.filter((figure) => figure.chart === chart),
    ]);
  const ofTab = (tab: Tab): string[] => [
    ...(tab === 'time' ? view.signals : []),
    ...chartsOnTab(tab, offered).map(({ name }) => name),
  ];
  const styled = Object.keys(view.styles).filter((chart) => !view.figures.some((figure) => figure.chart === chart));
  return [
    ...decidingFigures(whole, view),
    ...asShown([...ofTab(view.tab ?? suggestedTab), ...ofTab(suggestedTab)], whole, view),
    ...view.figures,
    ...asShown([...styled, ...(suggestedTab === 'search' ? [] : ['tail'])], whole, view),
  ].filter(({ chart }) => !chartNamed(chart).isLeftOutOfReports);
}

/** The charts that a user may choose for a report on these runs. */
export function reportableCharts({ charts, signals, factors, searched }: Report): { value: string; label: string }[] {
  const isShown = (name: string): boolean => {
    const { tab, isLeftOutOfReports } = chartNamed(name);
    return !isLeftOutOfReports && { sweep: factors.length > 0, search: searched !== null }[String(tab)] !== false;
  };
  return [
    ...charts
      .filter(isShown)
      .map((name) => ({ value: name, label: capitalized(name.replace(/[-.]/g, ' ').replace('cdf', 'CDF')) })),
    ...signals.map(({ id, label }) => ({ value: id, label: `${label} over time` })),
  ];
}

/** The figures that a brief may have, the most telling first. */
export function briefFiguresFor(view: Comparison, whole: readonly Group[]): WantedFigure[] {
  if (view.report.charts.length > 0) return asShown(view.report.charts, whole, view);
  const { branches, plain, ends } = subjectOf(whole, view);
  const deciding = decidingFigures(whole, view);
  if (plain.length > 0) {
    const isPlainSweep = deciding.length === 0 && hasAxis(plain);
    const sweep = isPlainSweep ? [{ chart: 'sweep', of: { part: null, metric: suggestedMetricOf(plain) } }] : [];
    const only = branches.length > 0 ? { runs: plain.flatMap(({ runs }) => runs), words: '' } : undefined;
    const usual = usualFigures(plain).filter(
      ({ chart }) => chart === 'sweep' || !deciding.some((each) => each.chart === chart),
    );
    return [...deciding, ...spare([...sweep, ...usual])].map((figure) =>
      figure.chart === 'search' ? figure : { ...figure, only },
    );
  }
  if (ends.length === 0) return deciding;
  const words = branches.every(({ search }) => search.kind === 'sensitivity')
    ? 'before any change'
    : branches.every((branch) => answerOf(branch).verdict === 'met')
      ? 'at the answer'
      : 'where the search ended';
  const only = { runs: ends.flatMap(({ runs }) => runs), words };
  // The designs of several searches differ in many ways, and so have no axis in common.
  const usual = usualFigures(ends).filter(({ chart }) => chart !== 'sweep' || !branches.some(isOfKind('cheapest')));
  return [...deciding, ...spare(usual).map((figure) => ({ ...figure, only }))];
}
