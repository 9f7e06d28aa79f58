import { describe, expect, test } from 'vitest';
import { revisionsSince, whyOutdated } from '../../src/engine/versions';
import { Run } from '../../src/engine/run';
import { checkStored, scenarioOf } from '../../src/scenario/point';
import { namesFor, plainPolicy, prepare } from '../support/policies';
import { exponential, meansOf, run } from '../support/scenarios';
import { timeline } from '../support/timeline';

const messagesOf = (settings) => checkStored(settings).findings.map(({ message }) => message);

describe.each(['dispatcher', 'balancer'])('%s', (role) => {
  test.each(namesFor(role))('%s gives a healed node work again', async (type) => {
    for (const view of ['live', 'heartbeat']) {
      for (const silent of [false, true]) {
        const settings = {
          duration: '1500ms',
          warmup: '500ms',
          nodes: [{ name: 'n', count: 6 }],
          heartbeat: { interval: '10ms' },
          dispatcher: { policy: 'random', view },
          [role]: { policy: { ...plainPolicy(type), ...(type === 'peak-ewma' && { decay: '50ms' }) }, view },
          workload: { load: 0.3, cpu: exponential('1ms'), timeout: '50ms' },
          // It comes back just after a round of heartbeats, so it is up for long before anyone hears so.
          faults: [{ type: 'crash', node: 'n-0', at: '100ms', for: '101ms', silent }],
        };
        await prepare(settings);
        expect(run(settings).nodes[0].cpuUtilization, `${view}, silent ${silent}`).toBeGreaterThan(0.15);
      }
    }
  });
});

describe('a policy that listens for answers', () => {
  const sick = (policy) => ({
    duration: '20s',
    nodes: [
      { name: 'big', count: 2, cores: 4 },
      { name: 'small', count: 2, cores: 2 },
    ],
    dispatcher: { policy },
    workload: { load: 0.5, cpu: exponential('5ms'), timeout: '100ms' },
    faults: [{ type: 'slowdown', node: 'small-0', at: 0, factor: 100 }],
  });
  const failedShare = ({ tasks }) => tasks.failed / tasks.arrived;

  test("least-request cannot see a sick node's backlog beyond one timeout", () => {
    expect(failedShare(run(sick('least-request')))).toBeCloseTo(0.062, 1.7);
  });

  /** Picks node 0 until it has heard `onEnded` as often as `calls` lists, and fails the run if it hears anything else. */
  const listener = (calls) => ({
    type: 'script',
    code: `const calls = ${JSON.stringify(calls)};
      function onEnded(node, seconds, isAnswered) {
        const heard = [Math.round(now() * 1000), Math.round(seconds * 1000), isAnswered].join();
        if (heard !== calls.shift()) throw new Error('heard ' + heard);
      }
      function pick() { return calls.length > 0 ? 0 : 1; }`,
  });

  test.each([
    ['an answer at the very timeout', { cpu: '4ms' }, [], ['14,4,true'], 'ab'],
    ['a timeout, and not the late answer', { cpu: '6ms' }, [], ['14,4,false'], 'ab'],
    ['a timeout before the retry is placed', { cpu: '6ms', retries: 1 }, [], ['14,4,false', '18,4,false'], 'aabb'],
    ['a crash at once', { cpu: '3ms' }, [{ type: 'crash', node: 'a', at: '11ms', for: '1ms' }], ['11,1,false'], 'ab'],
    [
      'a silent crash at the timeout',
      { cpu: '3ms' },
      [{ type: 'crash', node: 'a', at: '11ms', for: '1ms', silent: true }],
      ['14,4,false'],
      'ab',
    ],
  ])('hears of %s', async (_, workload, faults, calls, picks) => {
    const policy = listener(calls);
    const settings = {
      duration: '21ms',
      nodes: [
        { name: 'a', cores: 9 },
        { name: 'b', cores: 9 },
      ],
      // What the second task's own attempts come to is no part of the test.
      dispatcher: {
        policy: { ...policy, code: policy.code.replace('const heard', 'if (node > 0) return; const heard') },
      },
      workload: { gap: '10ms', timeout: '4ms', ...workload },
      faults,
    };
    await prepare(settings);
    expect(timeline(settings).picks).toBe(picks);
  });

  test('peak-ewma takes a timeout as a slow answer, so a silent crash repels it and a loud one does not', () => {
    const crashed = (silent) => ({
      duration: '5s',
      nodes: [{ name: 'n', count: 4 }],
      dispatcher: { policy: 'peak-ewma', view: 'heartbeat' },
      workload: { load: 0.3, cpu: exponential('1ms'), timeout: '100ms' },
      faults: [{ type: 'crash', node: 'n-0', at: '1s', silent }],
    });
    expect(failedShare(run(crashed(true)))).toBeLessThan(0.01);
    expect(failedShare(run(crashed(false)))).toBeGreaterThan(0.25);
  });
});

