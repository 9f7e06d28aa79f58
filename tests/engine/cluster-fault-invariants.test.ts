// Every policy in each of its roles, on seeded random scenarios with stealing, faults, retries and changing load.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { POLICIES } from '../../src/engine/models/cluster/policies/table';
import { namesFor, plainPolicy, prepare } from '../support/policies';
import { exponential, run } from '../support/scenarios';

const micros = (min, max) => fc.integer({ min, max }).map((us) => `${us}us`);
const time = fc.oneof(micros(0, 3000), micros(1, 3000).map(exponential), fc.constant(0));
const optional = (shape, requiredKeys = []) => fc.record(shape, { requiredKeys });
const link = optional({ latency: micros(0, 2500), bandwidth: fc.constantFrom('10Mbit/s', '1Gbit/s') });
const view = fc.constantFrom('live', 'heartbeat');
const flags = {
  countOwnSends: fc.boolean(),
  replacement: fc.boolean(),
  weighted: fc.boolean(),
  d: fc.integer({ min: 1, max: 4 }),
};
const policyOf = (type) =>
  fc.record({
    ...Object.fromEntries(Object.entries(plainPolicy(type)).map(([key, value]) => [key, fc.constant(value)])),
    ...Object.fromEntries(Object.entries(flags).filter(([key]) => key in POLICIES[type].options)),
  });

const fault = fc
  .tuple(
    fc.oneof(
      fc.record({ type: fc.constant('crash'), silent: fc.boolean() }),
      fc.record({ type: fc.constant('slowdown'), factor: fc.constantFrom(0.5, 1.5, 8) }),
    ),
    fc.oneof(
      optional({ at: micros(0, 30_000), for: micros(0, 20_000) }, ['at']),
      fc.record({ every: micros(3000, 20_000).map(exponential), for: micros(0, 6000) }),
    ),
    fc.constantFrom('a', 'b', 'b-1'),
  )
  .map(([kind, when, node]) => ({ ...kind, ...when, node }));

const group = (name, least) =>
  optional(
    {
      name: fc.constant(name),
      count: fc.integer({ min: least, max: 3 }),
      cores: fc.integer({ min: 1, max: 4 }),
      speed: fc.constantFrom(0.5, 1, 3),
      queueLimit: fc.nat(5),
      network: link,
    },
    ['name', 'count', 'cores'],
  );

function scenarios(role, type) {
  const policy = (of) => (of === role ? policyOf(type) : fc.constantFrom(...namesFor(of)).chain(policyOf));
  const retrying = fc.oneof(fc.constant({}), fc.record({ timeout: micros(100, 10_000), retries: fc.nat(3) }));
  const profile = fc.array(
    fc.record({ at: micros(0, 30_000), factor: fc.constantFrom(0, 0.5, 3), over: micros(0, 9000) }),
    { maxLength: 1 },
  );
  const tasks = fc.record({
    gap: micros(100, 1000).map(exponential),
    cpu: time,
    io: time,
    payload: fc.constantFrom(0, '2kB'),
    profile,
  });
  return optional(
    {
      seed: fc.nat(),
      duration: micros(20_000, 60_000),
      drain: fc.boolean(),
      timeSlice: fc.option(micros(200, 2000), { nil: undefined, freq: 2 }),
      heartbeat: fc.record({ interval: micros(500, 4000) }),
      nodes: fc.tuple(group('a', 1), group('b', 2)),
      faults: fc.array(fault, { maxLength: 4 }),
      workload: fc.tuple(tasks, retrying).map(([plain, retries]) => ({ ...plain, ...retries })),
      dispatcher: fc.record({
        policy: policy('dispatcher'),
        view,
        count: fc.integer({ min: 1, max: 3 }),
        network: link,
      }),
      balancer: optional(
        {
          policy: policy('balancer'),
          view,
          stealing: fc.constantFrom('none', 'random', 'informed'),
          maxHops: fc.nat(10),
        },
        ['policy', 'view', 'stealing'],
      ),
    },
    ['seed', 'duration', 'drain', 'timeSlice', 'heartbeat', 'nodes', 'faults', 'workload', 'dispatcher', 'balancer'],
  ).map((scenario) => ({
    ...scenario,
    faults: scenario.faults.map((each) =>
      each.silent && !scenario.workload.timeout ? { ...each, silent: false } : each,
    ),
  }));
}

