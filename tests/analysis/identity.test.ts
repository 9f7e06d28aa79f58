// A figure is its runs, chart, scope and metric. A series is its run, and then its scope.
import { describe, expect, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { buildFigure, prepareFigure } from '../../src/analysis/figures/charts';
import { editsOf, withEdits } from '../../src/analysis/figures/edits';
import { present } from '../../src/analysis/figures/presentation';
import { reportOn } from '../../src/analysis/report';
import { withPicks } from '../../src/analysis/selection';
import { figureRows } from '../../src/analysis/tables/csv-rows';
import { rowsOf } from '../../src/analysis/tables/table';
import { showing } from '../../src/analysis/view';
import { finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';
import { shop } from '../support/shop';

const shops = [...finishedRuns(shop('least-request'), 1, 'Least'), ...finishedRuns(shop(), 2, 'Plain')];
const [clients, services] = ['client', 'service'].map((kind) => ({ part: { kind, name: '*' } }));
const service = (name) => ({ part: { kind: 'service', name } });
const viewOf = (runs, choices) => showing(runs, comparison.parse(choices)).view;
const tableOf = (name, runs, choices) =>
  rowsOf(reportOn(runs, comparison.parse(choices)).tables[name]).map((cells) => cells.map(({ text }) => text));

async function shown(chart, runs, choices = {}) {
  const { groups, view } = showing(runs, comparison.parse(choices));
  await prepareFigure(chart, groups, view);
  return present(buildFigure(chart, groups, view), view, chart);
}

const cluster = (policy, load = 0.6) => ({
  duration: '200ms',
  drain: true,
  nodes: [{ count: 3 }],
  workload: { load, cpu: exponential('1ms') },
  dispatcher: { policy },
});

describe('edits', () => {
  test('belong to one scope', () => {
    let figures = withEdits(viewOf(shops, service('app')), 'latency', { title: 'App', y: { max: 9 } });
    figures = withEdits(viewOf(shops, { ...service('db'), figures }), 'latency', { title: 'Db' });
    const of = (choices) => editsOf(viewOf(shops, { ...choices, figures }), 'latency');
    expect([service('app'), service('db'), {}, { ...service('app'), scope: 'nodes' }].map(of)).toEqual([
      { title: 'App', x: {}, y: { max: 9 } },
      { title: 'Db', x: {}, y: {} },
      { x: {}, y: {} },
      { x: {}, y: {} },
    ]);
  });

  test('belong to one filter', () => {
    const runs = finishedRuns({ ...cluster('random'), sweep: { 'dispatcher.policy': ['random', 'round-robin'] } });
    const under = (policy, figures) => viewOf(runs, { where: { 'dispatcher.policy': policy }, figures });
    const figures = withEdits(under('random'), 'latency', { title: 'Random' });
    const titles = ['random', 'round-robin'].map((policy) => editsOf(under(policy, figures), 'latency').title);
    expect(titles).toEqual(['Random', undefined]);
  });

  test('of workspace 3 keep their subjects', () => {
    const styles = {
      latency: {
        titles: { 'all/service app': 'App', 'node app-0': 'Node', 'all/every client': 'Clients' },
        axes: { y: { max: 5 } },
      },
      sweep: { titles: { 'mean against services.app.callers.policy': 'Means' }, axes: { 'y mean': { label: 'Mean' } } },
    };
    const title = (chart, choices) => editsOf(comparison.parse({ ...choices, styles }), chart).title;
    expect(
      [service('app'), { scope: 'node', node: 'app-0' }, clients, {}].map((each) => title('latency', each)),
    ).toEqual(['App', 'Node', 'Clients', undefined]);
    const x = 'services.app.callers.policy';
    expect(editsOf(comparison.parse({ styles, x, metric: 'mean' }), 'sweep')).toEqual({
      title: 'Means',
      x: {},
      y: { label: 'Mean' },
    });
    expect(editsOf(comparison.parse({ styles, x }), 'sweep')).toEqual({ x: {}, y: {} });
    expect(editsOf(comparison.parse({ styles }), 'latency').y).toEqual({ max: 5 });
  });

  const edited = comparison.parse({
    picks: ['1', '2'],
    metric: 'mean',
    window: [1, 2],
    report: { note: 'Mine' },
    figures: [{ chart: 'cdf', of: {}, title: 'One beats two' }],
  });
  const after = (...steps) => steps.reduce(({ view }, picks) => withPicks(view, picks), { view: edited });

  test.each([[[['1', '2', '3']]], [[['1'], [], ['2'], ['2', '1']]]])('stay through the selections %j', (steps) => {
    expect(after(...steps)).toEqual({ view: { ...edited, picks: steps.at(-1), editedFor: ['1', '2'] } });
  });

  test.each([
    [[['1'], [], ['3']], null],
    [
      [
        ['1', '2', '3'],
        ['2', '3'],
      ],
      [1, 2],
    ],
  ])('are left behind by the selections %j', (steps, window) => {
    const { view, left } = after(...steps);
    expect(view).toMatchObject({ figures: [], report: { note: '' }, window, metric: 'mean' });
    expect(left).toEqual(edited);
  });

  test('of a time range give way to the zoom, and hold without it', async () => {
    const figures = withEdits(viewOf(shops, {}), 'latency', { x: { min: 0.2, max: 1.8, unit: 's' } });
    expect((await shown('latency', shops, { figures, window: [0.5, 1] })).x).toMatchObject({ min: 0.5, max: 1 });
    expect((await shown('latency', shops, { figures })).x).toMatchObject({ min: 0.2, max: 1.8 });
  });
});

describe('series', () => {
  test('of separately queued runs never take the name of one of them', async () => {
    const named = async (runs) => [...figureRows(await shown('sweep', runs))].slice(1).map((row) => row.slice(0, 2));
    const queued = (...all) => all.flatMap(([name, settings], at) => finishedRuns(settings, at + 1, name));
    expect(await named(queued(['Random', cluster('random')], ['Least', cluster('least-request')]))).toEqual([
      ['Random', 'random'],
      ['Least', 'least-request'],
    ]);
    expect(await named(queued(['Low', cluster('random', 0.2)], ['High', cluster('random')]))).toEqual([
      ['2 experiments', 0.2],
      ['2 experiments', 0.6],
    ]);
  });

  test("keep their run's colour in every scope", async () => {
    const { lines } = await shown('latency', shops, services);
    expect(lines.map(({ key, slot, marker }) => [key, slot, marker])).toEqual([
      ['1.0/web', 0, 0],
      ['1.0/app', 0, 1],
      ['1.0/db', 0, 2],
      ['2.0/web', 1, 0],
      ['2.0/app', 1, 1],
      ['2.0/db', 1, 2],
    ]);
  });

  test('are set against the same client of the baseline', () => {
    expect(tableOf('differences', shops, { ...clients, baseline: '1.0' }).map((row) => row.slice(0, 2))).toEqual([
      ['Plain: shoppers', 'Least: shoppers'],
      ['Plain: bots', 'Least: bots'],
    ]);
  });

  test('have one bar each in a breakdown, which says what it leaves out and can be renamed', async () => {
    expect((await shown('breakdown', shops, services)).rows.map(({ depth }) => depth)).toEqual([0, 0, 0, 0, 0, 0]);
    const lossy = finishedRuns({ ...shop(), clients: [{ rate: '100/s', call: 'app', timeout: '6ms' }] });
    const figure = await shown('breakdown', lossy, { styles: { breakdown: { series: { '1.0': { name: 'Mine' } } } } });
    expect(figure.rows[0]).toMatchObject({ name: 'Mine', series: { loss: { share: expect.closeTo(0.55, 0) } } });
    expect([...figureRows(figure)][1][0]).toMatch(/^Mine \(\d\d% not done\)$/);
  });
});

describe('tables', () => {
  test('give the defaults of parameters that differ', () => {
    expect(tableOf('parameters', shops, clients)).toEqual([
      ['Least', 'least-request'],
      ['Plain', 'round-robin'],
    ]);
    expect(tableOf('parameters', [...finishedRuns(shop('round-robin')), ...finishedRuns(shop(), 2)], {})).toEqual([]);
    const withClient = (keys, number) =>
      finishedRuns({ ...shop('random'), clients: [{ rate: '1/s', call: 'app', ...keys }] }, number);
    const runs = [
      ...withClient({ policy: 'power-of-d', cancel: 'always', view: 'own', budget: { ratio: 1 } }, 1),
      ...withClient({}, 2),
    ];
    expect(
      Object.fromEntries(tableOf('parameters', runs, {}).map(([path, , value]) => [path.slice(10), value])),
    ).toMatchObject({
      policy: 'random',
      cancel: 'never',
      view: 'live',
      'budget.ratio': 'none',
      'budget.burst': 'none',
    });
  });

  test('of services speak of requests, and have no column that says nothing', async () => {
    const { tables } = reportOn(shops, comparison.parse({ baseline: '1.0' }));
    const figures = await Promise.all(
      ['cdf', 'cpuQueue', 'successes', 'breakdown', 'waterfall', 'queue-map'].map((chart) => shown(chart, shops)),
    );
    const words = figures.map(({ title, note, finding, x, y, value }) => [title, note, finding, x, y, value]);
    expect(JSON.stringify([tables, words])).not.toMatch(/\btask/i);
    expect(tables.summary.columns.map(({ title }) => title).join()).not.toMatch(
      /Messages|Attempts|Core-seconds|replicas/,
    );
  });

  test('in a report have every group', () => {
    const many = finishedRuns({
      ...cluster('random'),
      duration: '2ms',
      sweep: { seed: { from: 1, to: 320, step: 1 } },
    });
    const lengths = [false, true].map(
      (isComplete) => rowsOf(reportOn(many, comparison.parse({}), isComplete).tables.summary).length,
    );
    expect(lengths).toEqual([300, 320]);
  });
});

test('a heat map marks the points that are in doubt', async () => {
  const runs = finishedRuns({
    ...cluster('random'),
    duration: '2s',
    drain: true,
    sweep: { 'workload.load': [0.6, 1.3], seed: [1, 2] },
  });
  const figure = await shown('sweep-map', runs, { metric: 'mean' });
  expect([...figureRows(figure)].map((row) => row.at(-1))).toEqual(['in doubt', 'no', 'no', 'yes', 'yes']);
});
