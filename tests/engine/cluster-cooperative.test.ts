import { expect, test } from 'vitest';
import { rack } from '../support/rack';
import { exponential, run } from '../support/scenarios';

const cooperative = { policy: 'cooperative' };
const rival = { policy: 'water-fill', stealing: 'informed' };
const twoValued = {
  type: 'mixture',
  of: [
    { weight: 0.8, value: '50us' },
    { weight: 0.2, value: '250us' },
  ],
};
const p99 = (settings) => run(settings).latency.p99;

test.each([
  ['exponential tasks at load 0.9', { load: 0.9, cpu: exponential('75us') }, '100us', 1.05],
  ['two-valued tasks at load 0.95', { load: 0.95, cpu: twoValued }, '100us', 1.1],
  ['heartbeats ten times staler', { load: 0.9, cpu: exponential('75us') }, '1ms', 1.05],
])('its p99 is close to that of one pooled queue with %s', (_, workload, interval, bound) => {
  const settings = rack(0, cooperative, { workload, heartbeat: { interval } });
  const { duration, warmup } = settings;
  expect(p99(settings) / p99({ duration, warmup, workload, nodes: [{ cores: 88 }] })).toBeLessThan(bound);
});

const short = { duration: '60ms', warmup: '20ms', drain: true };

test.each([
  ['single cores', { nodes: [{ count: 32 }] }],
  [
    'speeds six times apart',
    {
      nodes: [
        { name: 'fast', count: 2, cores: 4, speed: 3 },
        { name: 'slow', count: 4, cores: 4, speed: 0.5 },
      ],
    },
  ],
  ['links as slow as a task', { network: { latency: '75us' } }],
  [
    'narrow links',
    { network: { bandwidth: '1Gbit/s' }, workload: { load: 0.7, cpu: exponential('75us'), payload: '2kB' } },
  ],
  ['IO as the bottleneck', { workload: { load: 0.3, cpu: exponential('75us'), io: exponential('30us') } }],
])('it beats water-fill with stealing on %s', (_, changes) => {
  const settings = (balancer) => rack(0.85, balancer, { ...short, ...changes });
  expect(p99(settings(cooperative))).toBeLessThan(p99(settings(rival)));
});

test('it needs no tuning for a time scale a thousand times as long', () => {
  const scaled = (unit) =>
    run(
      rack(0.9, cooperative, {
        duration: `100000${unit}`,
        warmup: `10000${unit}`,
        network: { latency: `5${unit}` },
        heartbeat: { interval: `100${unit}` },
        workload: { load: 0.9, cpu: exponential(`75${unit}`) },
      }),
    ).latency.mean;
  expect(scaled('ms') / scaled('us') / 1000).toBeCloseTo(1, 1.7);
});
