import { expect, test } from 'vitest';
import { breakdownOf } from '../../src/engine/replay/explain';
import { scenarioOf } from '../../src/scenario/point';
import { once, system } from './services/support';
import { storm } from '../support/executors';
import { exponential, run } from '../support/scenarios';

const work = exponential('1ms');
const served = (service, client = {}, rest = {}) =>
  system({ rate: '3200/s', call: 's', ...client }, service, { duration: '100s', warmup: '2s', drain: false, ...rest });
const inMs = ({ mean, max, share }) => ({
  mean: Math.round(mean * 1e6) / 1e3,
  max: Math.round(max * 1e6) / 1e3,
  share,
});

test.each([
  ['cluster', { duration: '100s', warmup: '2s', nodes: [{ cores: 4 }], workload: { rate: '3200/s', cpu: work } }],
  ['services', served({ name: 's', cores: 4, steps: [{ cpu: work }] })],
])('waiting and the number in the system are those of Erlang C, in the %s model', (_, settings) => {
  const { timings, inSystem } = run(settings);
  // M/M/4 at a load of 0.8: 59.6% wait, and those who do wait an exponential 1.25 ms.
  expect(Math.abs(timings.waiting.share / 0.5964 - 1)).toBeLessThan(0.02);
  expect(Math.abs(timings.waiting.mean / 0.7455e-3 - 1)).toBeLessThan(0.07);
  expect(Math.abs(timings.waiting.p95 / (1.25e-3 * Math.log(0.5964 / 0.05)) - 1)).toBeLessThan(0.1);
  expect(Math.abs(inSystem / 5.586 - 1)).toBeLessThan(0.04);
});

test('a task waits for a core and then for IO, and counts as in the system until the duration', () => {
  const { timings, inSystem } = run({
    duration: '25ms',
    drain: true,
    nodes: [{}],
    workload: { gap: '10ms', cpu: '12ms', io: '15ms' },
  });
  expect(inMs(timings.waiting)).toEqual({ mean: 2.5, max: 2 + 3, share: 0.5 });
  expect(inSystem).toBeCloseTo((15 + 5) / 25, 12);
});

test('a request waits along its critical path, and a visit only at its own replica', () => {
  const { timings, summary } = run(
    system(
      [once('blocker', 0, { call: 'slow' }), once('a', 1)],
      [
        { name: 's', steps: [{ parallel: [{ call: 'slow' }, { call: 'quick', times: 2, atOnce: 2 }] }] },
        { name: 'slow', steps: [{ cpu: '10ms' }] },
        { name: 'quick', steps: [{ cpu: '2ms' }] },
      ],
    ),
  );
  const of = (name) => inMs(summary.scopes.find((scope) => scope.name === name).timings.waiting);
  expect(inMs(timings.waiting)).toEqual({ mean: 4.5, max: 9, share: 0.5 });
  expect(['a', 's', 'slow', 'quick'].map((name) => of(name).max)).toEqual([9, 0, 9, 2]);
});

const tiers = (discipline) => [
  { name: 's', cores: 4, threads: 12, discipline, steps: [{ cpu: work }, { call: 'db', connections: 5, times: 2 }] },
  { name: 'db', cores: 4, discipline, steps: [{ parallel: [{ cpu: exponential('200us') }, { cpu: '100us' }] }] },
];
const timeouts = { cpu: work, io: work, load: 0.8, timeout: '8ms', retries: 2 };

test.each([
  ...['fifo', 'ps', 'srpt', { type: 'round-robin', quantum: '300us' }].map((each) => served(tiers(each))),
  {
    nodes: [{ count: 3, speed: 0.5 }],
    balancer: { policy: 'cooperative' },
    heartbeat: { interval: '1ms' },
    workload: timeouts,
  },
])('mean waiting is the queueing that a replay finds on the critical path (%#)', (settings) => {
  const short = { ...settings, duration: '1s', warmup: '100ms' };
  const queued = breakdownOf(scenarioOf(short), 0).all.filter(({ part }) => /queue/i.test(part));
  const seconds = queued.reduce((sum, each) => sum + each.seconds, 0);
  expect(seconds).toBeGreaterThan(1e-4);
  expect(run(short).timings.waiting.mean).toBeCloseTo(seconds, 8);
});

test("a job's wait goes on while its executor is down, but not while it runs in vain", () => {
  const settings = {
    ...storm,
    duration: '300s',
    executors: [{ crash: { duringJob: 0.2 } }],
    clients: [{ gap: '5s', work: '1s' }],
  };
  const { timings, series, tasks } = run(settings);
  const queued = series.signals.find(({ id }) => id === 'cpuQueue').sum.subarray(0, series.buckets);
  // By Little's law. The queue also counts jobs in the storage of a crashed executor.
  expect(timings.waiting.mean).toBeGreaterThan(0.05);
  expect(timings.waiting.mean).toBeCloseTo(queued.reduce((sum, each) => sum + each) / tasks.completed, 6);
});

test("the number in the system is the mean of a client's requests under way, failed ones too", () => {
  const settings = served({ name: 's', steps: [{ cpu: work }] }, { timeout: '20ms' }, { duration: '1s', warmup: 0 });
  const { inSystem, series, tasks } = run(settings);
  const underWay = series.signals.find(({ id }) => id === 'underWay');
  expect(tasks.failed).toBeGreaterThan(1000);
  expect(inSystem).toBeCloseTo(
    underWay.sum.reduce((sum, each) => sum + each),
    4,
  );
});

test('a timing has a worst window, which a short fault fills', () => {
  const faults = [{ type: 'slowdown', node: 's', at: '5s', for: '200ms', factor: 100 }];
  const { waiting } = run(
    served({ name: 's', cores: 8, steps: [{ cpu: '1ms' }] }, {}, { duration: '20s', faults }),
  ).timings;
  expect([waiting.p50, waiting.worstWindow.seconds]).toEqual([0, 1]);
  expect(waiting.worstWindow.p99).toBeGreaterThan(0.18);
  expect(waiting.worstWindow.mean).toBeGreaterThan(10 * waiting.mean);
});
