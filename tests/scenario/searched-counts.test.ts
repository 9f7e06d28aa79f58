import { expect, test } from 'vitest';
import { readScenario } from '../../src/scenario/read';
import { startsAtMinimum } from '../../src/scenario/searched-counts';

const cluster = { duration: '1s', nodes: [{ name: 'a' }], workload: { rate: '10/s', cpu: '1ms' } };
const services = {
  model: 'services',
  duration: '1s',
  clients: [{ name: 'users', rate: '10/s', call: 'web', policy: 'prequal', hedge: { after: '5ms' } }],
  services: [{ name: 'web', steps: [{ cpu: '1ms' }] }],
};

function planOf(settings, parameter, from, to) {
  const search = { parameter, from, to, find: 'smallest', objective: { p99: '1s' } };
  const { plan, diagnostics } = readScenario(JSON.stringify({ ...settings, search }));
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return plan;
}

test.each([
  ['nodes.a.count', 1, 300, 2, cluster],
  ['nodes.*.queueLimit', 0, 5, 1, cluster],
  ['services.web.replicas', 1, 4, 2, services],
  ['clients.users.hedge.copies', 1, 4, 2, services],
  ['clients.users.policy.pool', 2, 6, 3, services],
  ['nodes.b.cores', 1, 4, 2, { ...cluster, sweep: { nodes: [[{ name: 'b' }], [{ name: 'b', count: 2 }]] } }],
  ['nodes.a.speed', 1, 4, 1.1, cluster],
  ['nodes.a.queueLimit', 1000, 50_000, 2000, cluster],
])('without a step, a search of %s from %d to %d goes on to %d', (parameter, from, to, second, settings) => {
  expect(planOf(settings, parameter, from, to).search.values.slice(0, 2)).toEqual([from, second]);
});

test.each([
  ['nodes.a.count', 1, true, cluster],
  ['nodes.a.count', 2, false, cluster],
  ['nodes.a.queueLimit', 1, false, cluster],
  ['nodes.a.speed', 1, false, cluster],
  ['clients.users.policy.pool', 2, true, services],
])('whether nothing of %s lies below %d is %s', (parameter, from, expected, settings) => {
  const { search, points } = planOf(settings, parameter, from, 5);
  expect(startsAtMinimum(search, points[0].settings)).toBe(expected);
});