describe('a silent crash', () => {
  const settings = (workload, faults) => ({
    duration: '11ms',
    nodes: [{ name: 'a' }, { name: 'b' }],
    workload: { gap: '10ms', cpu: '3ms', timeout: '4ms', ...workload },
    faults,
  });
  const crash = { type: 'crash', node: 'a', at: '10500us' };

  test('fails a task at its timeout, where a loud one does at once', () => {
    expect(timeline(settings({}, [crash])).series.endSeconds).toBe(0.011);
    const { notes, tasks, counters } = timeline(settings({}, [{ ...crash, silent: true }]));
    expect(notes).toEqual(['1@a lost 10.5', '1@client timed out 14']);
    expect([tasks.failed, counters.lost, counters.timedOut]).toEqual([1, 1, 1]);
  });

  test('of the last attempt is still awaited when an earlier attempt is lost aloud', () => {
    const faults = [
      { type: 'crash', node: 'b', at: '15ms', silent: true },
      { type: 'crash', node: 'a', at: '16ms' },
    ];
    const { notes } = timeline({ ...settings({ cpu: '9ms', retries: 1 }, faults), duration: '17ms' });
    expect(notes).toEqual(['1@client retry 14', '1@b lost 15', '1@a lost 16', '1@client timed out 18']);
  });

  test('needs a timeout', () => {
    expect(messagesOf(settings({ timeout: undefined }, [{ ...crash, silent: true }]))[0]).toMatch(/add `timeout/);
  });
});

test('failures and retries over time add up to their counts', () => {
  const { series, tasks, counters } = run({
    duration: '512ms',
    nodes: [{ name: 'a' }],
    workload: { gap: '1ms', cpu: '500us', timeout: '10ms', retries: 2 },
    faults: [{ type: 'crash', node: 'a', at: '100ms', for: '100ms' }],
  });
  const total = (id) => meansOf(series, id).reduce((sum, rate) => sum + rate * series.bucketSeconds, 0);
  expect(tasks.failed).toBeGreaterThan(70);
  expect([total('failures'), total('retries')]).toEqual([
    expect.closeTo(tasks.failed),
    expect.closeTo(counters.retries),
  ]);
  // In the outage each task is sent three times, and then fails.
  expect([meansOf(series, 'failures')[150], meansOf(series, 'retries')[150]]).toEqual([1000, 2000]);
});

test('a long drain does not claim to be nearly done', () => {
  const shares = [];
  const settings = {
    duration: '100ms',
    drain: true,
    nodes: [{ name: 'a' }],
    heartbeat: { interval: '1ms' },
    workload: { gap: '1ms', cpu: '1ms' },
    faults: [{ type: 'slowdown', node: 'a', at: '50ms', factor: 1000 }],
  };
  const running = new Run(scenarioOf(settings), 0, {
    onProgress: (share) => shares.push([running.nowNs / 1e9, share]),
  });
  const { series } = running.result();
  const late = shares.filter(([seconds]) => seconds > 5);
  expect(late.length).toBeGreaterThan(100);
  for (const [seconds, share] of late) expect(share).toBeCloseTo(seconds / series.endSeconds, 1);
});

test('a storm of forwards is warned of', () => {
  const settings = (balancer, latency) => ({
    duration: '1s',
    nodes: [{ count: 2 }],
    heartbeat: { interval: '1ms' },
    network: { latency },
    workload: { load: 0.7, cpu: '1ms' },
    balancer: { policy: 'accept-ratio', ...balancer },
  });
  expect(messagesOf(settings({}, '1ns'))).toEqual([expect.stringContaining('forwarded 1,000,000 times')]);
  expect([...messagesOf(settings({ maxHops: 8 }, '1ns')), ...messagesOf(settings({}, '5us'))]).toEqual([]);
});

test.each([
  ['function pick() { return null; }', 'returned null'],
  ['function pick() { throw null; }', 'it threw null'],
])('%s is not told that it lacks memory', async (code, words) => {
  const settings = {
    duration: '1s',
    nodes: [{}],
    workload: { load: 0.5, cpu: '1ms' },
    dispatcher: { policy: { type: 'script', code } },
  };
  await prepare(settings);
  expect(() => run(settings)).toThrow(words);
});

test('a correction outdates only the runs that it touches', () => {
  const scenario = (policy, workload = {}) =>
    scenarioOf({
      duration: '1s',
      nodes: [{}],
      dispatcher: { policy },
      workload: { load: 0.5, cpu: '1ms', ...workload },
    });
  expect(revisionsSince(scenario('least-request'), 1).filter(({ isOfRecords }) => !isOfRecords)).toEqual([]);
  expect(whyOutdated(scenario('random', { timeout: '1s' }), 1)).toBeUndefined();
  expect(whyOutdated(scenario('least-request', { timeout: '1s' }), 1)).toMatch(/stops waiting .* at its timeout/);
  expect(whyOutdated(scenario('least-request', { timeout: '1s' }), 3)).toBeUndefined();
  expect(whyOutdated(scenario('random'), 99)).toMatch(/newer Rackbench/);
});
