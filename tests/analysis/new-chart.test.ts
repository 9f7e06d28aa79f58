// A chart is one descriptor and one line in the table. Its pages, reports, edits and flags follow from those.
import { beforeAll, expect, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { figuresFor } from '../../src/analysis/document/figures';
import type { Chart } from '../../src/analysis/figures/chart';
import { buildFigure, CHARTS, chartsOnTab } from '../../src/analysis/figures/charts';
import { editsOf, withEdits } from '../../src/analysis/figures/edits';
import { estimateOf, metricNamed } from '../../src/analysis/metrics';
import { reportOn } from '../../src/analysis/report';
import { showing } from '../../src/analysis/view';
import { checkFlags } from '../../src/cli/export-flags';
import { finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';

const RANKING: Chart = {
  name: 'ranking',
  reads: ['metric'],
  maxGroups: 2,
  tab: 'sweep',
  isOffered: (groups) => groups.length > 1,
  build: (groups, { metric }) => ({
    kind: 'lines',
    title: `Ranking by ${metric}`,
    note: '',
    x: { label: 'Rank', unit: '' },
    y: { label: metric, unit: 's' },
    marks: [],
    lines: groups.map((group, rank) => ({
      key: group.key,
      name: group.name,
      slot: group.slot,
      look: 'bars',
      x: [rank],
      y: [estimateOf(group, metricNamed(metric))!.mean],
    })),
  }),
};

beforeAll(() => {
  CHARTS.push(RANKING);
  return () => void CHARTS.pop();
});

const runs = finishedRuns({
  duration: '200ms',
  nodes: [{ count: 2 }],
  workload: { load: 0.5, cpu: exponential('1ms') },
  sweep: { 'workload.load': [0.2, 0.5, 0.8] },
});
const shown = (choices) => showing(runs, comparison.parse(choices));

test('no two charts have one name', () => {
  expect(new Set(CHARTS.map(({ name }) => name)).size).toBe(CHARTS.length);
});

test('a new chart is drawn within its limit, and is complete for a CSV', () => {
  const { groups, view } = shown({ metric: 'mean' });
  expect(buildFigure('ranking', groups, view)).toMatchObject({
    title: 'Ranking by mean',
    lines: runs.slice(0, 2).map(({ summary }) => ({ y: [summary.latency.mean] })),
    warnings: ['Only the first 2 of 3 groups are drawn; the CSV has all.'],
  });
  expect(buildFigure('ranking', groups, view, true)).toMatchObject({ lines: { length: 3 }, warnings: [] });
});

test('a new chart is on its tab and in reports, for the runs that it is offered for', () => {
  const { view, whole } = shown({});
  const report = reportOn(runs, view);
  expect(chartsOnTab('sweep', report.charts).map(({ name }) => name)).toEqual(['sweep', 'ranking']);
  expect(figuresFor(report, view, whole).map(({ chart }) => chart)).toContain('ranking');
  expect(reportOn(runs.slice(0, 1), view).charts).not.toContain('ranking');
});

test("a new chart's edits belong to the choices that it reads", () => {
  const figures = withEdits(shown({ metric: 'mean' }).view, 'ranking', { title: 'Mine' });
  const titleUnder = (choices) => editsOf(shown({ ...choices, figures }).view, 'ranking').title;
  expect(titleUnder({ metric: 'mean', scope: 'nodes' })).toBe('Mine');
  expect(titleUnder({ metric: 'p99' })).toBeUndefined();
});

test('a new chart accepts the flags for the choices that it reads, and no others', () => {
  const exporting = (name, flags) => () => checkFlags(flags, { kind: 'figure', name, format: 'svg' });
  expect(exporting('ranking', { metric: 'mean' })).not.toThrow();
  expect(exporting('ranking', { service: 'db' })).toThrow('--service does nothing for the chart ranking');
  expect(exporting('ranking', { theory: true })).toThrow(
    /It is for charts over time, sweep, firstToken.cdf, .*, cdf, tail, waiting.cdf, .*lag.tail and reports\./,
  );
  expect(exporting('cdf', { metric: 'mean' })).toThrow('It is for sweep, sweep-map, ranking, reports');
});
