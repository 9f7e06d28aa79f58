import { expect, test } from 'vitest';
import { checkStored } from '../../src/scenario/point';
import { fourExecutors, storm } from '../support/executors';
import { exponential, run } from '../support/scenarios';

const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
const mean = (items, pick) => sum(items, pick) / items.length;
const expectNear = (value, expected, share) => expect(Math.abs(value / expected - 1), `${value}`).toBeLessThan(share);

const halfLoaded = {
  model: 'executors',
  duration: '50000s',
  warmup: '1000s',
  clients: [{ gap: exponential('500ms'), work: exponential('1s') }],
  executors: [{ count: 4, balanceEvery: 0 }],
};

test('the published overload: what arrives, what ends, and how evenly the rest is queued', () => {
  // 4 × 400 s / 1.25 s = 1,280 jobs end. They arrived in the first 64 s, and waited 5.25 times their time of arrival.
  const runs = [1, 2, 3, 4, 5].map((seed) => run({ ...fourExecutors, seed }));
  const spread = (values) => Math.max(...values) - Math.min(...values);
  expectNear(
    mean(runs, ({ tasks }) => tasks.arrived),
    8000,
    0.02,
  );
  expectNear(
    mean(runs, ({ nodes }) => sum(nodes, ({ completed }) => completed)),
    1280,
    0.06,
  );
  expectNear(
    mean(runs, ({ latency }) => latency.mean),
    168,
    0.06,
  );
  expect(mean(runs, ({ nodes }) => spread(nodes.map(({ cpuQueue }) => cpuQueue.final)))).toBeLessThan(6);
  expectNear(
    checkStored(fourExecutors).valid.outline.expectedEvents,
    mean(runs, ({ counters }) => counters.messages),
    0.1,
  );
});

test('without balancing each executor is M/M/1, and the client hears half a status interval later', () => {
  const { latency, counters, cluster, nodes } = run(halfLoaded);
  expectNear(latency.mean, 1 / (1 - 0.5) + 0.5, 0.03);
  expectNear(cluster.cpuUtilization, 0.5, 0.02);
  expectNear(
    mean(nodes, ({ storage }) => storage.jobQueue.mean),
    0.5 / (1 - 0.5),
    0.04,
  );
  expect(counters.forwarded).toBe(0);
});

test('quick probing comes between one shared queue (M/M/4) and separate ones', () => {
  const { latency } = run({ ...halfLoaded, duration: '20000s', executors: [{ count: 4, probeTimeout: '1ms' }] });
  expect(latency.mean - 0.5).toBeGreaterThan(1.087);
  expect(latency.mean - 0.5).toBeLessThan(1.3);
});

test('a crash during a job costs half a run and one downtime, a geometric number of times', () => {
  const { counters, tasks, nodes } = run({
    model: 'executors',
    duration: '100000s',
    network: { storageLatency: '50ms' },
    clients: [{ gap: exponential('4s'), work: '1s' }],
    executors: [{ crash: { duringJob: 0.2, downtime: exponential('400ms') } }],
  });
  expectNear(counters.crashes / tasks.completed, 0.2 / (1 - 0.2), 0.05);
  expectNear(counters.lostWorkSeconds / counters.crashes, 0.5, 0.03);
  expectNear((nodes[0].down * 100_000) / counters.crashes, 0.4 + 2 * 0.05, 0.04);
  expectNear(nodes[0].cpuUtilization * 100_000, tasks.completed + counters.lostWorkSeconds, 0.001);
});

test('equal offers are chosen equally often', () => {
  // The slow executor is always busy, and the fast ones are always idle.
  const { nodes, tasks } = run({
    ...halfLoaded,
    duration: '10000s',
    executors: [
      { name: 'slow', speed: 1e-9 },
      { name: 'fast', count: 3, speed: 1e6 },
    ],
  });
  for (const fast of [1, 2, 3]) expectNear(nodes[fast].completed, tasks.completed / 3, 0.04);
});

test('no job is lost in a storm of crashes', () => {
  for (let seed = 1; seed <= 8; seed++) {
    const { tasks, counters } = run({ ...storm, seed });
    expect(counters.crashes).toBeGreaterThan(200);
    expect(tasks.arrived).toBeGreaterThan(500);
    expect(tasks.completed).toBe(tasks.arrived);
  }
});

test('the estimate of events foresees a jam of polls and crashes, and warns of it', () => {
  const settings = {
    model: 'executors',
    duration: '8000s',
    clients: [{ gap: exponential('40s'), work: exponential('20s') }],
    executors: [{ crash: { onMessage: 0.02, downtime: '1s' } }],
  };
  const { valid, findings } = checkStored(settings);
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('before a long job can end')]);
  const ratio = run(settings).counters.messages / valid.outline.expectedEvents;
  expect(ratio).toBeGreaterThan(0.1);
  expect(ratio).toBeLessThan(2);
});
