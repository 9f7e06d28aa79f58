import { expect, test } from 'vitest';
import { breakdownOf, journeyOf } from '../../src/engine/replay/explain';
import { journeyListener } from '../../src/engine/replay/journey';
import { scenarioOf } from '../../src/scenario/point';
import { exponential, run } from '../support/scenarios';

const inWords = ({ spans }) =>
  spans.map(({ replica, outcome, segments }) =>
    [
      replica,
      outcome,
      ...segments.map(
        ({ part, fromNs, toNs, isCritical }) => `${part} ${(toNs - fromNs) / 1e6}${isCritical ? '!' : ''}`,
      ),
    ].join(', '),
  );

test('a journey has each stage of a task', () => {
  const settings = {
    duration: '25ms',
    drain: true,
    nodes: [{ name: 'a' }],
    dispatcher: { network: { latency: '1ms' } },
    workload: { gap: '10ms', cpu: '12ms', io: '15ms' },
  };
  expect(inWords(journeyOf(scenarioOf(settings), 0, 2))).toEqual([
    'a, success, network 1!, cpuQueue 2!, cpu 12!, ioQueue 3!, io 15!',
  ]);
});

test('the critical path is that of the attempt that won', () => {
  const settings = (speed) => ({
    duration: '11ms',
    drain: true,
    nodes: [{ name: 'a' }, { name: 'b', speed }],
    workload: { gap: '10ms', cpu: '6ms', timeout: '4ms', retries: 1 },
  });
  expect(inWords(journeyOf(scenarioOf(settings(6)), 0, 1))).toEqual([
    'a, timeout, cpu 5',
    'b, success, retry 4!, cpu 1!',
  ]);
  expect(inWords(journeyOf(scenarioOf(settings(1)), 0, 1))).toEqual([
    'a, success, cpu 6!',
    'b, unfinished, retry 4, cpu 2',
  ]);
});

const busy = {
  duration: '2s',
  warmup: '100ms',
  timeSlice: '100us',
  nodes: [
    { name: 'big', cores: 4, ioCores: 2 },
    { name: 'small', count: 3, queueLimit: 4 },
  ],
  network: { latency: '200us' },
  heartbeat: { interval: '1ms' },
  workload: { load: 0.7, cpu: exponential('1ms'), io: exponential('300us'), timeout: '6ms', retries: 2 },
  balancer: { policy: 'cooperative' },
  faults: [
    { type: 'crash', node: 'small', every: exponential('200ms'), for: '10ms', silent: true },
    { type: 'crash', node: 'big', every: exponential('500ms'), for: '5ms' },
    { type: 'slowdown', node: 'big', every: exponential('100ms'), for: '10ms', factor: 2 },
  ],
};

test('a breakdown adds up to the mean latency, with stealing, faults and retries', () => {
  const { all } = breakdownOf(scenarioOf(busy), 0);
  expect(all.reduce((total, { seconds }) => total + seconds, 0)).toBeCloseTo(run(busy).latency.mean, 12);
  expect(new Set(all.map(({ part }) => part))).toEqual(
    new Set(['network', 'cpuQueue', 'cpu', 'ioQueue', 'io', 'retry']),
  );
});

test('every task is told once, with a critical path that covers it', () => {
  const outcomes = [];
  const onJourney = ({ outcome, fromNs, toNs, spans }) => {
    const critical = spans.flatMap(({ segments }) => segments.filter(({ isCritical }) => isCritical));
    outcomes.push(
      critical.reduce((total, each) => total + each.toNs - each.fromNs, 0) === toNs - fromNs ? outcome : 'uncovered',
    );
  };
  const { tasks, fingerprint } = run(busy, 0, { listener: journeyListener(onJourney) });
  const count = (...wanted) => outcomes.filter((outcome) => wanted.includes(outcome)).length;
  expect(tasks).toEqual({
    arrived: outcomes.length,
    completed: count('success'),
    failed: count('timeout', 'rejection', 'crash'),
    inSystem: count('unfinished'),
  });
  expect([tasks.failed > 0, fingerprint]).toEqual([true, run(busy).fingerprint]);
});

const waits = (settings) =>
  journeyOf(
    scenarioOf({ duration: '19ms', drain: true, nodes: [{ name: 'a' }, { name: 'b' }], ...settings }),
    0,
    1,
  ).spans.map(({ replica, outcome, awaitedNs }) => `${replica} ${outcome} ${awaitedNs / 1e6}`);
const crash = (node, at, silent) => [{ type: 'crash', node, at, for: '1s', silent }];

test('a client waits until its timeout for an attempt that a silent crash lost', () => {
  const workload = { gap: '10ms', cpu: '2ms', timeout: '4ms', retries: 1 };
  expect(waits({ workload, faults: crash('a', '10.5ms', true) })).toEqual(['a timeout 4', 'b success 2']);
  expect(waits({ workload, faults: crash('a', '10.5ms', false) })).toEqual(['a crash 0.5', 'b success 2']);
  expect(waits({ workload: { ...workload, retries: 0 }, faults: crash('a', '10.5ms', true) })).toEqual(['a timeout 4']);
});

test('a client waits no longer than its timeout, or than its task takes', () => {
  const workload = { gap: '10ms', cpu: '6ms', timeout: '4ms', retries: 0 };
  expect(waits({ workload })).toEqual(['a timeout 4']);
  expect(waits({ workload: { ...workload, retries: 1 }, faults: crash('b', '14.5ms', true) })).toEqual([
    'a success 6',
    'b cancelled 2',
  ]);
});
