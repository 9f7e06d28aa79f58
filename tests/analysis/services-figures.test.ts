import { describe, expect, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { buildFigure, prepareFigure } from '../../src/analysis/figures/charts';
import { present } from '../../src/analysis/figures/presentation';
import { playbackOf } from '../../src/analysis/playback/playback';
import { figureRows, summaryRows } from '../../src/analysis/tables/csv-rows';
import { showing } from '../../src/analysis/view';
import { compared, finishedRuns } from '../support/runs';

async function figureOf(chart, runs, choices = {}, isComplete = false) {
  const { groups, view } = showing(runs, comparison.parse(choices));
  await prepareFigure(chart, groups, view, isComplete);
  return present(buildFigure(chart, groups, view, isComplete), view, chart);
}

const rowsOf = (figure) => [...figureRows(figure)].map((row) => row.join());

// Nothing ever queues: a shopper takes 2 ms at web and 5 at db, and a crawler the 5 alone.
const shop = {
  model: 'services',
  duration: '1s',
  drain: true,
  clients: [
    { name: 'shoppers', gap: '20ms', call: 'web' },
    { name: 'crawlers', gap: '20ms', call: 'db' },
  ],
  services: [
    { name: 'web', steps: [{ cpu: '2ms' }, { call: 'db' }] },
    { name: 'db', replicas: 2, steps: [{ wait: '5ms' }] },
  ],
};
const runs = finishedRuns(shop, 1, 'shop');
const withDb = (own, rest = {}) => ({
  ...shop,
  services: [shop.services[0], { ...shop.services[1], ...own }],
  ...rest,
});

describe('where the time goes', () => {
  test('is stacked by part for the run and for each service, and the largest part is named', async () => {
    const figure = await figureOf('breakdown', runs);
    expect(figure.finding).toBe('The largest part is waiting without a core at db: 83.3% of 6.00 ms.');
    expect(rowsOf(figure).slice(1).sort()).toEqual([
      'shop,all,CPU,1',
      'shop,all,Wait,5',
      'shop,db,Wait,5',
      'shop,web,CPU,1',
    ]);
    expect((await figureOf('breakdown-slowest', runs)).rows[0].remark).toBe('7.00 ms');
  });

  test("is a client's own, or a service's part of all", async () => {
    const totalIn = async (kind, name) => (await figureOf('breakdown', runs, { part: { kind, name } })).rows[0].remark;
    expect([await totalIn('client', 'crawlers'), await totalIn('service', 'web')]).toEqual(['5.00 ms', '1.00 ms']);
  });

  test('across runs names the slowest, and those that cannot tell', async () => {
    const executors = { model: 'executors', duration: '5s', clients: [{ gap: '1s', work: '1s' }], executors: [{}] };
    const others = [
      ...finishedRuns(withDb({ steps: [{ wait: '9ms' }] }), 2, 'slow'),
      ...finishedRuns(executors, 3, 'jobs').map((run) => ({ ...run, summary: { ...run.summary, outdated: 'Old.' } })),
    ];
    const { finding, warnings } = await figureOf('breakdown', [...runs, ...others]);
    expect(finding).toMatch(/^In “slow”.* 90.0% of 10.0+ ms/);
    expect(warnings).toEqual([expect.stringContaining('“jobs”')]);
  });
});

describe('a waterfall', () => {
  test('nests calls, and marks the critical path', async () => {
    const figure = await figureOf('waterfall', runs);
    expect(figure.rows.map(({ depth, remark }) => [depth, remark])).toEqual([
      [0, '7.00 ms'],
      [1, '5.00 ms'],
    ]);
    const critical = figure.bars.filter(({ part }) => figure.parts[part].look === 'strip');
    expect(critical.map(({ row, from, to }) => [row, from, to])).toEqual([
      [0, 0, 2],
      [1, 2, 7],
    ]);
    await expect(figureOf('waterfall', runs, { task: 5000 })).rejects.toThrow('no request 5,000');
  });

  test('keeps its axis to the task, however long abandoned work goes on', async () => {
    const steps = [{ call: 'db', timeout: '10ms', optional: true }];
    const services = [
      { name: 'web', steps },
      { name: 'db', steps: [{ wait: '500ms' }] },
    ];
    const { x, rows } = await figureOf(
      'waterfall',
      finishedRuns({ ...shop, duration: '50ms', clients: [shop.clients[0]], services }),
    );
    expect([x.unit, x.max, rows[1].remark]).toEqual(['ms', expect.closeTo(13, 6), 'timed out · 10.0 ms']);
  });

  test('of very many attempts keeps the critical one, and its CSV keeps all', async () => {
    const steps = [{ call: 'db', times: 100, atOnce: 'all' }, { call: 'last' }];
    const services = [{ name: 'web', steps }, shop.services[1], { name: 'last', steps: [{ cpu: '9ms' }] }];
    const wide = finishedRuns({ ...shop, duration: '50ms', clients: [shop.clients[0]], services });
    const { rows, warnings } = await figureOf('waterfall', wide);
    expect([rows.length, rows.at(-1).name, warnings.length]).toEqual([60, 'last-0', 1]);
    expect((await figureOf('waterfall', wide, {}, true)).rows).toHaveLength(102);
  });
});

describe('failures', () => {
  const crashing = (fault) => withDb({}, { faults: [{ type: 'crash', node: 'db', at: '400ms', ...fault }] });

  test('are drawn by cause, without the causes that never occur', async () => {
    const failing = finishedRuns(crashing({ for: '200ms' }));
    const { lines, note } = await figureOf('causes', failing);
    expect([lines.length, note]).toEqual([1, expect.stringMatching(/^0 throughout: .*timeout/)]);
    expect((await figureOf('successes', failing)).lines.map(({ name }) => name)).toEqual(['Successes', 'Attempts']);
    expect(showing(failing, comparison.parse({})).offer.leadingSignals).toEqual(
      expect.arrayContaining(['successes', 'causes']),
    );
  });

  test('that are never recovered from read "never"', async () => {
    const swept = finishedRuns({ ...crashing({ for: '200ms' }), sweep: { 'faults.0.for': ['200ms', '10s'] } });
    const figure = await figureOf('sweep', swept, { metric: 'recovery' });
    expect(figure.lines).toMatchObject([{ y: [expect.any(Number), null], never: [false, true] }]);
    expect(rowsOf(figure)[2]).toContain('never');
  });
});

describe('a new comparison', () => {
  const unchosen = ['part', 'metric', 'signals'];
  const opening = (settings) => showing(finishedRuns(settings), comparison.parse({ unchosen })).view;
  const alone = { ...shop, clients: [shop.clients[0]] };
  const faults = [{ type: 'crash', node: 'db', at: '400ms', for: '200ms' }];

  test('draws a few clients apart, unless the whole was chosen', async () => {
    const swept = finishedRuns({ ...shop, sweep: { 'services.db.replicas': [2, 3] } });
    const { title, lines } = await figureOf('sweep', swept, { unchosen, metric: 'max' });
    expect([title, lines.map(({ name, y }) => [name, y.map(Math.round)])]).toEqual([
      'p99 latency against replicas of db, by client',
      [
        ['shoppers', [7, 7]],
        ['crawlers', [5, 5]],
      ],
    ]);
    expect((await figureOf('sweep', swept)).lines).toHaveLength(1);
  });

  test('leads with failures for a few runs with a fault, and with the worst window for a longer sweep', () => {
    const few = opening({ ...alone, faults, sweep: { 'services.db.replicas': [2, 3] } });
    expect([few.tab, few.signals[0]]).toEqual(['time', 'failures']);
    const many = opening({ ...alone, faults, sweep: { 'services.db.replicas': [2, 3, 4, 5, 6] } });
    expect([many.tab, many.metric]).toEqual(['sweep', 'worstP99']);
  });
});

test('a replica has no mode before the autoscaler adds it', async () => {
  const autoscale = { min: 1, max: 2, target: 0.1, every: '250ms', startup: '250ms' };
  const scaled = finishedRuns(withDb({ replicas: 1, autoscale, steps: [{ cpu: '5ms' }] }));
  const { y, x, cells } = await figureOf('modes', scaled);
  const normalFrom = (node) =>
    cells.find(({ row, value }) => y.categories[row] === node && value === 0).from / x.perSecond;
  expect([normalFrom('db-0'), normalFrom('db-1')]).toEqual([0, expect.closeTo(0.5, 1)]);
});

test('the summary CSV has each figure of a client or a service once, in a declared unit', () => {
  const [header, ...rows] = summaryRows(showing(runs, comparison.parse({})).groups);
  const lines = rows.map((row) => row.slice(header.indexOf('scope')));
  expect(new Set(lines.map((line) => line.slice(0, 3).join())).size).toBe(lines.length);
  expect(lines).toContainEqual(['client', 'crawlers', 'latency.mean', expect.closeTo(0.005, 9), 's']);
});

describe('a deploy on hosts', () => {
  const hosts = [{ name: 'node', count: 2, cores: 2 }];
  const deploys = [{ service: 'db', at: '200ms', startup: '100ms' }];
  const deployed = finishedRuns(withDb({ host: 'node' }, { hosts, deploys }), 1, 'shop');

  test('is marked over time, for each replica of its service and for no other', async () => {
    const { marks, note } = await figureOf('latency', deployed);
    expect(marks.filter(({ kind }) => kind === 'deploy')).toMatchObject([{ from: 0.2, to: 0.4 }]);
    expect(note).toContain('A bar along the top marks a deploy.');
    const kindsOn = async (node) =>
      (await figureOf('cpuQueue', deployed, { scope: 'node', node })).marks.map(({ kind }) => kind);
    expect([await kindsOn('db-1'), await kindsOn('web-0')]).toEqual([['deploy'], []]);
  });

  test('is no state of one replica', async () => {
    expect((await figureOf('modes', deployed)).states).toEqual(['normal', 'starting']);
    expect(playbackOf(...compared(deployed)).look.faults).toEqual(['starting']);
  });

  test('has a line for each host, and no breakdown of one', async () => {
    const { lines } = await figureOf('cpuUtilization', deployed, { part: { kind: 'host', name: '*' } });
    expect(lines.map(({ name }) => name)).toEqual(['node-0', 'node-1'].map((name) => expect.stringContaining(name)));
    await expect(figureOf('breakdown', deployed, { part: { kind: 'host', name: 'node-0' } })).rejects.toThrow(
      'by host',
    );
  });
});
