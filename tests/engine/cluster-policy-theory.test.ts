import { expect, test } from 'vitest';
import { exponential, run } from '../support/scenarios';

const expectNear = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);

/** Poisson arrivals and exponential service of mean 1 ms. */
function queueing({ nodes, load, tasks = 6e5, workload = {}, ...rest }) {
  const capacity = nodes.reduce((total, { count = 1, cores = 1, speed = 1 }) => total + count * cores * speed, 0);
  const durationMs = Math.round(tasks / (load * capacity));
  const times = { duration: `${durationMs}ms`, warmup: `${Math.round(durationMs / 20)}ms` };
  return run({ ...times, nodes, workload: { load, cpu: exponential('1ms'), ...workload }, ...rest });
}
const meanMs = (settings) => queueing(settings).latency.mean * 1e3;
const shares = ({ nodes, tasks }) => nodes.map(({ completed }) => completed / tasks.completed);

test.each([{ type: 'power-of-d', replacement: true }, 'least-request'])(
  "%j on 10 nodes agrees with Gast's simulations of two choices",
  (policy) => expectNear(meanMs({ nodes: [{ count: 10 }], load: 0.7, dispatcher: { policy } }), 1.2193 / 0.7, 0.015),
);

test('shortest-queue on two nodes agrees with its Markov chain', () => {
  expectNear(meanMs({ nodes: [{ count: 2 }], load: 0.7, dispatcher: { policy: 'shortest-queue' } }), 2.1082, 0.025);
});

test('shortest-delay at speeds 2 and 1 agrees with its Markov chain', () => {
  const nodes = [{ name: 'fast', speed: 2 }, { name: 'slow' }];
  expectNear(meanMs({ nodes, load: 0.5, dispatcher: { policy: 'shortest-delay' } }), 0.9605, 0.015);
});

test('random stealing agrees with the mean-field formula', () => {
  const settings = { dispatcher: { policy: 'random' }, balancer: { stealing: 'random' } };
  expectNear(meanMs({ nodes: [{ count: 128 }], load: 0.8, ...settings }), 2.562, 0.025);
});

test('idle-queue leaves a large cluster almost without waiting', () => {
  expectNear(meanMs({ nodes: [{ count: 200 }], load: 0.7, tasks: 2e5, dispatcher: { policy: 'idle-queue' } }), 1, 0.01);
});

test('stale loads make shortest-queue herd, and two choices less so', () => {
  const stale = (type) =>
    meanMs({
      nodes: [{ count: 100 }],
      load: 0.9,
      tasks: 4e5,
      heartbeat: { interval: '5ms' },
      dispatcher: { view: 'heartbeat', policy: { type, countOwnSends: false } },
    });
  expectNear(stale('shortest-queue'), 12.08, 0.08);
  expectNear(stale('power-of-d'), 4.012, 0.05);
});

const weighted = [1, 2, 7].map((weight) => ({ name: `w${weight}`, weight }));
const idle = (dispatcher, rest = {}) =>
  run({ duration: '100s', nodes: weighted, workload: { gap: '1ms', cpu: 0 }, dispatcher, ...rest });

test.each([
  ['weighted-random', [0.1, 0.2, 0.7]],
  ['weighted-round-robin', [0.1, 0.2, 0.7]],
  ['least-request', [0.1, 0.2, 0.7]],
  ['water-fill', [0.1, 0.2, 0.7]],
  ['shortest-queue', [1 / 3, 1 / 3, 1 / 3]],
  ['power-of-d', [1 / 3, 1 / 3, 1 / 3]],
  // The heavier of two samples wins. Without replacement, w7 is missed with chance 0.1 × 2/9 + 0.2 × 1/8.
  [{ type: 'power-of-d', weighted: true, replacement: true }, [0.01, 0.08, 0.91]],
  [{ type: 'power-of-d', weighted: true }, [0, 0.0472, 0.9528]],
])('on idle nodes of weights 1, 2 and 7, %j gives the shares %j', (policy, expected) => {
  const result = idle({ policy, count: 3 }, { heartbeat: { interval: '10ms' } });
  expect(shares(result)).toEqual(expected.map((share) => expect.closeTo(share, 2)));
});

test('a weighted draw among the survivors keeps their proportions, however light they are', () => {
  const nodes = [...weighted, { name: 'giant', weight: 1e9 }];
  const result = idle({ policy: 'weighted-random' }, { nodes, faults: [{ type: 'crash', node: 'giant', at: 0 }] });
  expect(shares(result)).toEqual([0.1, 0.2, 0.7, 0].map((share) => expect.closeTo(share, 2)));
});

test('a node that crashes at random is down for its share of the time', () => {
  // Crashes of 10 ms begin at a rate of 1 in 50 ms, so a moment lies in none with chance e^−0.2.
  const faults = [{ type: 'crash', node: 'node', every: exponential('50ms'), for: '10ms' }];
  const { tasks } = run({ duration: '1000s', nodes: [{}], faults, workload: { rate: '200/s', cpu: 0 } });
  expectNear(tasks.completed / tasks.arrived, Math.exp(-0.2), 0.01);
});

test('the share of M/M/1 tasks that miss a timeout is the tail of their latency', () => {
  const { tasks } = queueing({ nodes: [{}], load: 0.5, workload: { timeout: '4ms' } });
  expectNear(tasks.failed / tasks.arrived, Math.exp(-2), 0.03);
});

test('a slowdown, or a profile, gives the M/M/1 queue of the changed load', () => {
  const faults = [{ type: 'slowdown', node: 'node', at: 0, factor: 2 }];
  expectNear(meanMs({ nodes: [{}], load: 0.25, faults }), 4, 0.02);
  expectNear(meanMs({ nodes: [{}], load: 0.25, tasks: 3e5, workload: { profile: [{ at: 0, factor: 2 }] } }), 2, 0.02);
});
