import { expect, test } from 'vitest';
import { exponential, run, twoNodes } from '../support/scenarios';

const expectNear = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);
const long = (nodes, workload, rest = {}) => run({ duration: '1500s', warmup: '10s', nodes, workload, ...rest });

test('M/M/1', () => {
  const { latency, nodes } = long([{}], { load: 0.6, cpu: exponential('1ms') });
  expectNear(latency.mean, 0.0025, 0.015);
  expectNear(latency.p99, 0.0025 * Math.log(100), 0.03);
  expectNear(nodes[0].cpuQueue.mean, 0.9, 0.025);
  expectNear(nodes[0].cpuUtilization, 0.6, 0.005);
});

test('M/M/2 follows Erlang C: 1 / (1 − ρ²) service times', () => {
  expectNear(long([{ cores: 2 }], { load: 0.5, cpu: exponential('1ms') }).latency.mean, 0.001 / 0.75, 0.01);
});

test.each([
  ['constant', '1ms', 1],
  ['uniform', { type: 'uniform', min: 0, max: '2ms' }, 4 / 3],
  ['lognormal', { type: 'lognormal', mean: '1ms', sd: '1ms' }, 2],
])('M/G/1 with %s service follows Pollaczek-Khinchine', (_, cpu, meanSquare) => {
  expectNear(long([{}], { load: 0.5, cpu }).latency.mean, (1 + meanSquare / 2) / 1000, 0.015);
});

test('a queue limit of 0 follows Erlang B', () => {
  const { tasks } = long([{ cores: 2, queueLimit: 0 }], { rate: '1/ms', cpu: exponential('1ms') });
  expectNear(tasks.failed / tasks.arrived, 0.2, 0.01);
});

test('CPU and IO in tandem are two M/M/1 queues (Jackson)', () => {
  const { latency } = long([{}], { rate: '500/s', cpu: exponential('1ms'), io: exponential('0.5ms') });
  expectNear(latency.mean, 0.002 + 0.001 / 1.5, 0.015);
});

test('random dispatch splits a Poisson stream into M/M/1 queues', () => {
  const dispatcher = { policy: 'random', count: 3 };
  expectNear(long([{ count: 2 }], { load: 0.5, cpu: exponential('1ms') }, { dispatcher }).latency.mean, 0.002, 0.015);
});

test('load counts speed, overhead and the clamping of a normal', () => {
  const workload = { load: 0.5, cpu: { type: 'normal', mean: '1ms', sd: '2ms' } };
  expectNear(long([{ speed: 2, overhead: '1ms' }], workload).cluster.cpuUtilization, 0.5, 0.005);
});

test('the two-node utilization is that of the course simulator over 27 seeds', () => {
  const runs = Array.from({ length: 20 }, (_, replication) => run(twoNodes, replication));
  const mean = (node) => runs.reduce((total, { nodes }) => total + nodes[node].cpuUtilization, 0) / runs.length;
  expectNear(mean(0), 0.912, 0.015);
  expectNear(mean(1), 0.847, 0.025);
});