/** Keeps its own books from the replay alone, and lists what must never happen. */
function audit({ nodes, dispatcher }) {
  const books = { faults: [], settled: new Set(), completed: 0, attempts: 0, ended: 0 };
  const down = new Set();
  const settle = (task) =>
    books.settled.has(task) ? books.faults.push(`${task} ended twice`) : books.settled.add(task);
  const size = nodes[0].count + nodes[1].count;
  const observer = {
    message(task, kind, from, to) {
      if (down.has(from)) books.faults.push(`${from} sent while down`);
      if (from === to) books.faults.push(`${from} sent to itself`);
      const hasChoice = kind === 'dispatch' && dispatcher.view === 'live' && down.size < size;
      if (hasChoice && down.has(to)) books.faults.push(`${task} was dispatched to ${to} while it was down`);
    },
    activity(_, node, activity) {
      if (activity !== null && down.has(node)) books.faults.push(`${node} worked while down`);
    },
    note(task, actor, text) {
      if (text === 'arrives') books.attempts++;
      if (['completed', 'discarded', 'rejected', 'lost'].includes(text)) books.ended++;
      if (text === 'completed') books.completed++;
      if (text === 'completed' || text === 'timed out') settle(task);
      if (text === 'retry' && books.settled.has(task)) books.faults.push(`${task} was resent after its end`);
    },
    mode: (node, mode) => (mode === 'failure' ? down.add(node) : down.delete(node)),
  };
  return { books, observe: () => observer };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each(['dispatcher', 'balancer'])('%s', (role) => {
  test.each(namesFor(role))('%s loses no task, counts none twice and double-books no core', async (type) => {
    let [completed, busy] = [0, 0];
    const property = fc.asyncProperty(scenarios(role, type), async (scenario) => {
      await prepare(scenario);
      const { books, observe } = audit(scenario);
      // The run itself fails if the tasks found in queues, on cores and on links differ from the recorder's count.
      const { tasks, nodes, counters, fingerprint, series } = run(scenario, 0, { observe });
      expect(books.faults).toEqual([]);
      // A task is open while an attempt is under way or its client waits, and only the first shows without a timeout.
      if (!scenario.workload.timeout && !scenario.timeSlice) expect(books.attempts - books.ended).toBe(tasks.inSystem);
      if (!scenario.timeSlice) expect(books.attempts - counters.retries).toBe(tasks.arrived);
      expect([books.completed, sum(nodes.map(({ completed }) => completed))]).toEqual([
        tasks.completed,
        tasks.completed,
      ]);
      expect(books.ended).toBeLessThanOrEqual(books.attempts);
      expect(books.attempts).toBeLessThanOrEqual(tasks.arrived + counters.retries);
      if (!scenario.workload.timeout) expect(tasks.failed).toBe(counters.lost + counters.rejected);
      if (scenario.drain) expect(tasks.inSystem).toBe(0);
      for (const { id, min, max, sum } of series.signals) {
        expect(sum.every(Number.isFinite), id).toBe(true);
        if (id.endsWith('Utilization'))
          expect(min.every((share) => share >= 0) && max.every((share) => share <= 1), id).toBe(true);
      }
      completed += books.completed;
      busy += sum(series.signals.find(({ id }) => id === 'cpuUtilization').max);
      await prepare(scenario);
      expect(run(scenario).fingerprint).toBe(fingerprint);
    });
    await fc.assert(property, {
      seed: [...`${role}${type}`].reduce((seed, letter) => seed + letter.charCodeAt(0), 0),
      numRuns: 30,
    });
    // Books that stay empty would agree with meters that stay at zero.
    expect(Math.min(completed, busy)).toBeGreaterThan(0);
  });
});

test('no policy changes the faults that a run meets', async () => {
  const episodes = async (type) => {
    const settings = {
      duration: '100ms',
      nodes: [{ count: 4 }],
      heartbeat: { interval: '1ms' },
      balancer: { policy: plainPolicy(type) },
      faults: [{ type: 'crash', node: 'node', every: exponential('30ms'), for: exponential('3ms') }],
      workload: { load: 0.5, cpu: exponential('1ms') },
    };
    await prepare(settings);
    return run(settings).series.episodes;
  };
  const plain = await episodes('none');
  expect(plain.length).toBeGreaterThan(5);
  for (const type of namesFor('balancer')) expect(await episodes(type)).toEqual(plain);
});

test.each(namesFor('balancer'))(
  '%s never starts a task on a core that a crash or slowdown has left busy',
  async (type) => {
    // Every task takes 1 ms, so two that start under 1 ms apart on one core overlap, unless a crash came between.
    const lastStartNs = new Map();
    let closestNs = Infinity;
    const observe = (clock) => ({
      message() {},
      note() {},
      mode: (node) => lastStartNs.delete(node),
      activity(_, node, activity) {
        if (activity !== 'running') return;
        closestNs = Math.min(closestNs, clock.nowNs - (lastStartNs.get(node) ?? -Infinity));
        lastStartNs.set(node, clock.nowNs);
      },
    });
    const every = exponential('10ms');
    const settings = {
      duration: '300ms',
      nodes: [{ count: 4 }],
      heartbeat: { interval: '1ms' },
      balancer: { policy: plainPolicy(type), stealing: 'random' },
      faults: [
        { type: 'crash', node: 'node', every, for: '200us' },
        { type: 'slowdown', node: 'node', every, for: '700us', factor: 3 },
      ],
      workload: { load: 0.9, cpu: '1ms', timeout: '8ms', retries: 1 },
    };
    await prepare(settings);
    run(settings, 0, { observe });
    expect(closestNs).toBe(1e6);
  },
);
