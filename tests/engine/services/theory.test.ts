// Each formula must lie within the 99.9% interval of eight replications, and that interval within 10% of it.
import { expect, test } from 'vitest';
import { Random } from '../../../src/engine/kernel/random';
import { simulate } from '../../../src/engine/run';
import { checkPoint, scenarioOf } from '../../../src/scenario/point';
import { exponential, run, system } from './support';

const T_QUANTILE = 5.408;
const cpu = (mean) => [{ cpu: exponential(mean) }];
const steady = (clients, services) => system(clients, services, { duration: '20s', warmup: '1s', drain: false });
const erlang2 = [{ cpu: { type: 'erlang', mean: '1ms', shape: 2 } }];
const mg1 = (discipline) => steady({ rate: '600/s', call: 's' }, { name: 's', discipline, steps: erlang2 });
const meanMs = ({ latency }) => latency.mean * 1e3;

test.each([
  ['M/G/1 fifo (Pollaczek and Khinchine)', mg1('fifo'), meanMs, 1 + (0.6 * 1.5) / 2 / 0.4],
  ['M/G/1 lifo has the same mean', mg1('lifo'), meanMs, 1 + (0.6 * 1.5) / 2 / 0.4],
  ['M/G/1 ps', mg1('ps'), meanMs, 1 / 0.4],
  [
    'M/M/2 (Erlang C)',
    steady({ rate: '1000/s', call: 's' }, { name: 's', cores: 2, steps: cpu('1ms') }),
    meanMs,
    4 / 3,
  ],
  [
    'M/M/1 round-robin',
    steady(
      { rate: '500/s', call: 's' },
      { name: 's', discipline: { type: 'round-robin', quantum: '300us' }, steps: cpu('1ms') },
    ),
    meanMs,
    2,
  ],
  [
    'a network with feedback (Jackson)',
    steady({ rate: '300/s', call: 'a' }, [
      { name: 'a', steps: [...cpu('1ms'), { call: 'b', chance: 0.5 }] },
      { name: 'b', steps: [...cpu('2ms'), { call: 'a', chance: 0.5 }] },
    ]),
    meanMs,
    (2 * (0.4 / 0.6)) / 0.3,
  ],
  [
    'three users and one core (the machine repairman)',
    steady({ users: 3, think: exponential('3ms'), call: 's' }, { name: 's', steps: cpu('1ms') }),
    ({ throughput }) => throughput,
    1000 * (1 - 1 / (1 + 1 + 2 / 3 + 2 / 9)),
  ],
  [
    'M/M/2/2 (Erlang B)',
    steady({ rate: '1000/s', call: 's' }, { name: 's', cores: 2, concurrencyLimit: 2, steps: cpu('1ms') }),
    ({ tasks }) => tasks.failed / tasks.arrived,
    0.2,
  ],
])('%s', (_, settings, figure, expected) => {
  const values = [0, 1, 2, 3, 4, 5, 6, 7].map((replication) => figure(run(settings, replication)));
  const mean = values.reduce((sum, value) => sum + value) / 8;
  const half = T_QUANTILE * Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 7 / 8);
  expect(Math.abs(mean - expected)).toBeLessThan(half);
  expect(half / expected).toBeLessThan(0.1);
});

const tiers = (callers = {}, rest = {}) =>
  system(
    { rate: '900/s', call: 'web' },
    [
      {
        name: 'web',
        replicas: 3,
        callers,
        steps: [...cpu('1ms'), { call: 'db', chance: 0.5, times: { type: 'poisson', mean: 2 } }],
      },
      { name: 'db', replicas: 2, callers, steps: cpu('1ms'), ...rest },
    ],
    { duration: '5s', network: { latency: exponential('100us') } },
  );

test("Little's law holds for each service", () => {
  const { members, scopes } = simulate(scenarioOf(tiers()), 0);
  expect(members.services).toHaveLength(tiers().services.length);
  members.services.forEach(({ visits, latency }, index) => {
    const present = scopes[index + 1].signals.find(({ id }) => id === 'threads').sum.reduce((sum, each) => sum + each);
    expect(present / (visits.completed * latency.mean)).toBeCloseTo(1, 5);
  });
});

test('every policy, discipline and speed meets the same requests with the same work', () => {
  const work = (...changes) =>
    run(tiers(...changes)).services.map(({ visits, cpuSeconds }) => [visits.arrived, cpuSeconds.toFixed(4)]);
  expect(work({ policy: 'prequal' })).toEqual(work());
  expect(work({ policy: 'random', connections: 1 }, { discipline: 'ps' })).toEqual(work());
  expect(work({}, { speed: 2 })[0]).toEqual(work()[0]);
});

test('one fifo service matches the cluster model on a shared trace, and traffic speeds it up', () => {
  const random = new Random('trace');
  let atNs = 0;
  const arrivalsNs = Float64Array.from(
    { length: 5000 },
    (_, row) => (atNs += row && Math.round(4e5 * random.exponential())),
  );
  const rows = { arrivalsNs, cpuNs: arrivalsNs.map(() => Math.round(1e6 * random.exponential())) };
  const facts = { hash: '0'.repeat(64), sha256: '0'.repeat(64), rows: 5000, spanNs: atNs, meanCpuNs: 1e6 };
  const trace = { file: 'trace.csv', time: { column: 'at', unit: 'ns' }, cpu: { column: 'cpu', unit: 'ns' } };
  const figures = (settings) => {
    const { scenario } = checkPoint({ drain: true, ...settings }, () => ({ facts, findings: [] })).valid;
    const { summary, members } = simulate(scenario, 0, { traces: () => rows });
    return [
      summary.tasks,
      summary.latency.max,
      summary.latency.p99,
      members.nodes.map(({ name, ...node }) => name && node),
    ];
  };
  const cluster = figures({
    nodes: [{ count: 3, cores: 2, speed: 1.1 }],
    workload: { trace: { ...trace, speedup: 2 } },
  });
  const service = { name: 's', replicas: 3, cores: 2, speed: 1.1, steps: [{ cpu: 'trace' }] };
  const services = figures({ model: 'services', traffic: 2, clients: [{ call: 's', trace }], services: [service] });
  const withoutIo = cluster[3].map((node) => ({
    ...node,
    ioUtilization: null,
    ioUtilizationRange: null,
    ioQueue: null,
  }));
  expect(services).toEqual([...cluster.slice(0, 3), withoutIo]);
});
