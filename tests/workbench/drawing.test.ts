import { buffer, text } from 'node:stream/consumers';
import { init } from 'echarts/core';
import { describe, expect, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { truncated } from '../../src/analysis/drawing/canvas';
import { draw, exportCanvas } from '../../src/analysis/drawing/option';
import { buildFigure } from '../../src/analysis/figures/charts';
import { present } from '../../src/analysis/figures/presentation';
import { figureRows } from '../../src/analysis/tables/csv-rows';
import { resolveView, showing } from '../../src/analysis/view';
import { scramble } from '../../src/engine/kernel/random';
import { exportGroups } from '../../src/workbench/exports/export';
import { exportedFigure } from '../../src/workbench/exports/figure';
import { finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';
import { openWorkbench } from '../support/workbench';

const base = {
  duration: '40ms',
  drain: true,
  nodes: [{ name: 'n', count: 2 }],
  workload: { load: 0.6, cpu: exponential('1ms') },
};
const textWidth = (letters, size) => letters.length * size * 0.55;

async function exported(runs, chart, choices = {}, format = 'svg') {
  const { groups, view } = showing(runs, comparison.parse(choices));
  const { stream, warnings } = exportGroups(groups, { kind: 'figure', chart, view, format });
  return { svg: await text(stream), warnings };
}

const textsOf = (svg) => [...svg.matchAll(/>([^<]+)<\/text>/g)].map(([, inner]) => inner);

test.each([1, 2])('a live chart equals a fresh drawing at each step of a walk from seed %i', (seed) => {
  const crash = (node, at) => ({ faults: [{ type: 'crash', node, at, for: '5ms' }] });
  const experiments = [
    {},
    { ...crash('n-0', '10ms'), replications: 2 },
    { ...crash('n-1', '25ms'), duration: '60ms' },
    { replications: 2, sweep: { 'workload.load': [0.3, 0.7], 'dispatcher.policy': ['random', 'round-robin'] } },
  ].map((own, index) => finishedRuns({ ...base, ...own }, index + 1));
  const options = {
    picks: Array.from({ length: 15 }, (_, bits) => experiments.filter((__, at) => (bits + 1) & (1 << at)).flat()),
    chart: ['cpuQueue', 'latency', 'cpuUtilization', 'sweep', 'nodes', 'queue-map', 'modes'],
    band: ['interval', 'range', 'none'],
    scope: ['cluster', 'nodes', 'node'],
    node: ['n-0', 'n-1'],
    window: [null, [0.005, 0.02], [0.03, 0.05]],
    groupReplications: [true, false],
  };
  let state = seed;
  const any = (values) => values[((state = scramble(state + 1)) >>> 0) % values.length];
  const newChart = () => init(null, null, { renderer: 'svg', ssr: true, width: 10, height: 10 });
  const pictureOf = (chart) => chart.renderToSVGString().replace(/zr\d+-[\w-]+/g, '');

  const live = newChart();
  const chosen = Object.fromEntries(Object.entries(options).map(([key, values]) => [key, any(values)]));
  for (let step = 0; step < 30; step++) {
    for (const key of ['picks', any(Object.keys(options))]) chosen[key] = any(options[key]);
    const { groups, view } = showing(chosen.picks, comparison.parse({ ...chosen, picks: [] }));
    const chart = chosen.chart === 'sweep' && view.x === null ? 'cdf' : chosen.chart;
    const figure = present(buildFigure(chart, groups, view), view, chart);
    const fresh = newChart();
    for (const each of [live, fresh]) draw(each, figure, exportCanvas(figure, 'wide', textWidth));
    expect(pictureOf(live) === pictureOf(fresh), `step ${step}, ${chart}`).toBe(true);
    fresh.dispose();
  }
  live.dispose();
});

describe('a legend', () => {
  const policies = ['random', 'round-robin', 'power-of-d', 'shortest-queue', 'least-request'];
  const loads = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];
  const fifty = finishedRuns({ ...base, sweep: { 'workload.load': loads, 'dispatcher.policy': policies } });

  test('lists ten loads and five policies by factor, in a figure of the usual size', async () => {
    const { svg, warnings } = await exported(fifty, 'tail');
    expect(textsOf(svg).join('|')).toContain(['Dispatcher policy', ...policies, 'Load', ...loads].join('|'));
    expect(svg).toMatch(/^<svg width="504pt" height="230pt"/);
    expect(warnings).toEqual([]);
  });

  test('goes with a panel for each policy, each under a title of its own', () => {
    const { groups, view } = showing(fifty, comparison.parse({}));
    const figure = buildFigure('cpuQueue', groups, view);
    const panels = figure.panels.map(({ key }) => present(figure, view, 'cpuQueue', key));
    expect(panels.map(({ title, lines }) => [title, lines.length])).toEqual(
      policies.map((name) => [`${name}: CPU queue`, 10]),
    );
  });

  const named = (count) =>
    Array.from({ length: count }, (_, index) => ({
      ...fifty[0],
      point: { ...fifty[0].point, params: {}, experiment: index + 1, name: `The experiment that is number ${index}` },
    }));

  test('makes the figure taller to name every line, and warns where even that cannot', async () => {
    const styles = { cdf: { size: 'column' } };
    const { svg, warnings } = await exported(named(20), 'cdf', { styles });
    expect([textsOf(svg).filter((each) => each.startsWith('The experiment')).length, warnings]).toEqual([20, []]);
    expect((await exported(named(40), 'cdf', { styles })).warnings).toEqual([
      expect.stringContaining('no room for 17'),
    ]);
  });

  test("a figure's CSV has every group, and its picture says how many it lacks", () => {
    const { groups, view } = showing(named(140), comparison.parse({}));
    const as = (format) => exportedFigure(groups, { kind: 'figure', chart: 'cpuQueue', view, format });
    expect(new Set([...figureRows(as('csv').figure)].slice(1).map(([name]) => name)).size).toBe(140);
    expect(as('pdf').warnings).toEqual([expect.stringContaining('first 128 of 140')]);
  });
});

describe('text', () => {
  const runs = finishedRuns(base);

  test('of a long axis title is wrapped, and leaves the plot its height', async () => {
    const label = 'Mean number of tasks that wait for a core, all nodes';
    const plotHeight = async (y) => {
      const { svg } = await exported(runs, 'cpuQueue', { styles: { cpuQueue: { size: 'column', y } } });
      return { svg, height: Number(/<clipPath[^>]*>\s*<path d="M[^l]*l[\d.]+ 0l0 ([\d.]+)/.exec(svg)[1]) };
    };
    const [long, usual] = [await plotHeight({ label }), await plotHeight({})];
    expect(textsOf(long.svg).join(' ')).toContain(label);
    expect(long.height).toBeCloseTo(usual.height, 0);
  });

  test('is cut at a cost that does not grow with its length', () => {
    const measuredFor = (length) => {
      let letters = 0;
      const canvas = { fontSize: 1, textWidth: (part) => ((letters += part.length), part.length) };
      expect(truncated('x'.repeat(length), 100, canvas)).toBe(`${'x'.repeat(99)}…`);
      return letters;
    };
    expect(measuredFor(20_000)).toBe(measuredFor(200));
  });

  test.each(['cdf', 'sweep-map'])('in %s has its size in the one form that the PNG renderer reads', async (chart) => {
    const { svg } = await exported(
      finishedRuns({ ...base, sweep: { seed: [1, 2], 'workload.load': [0.3, 0.7] } }),
      chart,
    );
    expect(svg.match(/<text[^>]*font-size:[\d.]+px/g)).toHaveLength(svg.match(/<text/g).length);
  });

  test('with control characters leaves the SVG well-formed', async () => {
    const styles = { cdf: { title: 'a\u0001b\uffffc', x: { label: 'd\u001be' } } };
    expect(textsOf((await exported(runs, 'cdf', { styles })).svg)).toEqual(expect.arrayContaining(['a b c', 'd e']));
  });

  test('that the font lacks is advised to use the SVG only in other formats', async () => {
    const styles = { cdf: { title: '延迟' } };
    expect((await exported(runs, 'cdf', { styles })).warnings).toEqual([]);
    const { groups, view } = showing(runs, comparison.parse({ styles }));
    const { stream, warnings } = exportGroups(groups, { kind: 'figure', chart: 'cdf', view, format: 'pdf' });
    await buffer(stream);
    expect(warnings).toEqual([expect.stringContaining('use the SVG')]);
  });
});

test('a comparison that the first release saved opens with its edits, which then follow what they describe', async () => {
  const { workbench } = await openWorkbench();
  await workbench.receive('bundle', 'tests/fixtures/edited-figures.rackbundle', 'fixture');
  const [{ view: saved }] = await workbench.call('comparisons.list', {});
  const svgOf = async (chart, view) => {
    const { base64 } = await workbench.call('export.render', { view, kind: 'figure', chart, format: 'svg' });
    return Buffer.from(base64, 'base64').toString();
  };
  const sweep = await svgOf('sweep', saved);
  expect(textsOf(sweep)).toEqual(expect.arrayContaining(['Tails', 'Tail latency (ms)', '40', 'Offered load', 'JSQ']));
  expect(sweep).toContain('#123456');
  expect(textsOf(await svgOf('cpuQueue', saved))).toEqual(expect.arrayContaining(['Backlog', 'Worst']));

  const view = resolveView(saved, await workbench.call('analysis.report', { view: saved }));
  const changed = { ...view, metric: 'cpuUtilization', where: { 'dispatcher.policy': 'shortest-queue' } };
  expect(textsOf(await svgOf('sweep', changed))).toEqual(
    expect.arrayContaining(['CPU utilization against load', 'CPU utilization (%)', 'Offered load', 'JSQ']),
  );
});

test('a band that is many times its line does not take over the axis', async () => {
  const runs = finishedRuns({ ...base, replications: 2 });
  const { groups, view } = showing(runs, comparison.parse({}));
  const [{ y, high }] = buildFigure('latency', groups, view).lines;
  const [line, band] = [y, high].map((values) => Math.max(...values.map(Number)));
  const { svg } = await exported(runs, 'latency');
  const top = Math.max(...[...svg.matchAll(/text-anchor="end"[^>]*>([\d.]+)</g)].map(([, tick]) => Number(tick)));
  expect([band > 3 * line, top >= line, top < 2.2 * line]).toEqual([true, true, true]);
});
