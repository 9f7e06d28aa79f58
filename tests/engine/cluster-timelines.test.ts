// Every expected value here is worked out by hand, in milliseconds.
import { describe, expect, test } from 'vitest';
import { meansOf, run } from '../support/scenarios';

/** Runs a scenario, and lists its completions as `task@node time`. */
function timeline(settings) {
  const completions = [];
  const observe = (clock) => ({
    message() {},
    activity() {},
    mode() {},
    note: (task, actor, text) =>
      text !== 'arrives' &&
      completions.push(`${task}@${actor} ${text === 'completed' ? '' : `${text} `}${clock.nowNs / 1e6}`),
  });
  return { ...run({ drain: true, ...settings }, 0, { observe }), completions };
}

const pair = [{ name: 'a' }, { name: 'b' }];

describe('continuous time', () => {
  test('a task pays for the link, overhead, CPU and IO in turn', () => {
    const { completions, nodes } = timeline({
      duration: '20ms',
      nodes: [{ speed: 2, ioSpeed: 4, overhead: '1ms' }],
      dispatcher: { network: { latency: '2ms', bandwidth: '8Mbit/s', packetOverhead: '100B' } },
      workload: { gap: '10ms', cpu: '7ms', io: '2ms', payload: '900B' },
    });
    expect(completions).toEqual(['1@node 17.5']);
    expect(nodes[0].cpuUtilization).toBeCloseTo(4 / 20, 12);
    expect(nodes[0].ioUtilization).toBeCloseTo(0.5 / 20, 12);
  });

  test('tasks wait in order, and the queue counts only those that wait', () => {
    const result = timeline({ duration: '4ms', nodes: [{}], workload: { gap: '1ms', cpu: '2ms' } });
    expect(result.completions).toEqual(['1@node 3', '2@node 5', '3@node 7']);
    // One waits from 2 until the duration ends at 4.
    expect(result.nodes[0].cpuQueue).toEqual({ mean: expect.closeTo(0.5, 12), min: 0, max: 1, final: 0 });
    expect(result.latency).toMatchObject({ mean: 0.003, min: 0.002, max: 0.004 });
    expect(result.slowestTask).toBe(3);
    expect(result.series.endSeconds).toBe(0.007);
  });

  test('without a drain, unfinished tasks stay in the system', () => {
    const { tasks, nodes } = run({ duration: '4ms', nodes: [{}], workload: { gap: '1ms', cpu: '2ms' } });
    expect(tasks).toEqual({ arrived: 3, completed: 1, failed: 0, inSystem: 2 });
    expect(nodes[0].cpuQueue.final).toBe(1);
  });

  test('warm-up leaves out earlier tasks and earlier time, but not the counts', () => {
    const result = timeline({ duration: '4ms', warmup: '2ms', nodes: [{}], workload: { gap: '1ms', cpu: '2ms' } });
    expect(result.latency).toMatchObject({ mean: 0.0035, min: 0.003 });
    expect(result.nodes[0]).toMatchObject({ completed: 3, cpuUtilization: 1, cpuUtilizationRange: [1, 1] });
    expect([result.tasks.arrived, result.measuredTasks.arrived]).toEqual([3, 2]);
    expect(result.throughput).toBe(500);
  });

  test('IO has cores and a queue of its own', () => {
    const { completions } = timeline({
      duration: '4ms',
      nodes: [{ cores: 4 }],
      workload: { gap: '1ms', cpu: '1ms', io: '3ms' },
    });
    expect(completions).toEqual(['1@node 5', '2@node 8', '3@node 11']);
  });

  test.each([
    [0, ['2@node rejected 2', '3@node rejected 3', '1@node 11']],
    [1, ['3@node rejected 3', '1@node 11', '2@node 21']],
  ])('a queue limit of %i rejects', (queueLimit, expected) => {
    const { completions, tasks } = timeline({
      duration: '4ms',
      nodes: [{ queueLimit }],
      workload: { gap: '1ms', cpu: '10ms' },
    });
    expect(completions).toEqual(expected);
    expect(tasks.failed).toBe(2 - queueLimit);
  });

  test('packets leave a link one at a time', () => {
    const { completions } = timeline({
      duration: '3ms',
      nodes: pair,
      dispatcher: { network: { latency: '10ms', bandwidth: '1MB/s' } },
      workload: { gap: '1ms', cpu: 0, payload: '4kB' },
    });
    expect(completions).toEqual(['1@a 15', '2@b 19']);
  });

  test("a forwarded task waits behind heartbeats on its sender's link, and stays where it lands", () => {
    // Both round-robins start at a, so only b forwards. Its heartbeat holds the link from 20 to 23.
    const { completions, counters } = timeline({
      duration: '21ms',
      nodes: [{ name: 'a' }, { name: 'b', network: { latency: '2ms' } }],
      network: { bandwidth: '1MB/s', latency: '50ms' },
      heartbeat: { interval: '20ms', size: '3kB' },
      balancer: { policy: 'round-robin' },
      workload: { gap: '10.25ms', cpu: '1ms', payload: '1kB' },
    });
    expect(completions).toEqual(['1@a 11.25', '2@a 27']);
    expect(counters).toMatchObject({ forwarded: 1, heartbeats: 2, messages: 3 });
  });

  test('availability is the idle capacity over the last interval', () => {
    const { series } = run({
      duration: '512ms',
      nodes: [{ cores: 2, speed: 3 }],
      heartbeat: { interval: '100ms' },
      workload: { gap: '250ms', cpu: '75ms' },
    });
    const availability = meansOf(series, 'availability');
    expect([250, 350, 450].map((ms) => availability[ms])).toEqual(
      [6, 5.25, 6].map((value) => expect.closeTo(value, 5)),
    );
  });

  test('a bucket without completions has no latency', () => {
    const { series } = run({ duration: '512ms', nodes: [{}], workload: { gap: '300ms', cpu: '2ms' } });
    expect(meansOf(series, 'latency').flatMap((mean, ms) => (mean === null ? [] : [[ms, mean]]))).toEqual([
      [302, expect.closeTo(0.002, 8)],
    ]);
  });

  test('a task is kept at its eighth hop within one instant', () => {
    const { counters, tasks } = run({
      duration: '2s',
      nodes: [{ count: 1000 }],
      balancer: { policy: 'random', maxHops: 1000 },
      workload: { gap: '1s', cpu: '1ms' },
    });
    expect([tasks.completed, counters.forwarded]).toEqual([1, 8]);
  });
});

