import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exponential, run } from '../support/scenarios';

const micros = (min, max) => fc.integer({ min, max }).map((us) => `${us}us`);
const time = fc.oneof(micros(0, 3000), micros(1, 3000).map(exponential), fc.constant(0));
const optional = (shape) => fc.record(shape, { requiredKeys: [] });
const link = optional({ latency: micros(0, 2500), bandwidth: fc.constantFrom('100Mbit/s', '1Gbit/s') });

const scenarios = fc.record(
  {
    seed: fc.nat(),
    duration: micros(20_000, 80_000),
    warmup: micros(0, 10_000),
    drain: fc.boolean(),
    timeSlice: micros(200, 2000),
    heartbeat: fc.record({ interval: micros(500, 4000) }),
    network: link,
    nodes: fc
      .array(
        optional({
          count: fc.integer({ min: 1, max: 3 }),
          cores: fc.integer({ min: 1, max: 4 }),
          speed: fc.constantFrom(0.5, 1, 3),
          overhead: micros(0, 100),
          queueLimit: fc.nat(5),
        }),
        { minLength: 1, maxLength: 3 },
      )
      .map((nodes) => nodes.map((node, index) => ({ name: `n${index}`, ...node }))),
    workload: fc.record({
      gap: micros(100, 2000).map(exponential),
      cpu: time,
      io: time,
      payload: fc.constantFrom(0, '2kB'),
    }),
    dispatcher: optional({
      policy: fc.constantFrom('round-robin', 'random'),
      count: fc.integer({ min: 1, max: 3 }),
      network: link,
    }),
    balancer: optional({
      policy: fc.constantFrom('none', 'round-robin', 'random', 'accept-ratio'),
      view: fc.constantFrom('live', 'heartbeat'),
      maxHops: fc.nat(20),
    }),
  },
  { requiredKeys: ['seed', 'duration', 'drain', 'heartbeat', 'nodes', 'workload', 'dispatcher', 'balancer'] },
);

const check = (predicate) => fc.assert(fc.property(scenarios, predicate), { seed: 1, numRuns: 200 });
const sum = (values) => values.reduce((total, value) => total + value, 0);

test('every task is accounted for, and a drain leaves none', () => {
  check((scenario) => {
    // Counted from what a replay shows of each task, not from the recorder's totals.
    const lastNotes = new Map();
    const observe = () => ({
      message() {},
      activity() {},
      mode() {},
      note: (task, _, text) => lastNotes.set(task, text),
    });
    const { tasks, nodes, series, histogram, measuredTasks } = run(scenario, 0, { observe });
    const count = (wanted) => [...lastNotes.values()].filter((text) => text === wanted).length;
    expect([count('completed'), count('rejected')]).toEqual([tasks.completed, tasks.failed]);
    // With time slices, a task is first heard of at the boundary after its arrival.
    if (!scenario.timeSlice) expect(count('arrives')).toBe(tasks.inSystem);
    expect(sum(nodes.map(({ completed }) => completed))).toBe(tasks.completed);
    expect(sum(series.signals.find(({ id }) => id === 'latency').count.slice(0, series.buckets))).toBe(tasks.completed);
    expect(sum(series.latencyHistograms.map(({ counts }) => sum(counts)))).toBe(tasks.completed);
    expect(sum(histogram.counts)).toBe(measuredTasks.completed);
    if (scenario.drain) expect(tasks.inSystem).toBe(0);
  });
});

test('no core is double-booked, and statistics are in order', () => {
  const moved = new Set();
  check((scenario) => {
    for (const node of run(scenario).nodes) {
      const { min, p50, p95, p99, max } = node.latency;
      const chains = [
        [0, node.cpuUtilizationRange[0], node.cpuUtilization, node.cpuUtilizationRange[1], 1],
        [0, node.ioUtilizationRange[0], node.ioUtilization, node.ioUtilizationRange[1], 1],
        [0, node.cpuQueue.min, node.cpuQueue.mean, node.cpuQueue.max],
        min === null ? [] : [0, min, p50, p95, p99, max],
      ];
      for (const [index, chain] of chains.entries()) {
        expect(chain).toEqual(chain.toSorted((a, b) => a - b));
        if (chain[2] > 0) moved.add(index);
      }
    }
  });
  // Meters that always read zero would be in order too.
  expect(moved.size).toBe(4);
});

test("the recorded levels add up to the tasks' latencies (Little's law)", () => {
  let busy = 0;
  check(({ nodes, workload, duration, seed }) => {
    const { series, latency, tasks } = run({ nodes, workload, duration, seed, drain: true });
    const area = (id) => sum(series.signals.find((signal) => signal.id === id).sum.slice(0, series.buckets));
    const cores = sum(nodes.map(({ count = 1, cores = 1 }) => count * cores));
    const ioCores = sum(nodes.map(({ count = 1 }) => count));
    const held = area('cpuQueue') + area('ioQueue') + area('cpuUtilization') * cores + area('ioUtilization') * ioCores;
    expect(tasks.completed).toBeGreaterThan(0);
    expect(held).toBeCloseTo(latency.mean * tasks.completed, 4);
    if (held > 0.001) busy++;
  });
  expect(busy).toBeGreaterThan(100);
});

test('every policy meets the same tasks', () => {
  check((scenario) => {
    const { arrived } = run(scenario).tasks;
    expect(arrived).toBeGreaterThan(0);
    expect(run({ ...scenario, dispatcher: {}, balancer: {} }).tasks.arrived).toBe(arrived);
  });
});

test('a drain ends even when idle nodes would pass the last task around', () => {
  for (let seed = 0; seed < 50; seed++) {
    const { tasks } = run({
      seed,
      duration: '200ms',
      timeSlice: '1ms',
      drain: true,
      nodes: [{ count: 3 }],
      balancer: { policy: 'accept-ratio' },
      workload: { load: 0.7, cpu: exponential('3ms') },
    });
    expect(tasks.inSystem).toBe(0);
  }
});
