// What the results of a system of services claim is true of it.
import { describe, expect, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { buildFigure } from '../../src/analysis/figures/charts';
import { playbackOf } from '../../src/analysis/playback/playback';
import { reportOn } from '../../src/analysis/report';
import { slowTasksIn } from '../../src/analysis/slowest';
import { checkStored } from '../../src/scenario/point';
import { readScenario } from '../../src/scenario/read';
import { compared, finishedRuns } from '../support/runs';
import { exponential } from '../support/scenarios';
import { shop } from '../support/shop';

const runsOf = (clients, services, rest = {}) =>
  finishedRuns({ model: 'services', duration: '20s', clients, services, ...rest });
const reportOf = (runs) => reportOn(runs, comparison.parse({}));
const kindsOf = (runs) => reportOf(runs).cautions.map(({ kind }) => kind);
const working = (name, mean, ...steps) => ({ name, steps: [{ cpu: exponential(mean) }, ...steps] });

describe('overload', () => {
  test('cannot come from users who wait for their answers', () => {
    const runs = runsOf(
      [{ users: 23, think: exponential('5s'), call: 'cpu' }],
      [working('cpu', '100ms', { call: 'disk', times: 2 }), working('disk', '120ms')],
      { duration: '2000s', warmup: '200s' },
    );
    expect(runs[0].summary.diagnosis.offeredLoad).toBeCloseTo(1, 9);
    expect(kindsOf(runs)).not.toContain('overloaded');
  });

  test('behind an unawaited call holds no user back, and casts no doubt on their latency', () => {
    const runs = runsOf(
      [{ users: 50, think: '10ms', call: 'web' }],
      [{ name: 'web', steps: [{ cpu: '1ms' }, { call: 'mail', await: false }] }, working('mail', '2ms')],
    );
    const { tables, cautions } = reportOf(runs);
    expect(runs[0].summary.diagnosis.offeredLoad).toBeCloseTo(2, 9);
    expect(cautions.map(({ text }) => text)).toEqual([expect.stringContaining('await: false overload')]);
    const doubts = ({ columns }) =>
      columns.find(({ title }) => title === 'Mean latency').cells.map((cell) => 'caution' in cell);
    expect([doubts(tables.summary), doubts(tables.services)]).toEqual([[false], [false, true]]);
  });

  test('casts doubt on what waits for the overloaded service, and on nothing else', () => {
    const runs = runsOf(
      [
        { name: 'a', rate: '100/s', call: 'front' },
        { name: 'b', rate: '300/s', call: 'idle' },
      ],
      [working('front', '1ms', { call: 'full' }), working('full', '12ms'), working('idle', '100us')],
    );
    const { clients, services } = reportOf(runs).tables;
    const doubts = ({ columns }) => columns[1].cells.map(({ caution = '' }) => caution.includes('backlog'));
    expect([doubts(clients), doubts(services)]).toEqual([
      [true, false],
      [true, true, false],
    ]);
    expect(services.columns.flatMap(({ cells }) => cells[2].caution ?? [])).toEqual([]);
  });
});

test('unawaited calls that are lost have a column and a caution', () => {
  const runs = runsOf(
    [{ rate: '60/s', call: 'api' }],
    [working('api', '1ms', { call: 'consumer', await: false }), working('consumer', '5ms')],
    {
      faults: [{ type: 'crash', node: 'consumer', at: '2s', for: '4s' }],
    },
  );
  const { tables, cautions } = reportOf(runs);
  const shares = ({ columns }) =>
    columns.find(({ title }) => title === 'Unawaited calls that failed').cells.map(({ exact }) => exact?.value);
  expect([shares(tables.summary), shares(tables.services)]).toEqual([
    [expect.closeTo(20, -0.7)],
    [undefined, expect.closeTo(20, -0.7)],
  ]);
  expect(cautions).toContainEqual(expect.objectContaining({ text: expect.stringContaining('await: false failed') }));
});

describe('with recurring faults', () => {
  const recoveries = (client, every) =>
    runsOf([{ rate: '200/s', call: 'api', ...client }], [{ ...working('api', '8ms'), replicas: 2 }], {
      replications: 12,
      faults: [{ type: 'slowdown', node: 'api', every, for: '80ms', factor: 1000 }],
    }).map(({ summary }) => summary.values.recovery);

  test('a healthy system recovers, however the run ends', () => {
    const times = recoveries({ policy: 'least-request', rate: '100/s' }, { type: 'uniform', min: '1s', max: '2s' });
    expect(times).toHaveLength(12);
    expect(times.filter((seconds) => !(typeof seconds === 'number' && seconds < 1))).toEqual([]);
  });

  test('one that collapses never does', () => {
    expect(new Set(recoveries({ timeout: '150ms', retry: { attempts: 4 }, rate: '225/s' }, '3s'))).toEqual(
      new Set([null]),
    );
  });
});

test('a playback gives each call its own rate', () => {
  const runs = runsOf(
    [
      { name: 'calm', rate: '100/s', call: 'left' },
      { name: 'surging', rate: '100/s', call: 'right', profile: [{ at: '10s', factor: 8 }] },
      { name: 'direct', rate: '100/s', call: 'db' },
    ],
    [working('left', '100us', { call: 'db' }), working('right', '100us', { call: 'db' }), working('db', '100us')],
  );
  const [{ record, stage }] = playbackOf(...compared(runs)).films;
  const late = (rates) => rates.slice(-50).reduce((sum, rate) => sum + rate / 50, 0);
  const rates = stage.links.map(({ from }, link) => [
    stage.places[from].name,
    Math.round(late(record.rates[link]) / 100),
  ]);
  expect(Object.fromEntries(rates)).toEqual({ calm: 1, surging: 8, direct: 1, left: 1, right: 8 });
});

describe('a waterfall', () => {
  test.each([
    ['never', 'abandoned'],
    ['always', 'cancelled'],
  ])("with cancel: %s calls a hedge's loser %s", (cancel, word) => {
    const runs = runsOf(
      [{ gap: '1s', call: 's', hedge: { after: '5ms' }, cancel }],
      [{ name: 's', replicas: 2, steps: [{ cpu: '20ms' }] }],
    );
    const { rows, parts } = buildFigure('waterfall', ...compared(runs));
    expect(rows.map(({ remark }) => remark)).toEqual(['20.0 ms', `${word} · 15.0 ms`]);
    expect(parts.map(({ name }) => name)).toEqual(['Until a hedge', 'CPU', 'Critical path']);
  });

  test('opens each of the slowest by its number and replication', async () => {
    const runs = finishedRuns(shop('random', { replications: 3 }));
    const slow = await slowTasksIn(compared(runs)[0][0]);
    expect(slow[0].seconds).toBe(Math.max(...runs.map(({ summary }) => summary.latency.max)));
    expect([slow.length, new Set(slow.map(({ replication }) => replication)).size]).toEqual([6, 3]);
    for (const { task, replication, seconds } of slow) {
      const { bars } = buildFigure('waterfall', ...compared(runs, { task, replication }));
      expect(Math.max(...bars.map(({ to }) => to))).toBeCloseTo(seconds * 1e3, 6);
    }
  });
});

test.each([
  ['function onReply() {}', 'live', 'nothing calls `onReply`'],
  ['const time = (node) => view.executionTime(node);', 'live', '`view.executionTime` is told by heartbeats'],
  ['const { executionTime } = view;', 'live', '`view.executionTime` is told by heartbeats'],
  ["const time = () => view['executionTime'](0);", 'live', '`view.executionTime` is told by heartbeats'],
  ['const queue = (node) => view.waiting(node);', 'own', '`view.waiting` is always 0'],
  ['const free = () => own.freeCores();', 'live', '`own.freeCores` is for balancers'],
  ['function onSlow() {} onSlow(); const last = (own) => own.freeCores;', 'live', undefined],
])('a script with %j is refused, but not once it has run', (code, view, message) => {
  const policy = { type: 'script', code: `${code}\nfunction pick(nodes) { return nodes[0]; }` };
  const settings = {
    model: 'services',
    duration: '1s',
    clients: [{ rate: '1/s', call: 's', view, policy }],
    services: [working('s', '1ms')],
  };
  expect(readScenario(JSON.stringify(settings)).diagnostics.map((each) => each.message)).toEqual(
    message ? [expect.stringContaining(message)] : [],
  );
  expect(checkStored(settings).valid).toBeDefined();
});