describe('time slices', () => {
  test('an arrival takes effect at the next boundary, and cores work in exact time', () => {
    const { completions, latency } = timeline({
      duration: '6ms',
      timeSlice: '1ms',
      nodes: [{}],
      workload: { gap: '2.5ms', cpu: '0.25ms' },
    });
    expect(completions).toEqual(['1@node 3.25', '2@node 5.25']);
    expect([latency.min, latency.max]).toEqual([0.00025, 0.00075]);
  });

  test('what is sent at a boundary takes effect at a later one', () => {
    const base = { duration: '1ms', timeSlice: '1ms', nodes: pair, workload: { perSlice: 2, cpu: '0.5ms' } };
    expect(timeline({ ...base, balancer: { policy: 'round-robin' } }).completions).toEqual(['1@a 0.5', '2@a 1.5']);
    expect(timeline({ ...base, dispatcher: { network: { latency: '1.5ms' } } }).completions).toEqual([
      '1@a 2.5',
      '2@b 2.5',
    ]);
  });

  test.each(['1ms', '100us', '7ms'])('sliceRate gives the same load with slices of %s', (timeSlice) => {
    const { tasks } = run({ duration: '700ms', timeSlice, nodes: [{}], workload: { sliceRate: '100/s', cpu: 0 } });
    expect(tasks.arrived).toBe(70);
  });

  test('perSlice is rounded down, and zero-length tasks in a row are fine', () => {
    const { tasks, latency } = run({
      duration: '10ms',
      timeSlice: '1ms',
      nodes: [{}],
      workload: { perSlice: 2.9, cpu: 0 },
    });
    expect(tasks).toEqual({ arrived: 20, completed: 20, failed: 0, inSystem: 0 });
    expect([latency.p99, latency.max]).toEqual([0, 0]);
  });

  const unequal = {
    duration: '4ms',
    timeSlice: '1ms',
    nodes: [{ name: 'a' }, { name: 'b', cores: 100 }],
    balancer: { policy: 'accept-ratio' },
    workload: { perSlice: 8, cpu: '100ms' },
  };

  test('accept-ratio lowers the share of the node above the mean, a step at each boundary', () => {
    // Of its four tasks a slice, a keeps 4, 3, 2 and 1.
    const { nodes, counters, series } = timeline(unequal);
    expect(nodes.map(({ completed }) => completed)).toEqual([10, 22]);
    expect(counters.forwarded).toBe(6);
    const shares = meansOf(series, 'acceptShare', 'b');
    expect([Math.min(...shares), Math.max(...shares)]).toEqual([expect.closeTo(1, 6), expect.closeTo(1, 6)]);
  });

  test('an optimizer waits until it has heard from its peers', () => {
    // The heartbeat sent at 1 is read at once if it takes under a slice, and at 3 if it takes 1.5.
    expect(run({ ...unequal, network: { latency: '0.9ms' } }).counters.forwarded).toBe(6);
    expect(run({ ...unequal, network: { latency: '1.5ms' } }).counters.forwarded).toBe(1);
  });
});
