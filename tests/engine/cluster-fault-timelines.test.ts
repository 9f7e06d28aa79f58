// Every expected value here is worked out by hand, in milliseconds.
import { describe, expect, test } from 'vitest';
import { meansOf } from '../support/scenarios';
import { timeline } from '../support/timeline';

const pair = [{ name: 'a' }, { name: 'b' }];
const crash = (node, at, length?) => ({ type: 'crash', node, at, for: length });
const slowdown = (at, length, factor) => ({ type: 'slowdown', node: 'node', at, for: length, factor });

describe('crashes', () => {
  test('a crash loses running, waiting and IO tasks, and whatever arrives while the node is down', () => {
    const { notes, modes, tasks, counters, series } = timeline({
      duration: '13ms',
      nodes: [{}],
      faults: [crash('node', '7ms', '4ms')],
      workload: { gap: '2ms', cpu: '3ms', io: '5ms' },
    });
    expect(notes).toEqual([
      '2@node lost 7',
      '3@node lost 7',
      '1@node lost 7',
      '4@node lost 8',
      '5@node lost 10',
      '6@node 20',
    ]);
    expect(modes).toEqual(['node failure 7', 'node normal 11']);
    expect(tasks).toEqual({ arrived: 6, completed: 1, failed: 5, inSystem: 0 });
    expect(counters).toMatchObject({ crashes: 1, lost: 5 });
    expect(series.episodes).toEqual([{ node: 'node', kind: 'failure', from: 0.007, to: 0.011 }]);
  });

  const steady = { duration: '12.5ms', nodes: pair, workload: { gap: '1ms', cpu: '0.1ms' } };

  test('a live view stops choosing a node at once', () => {
    const { picks, tasks } = timeline({ ...steady, faults: [crash('a', '2.5ms', '5ms')] });
    expect([picks, tasks.failed]).toEqual(['abbbbbbababa', 0]);
  });

  test.each([
    // The last heartbeat is at 1.2, and the first after the crash at 10.8.
    [undefined, 'ababbbbbbbab'],
    ['1.5ms', 'abbbbbbbbbab'],
    ['4ms', 'abababbbbbab'],
  ])('a heartbeat view waits for a timeout of %s', (timeout, picks) => {
    const heartbeat = { interval: '1.2ms', timeout };
    const faults = [crash('a', '1.5ms', '8.5ms')];
    expect(timeline({ ...steady, heartbeat, faults, dispatcher: { view: 'heartbeat' } }).picks).toBe(picks);
  });

  test('a long link, or a timeout of one interval, makes no healthy node look dead', () => {
    const { picks } = timeline({
      ...steady,
      nodes: [{ name: 'a', network: { latency: '5.5ms' } }, { name: 'b' }],
      heartbeat: { interval: '0.5ms', timeout: '0.5ms' },
      dispatcher: { view: 'heartbeat' },
    });
    expect(picks).toBe('abababababab');
  });

  test('`every` counts from one beginning to the next, for each node of a group, and stops at the duration', () => {
    const { modes } = timeline({
      duration: '9ms',
      nodes: [{ name: 'n', count: 2 }, { name: 'other' }],
      faults: [{ type: 'crash', node: 'n', every: '3ms', for: '1ms' }],
      workload: { gap: '4.5ms', cpu: '20ms' },
    });
    expect(modes.filter((mode) => mode.includes('failure'))).toEqual([
      'n-0 failure 3',
      'n-1 failure 3',
      'n-0 failure 6',
      'n-1 failure 6',
    ]);
  });

  test('overlapping crashes make one outage', () => {
    const { modes, counters } = timeline({ ...steady, faults: [crash('a', '1ms', '3ms'), crash('a', '2ms', '5ms')] });
    expect([modes, counters.crashes]).toEqual([['a failure 1', 'a normal 7'], 1]);
  });
});

describe('slowdowns', () => {
  const one = { duration: '19ms', nodes: [{}], workload: { gap: '10ms', cpu: '10ms' } };

  test.each([
    ['for good', [slowdown('14ms', undefined, 2)], 26],
    ['for a while', [slowdown('12ms', '4ms', 4)], 23],
    ['before it starts', [slowdown('0ms', '13ms', 3)], 22],
    // 2 ms of work by 12, 1 more by 14, 1 by 18, 2 by 22, and the last 4 at full speed.
    ['by two at once', [slowdown('12ms', '6ms', 2), slowdown('14ms', '8ms', 2)], 26],
  ])('a running task is slowed %s', (_, faults, endsAt) => {
    expect(timeline({ ...one, faults }).notes).toEqual([`1@node ${endsAt}`]);
  });

  test('a slowdown is marked, and leaves IO alone', () => {
    const { notes, series } = timeline({
      ...one,
      workload: { gap: '10ms', cpu: '1ms', io: '5ms' },
      faults: [slowdown('5ms', '8ms', 2)],
    });
    expect(notes).toEqual(['1@node 17']);
    expect(series.episodes).toEqual([{ node: 'node', kind: 'slowdown', from: 0.005, to: 0.013 }]);
  });
});

describe('timeouts and retries', () => {
  const single = (workload, rest = {}) =>
    timeline({ duration: '11ms', nodes: pair, workload: { gap: '10ms', timeout: '5ms', ...workload }, ...rest });

  test('a lost task is sent again, and its latency counts from the first attempt', () => {
    const { notes, latency, counters } = single({ cpu: '2ms', retries: 1 }, { faults: [crash('a', '10.5ms')] });
    expect(notes).toEqual(['1@a lost 10.5', '1@client retry 15', '1@b 17']);
    expect([latency.max, counters.retries]).toEqual([0.007, 1]);
  });

  test('the first attempt to end counts, and the other is a duplicate', () => {
    const { notes, tasks, counters } = single({ cpu: '7ms', retries: 1 }, { duration: '30ms', drain: false });
    expect(notes.filter((note) => note.startsWith('1@'))).toEqual(['1@client retry 15', '1@a 17', '1@b discarded 22']);
    expect([tasks.completed, counters.duplicates]).toEqual([2, 1]);
  });

  test('a task fails when its last attempt runs out of time', () => {
    const { notes, tasks, counters } = single({ cpu: '50ms', retries: 2 });
    expect(notes).toEqual(['1@client retry 15', '1@client retry 20', '1@client timed out 25']);
    expect([tasks.failed, counters.timedOut]).toEqual([1, 1]);
  });

  test('a task that ends at its very deadline is in time', () => {
    expect(single({ cpu: '2ms', io: '3ms' }).notes).toEqual(['1@a 15']);
  });

  test('a rejected task is tried again at its timeout', () => {
    const { notes } = timeline({
      duration: '2.5ms',
      nodes: [{ queueLimit: 0 }],
      workload: { gap: '1ms', cpu: '3ms', timeout: '5ms', retries: 1 },
    });
    expect(notes).toEqual(['2@node rejected 2', '1@node 4', '2@client retry 7', '2@node 10']);
  });

  test('with time slices, a retry waits for the next boundary', () => {
    const { notes } = single({ cpu: '2ms', retries: 1 }, { timeSlice: '2ms', faults: [crash('a', '10.5ms')] });
    expect(notes).toEqual(['1@a lost 10.5', '1@client retry 15', '1@b 18']);
  });
});

describe('profiles', () => {
  const arrivals = (profile, duration) =>
    timeline({ duration, nodes: [{}], workload: { gap: '2ms', cpu: 0, profile } }).notes.map((note) =>
      Number(note.split(' ')[1]),
    );

  test('steps stretch and squeeze the gaps, and 0 pauses them', () => {
    const profile = [
      { at: '3ms', factor: 2 },
      { at: '5ms', factor: 0 },
      { at: '10ms', factor: 0.5 },
    ];
    expect(arrivals(profile, '17ms')).toEqual([2, 3.5, 4.5, 12, 16]);
  });

  test('on a ramp from 0, the arrivals so far grow with the square of time', () => {
    // The factor is t / 1 ms, so task k comes when t² / 2 = 2k.
    const times = arrivals(
      [
        { at: 0, factor: 0 },
        { at: 0, factor: 10, over: '10ms' },
      ],
      '6.1ms',
    );
    expect(times).toEqual(Array.from({ length: 9 }, (_, index) => expect.closeTo(2 * Math.sqrt(index + 1), 5)));
  });

  test('with time slices, fractions of a task are carried', () => {
    const profile = [{ at: '10ms', factor: 0.25 }];
    const { tasks } = timeline({
      duration: '50ms',
      timeSlice: '1ms',
      nodes: [{}],
      workload: { perSlice: 1, cpu: 0, profile },
    });
    expect(tasks.arrived).toBe(20);
  });

  test('the planned rate is a signal', () => {
    const profile = [{ at: '100ms', factor: 3, over: '100ms' }];
    const { series } = timeline({ duration: '512ms', nodes: [{}], workload: { rate: '100/s', cpu: 0, profile } });
    const rates = meansOf(series, 'arrivalRate');
    expect([50, 150, 300].map((ms) => rates[ms])).toEqual([100, 201, 300].map((rate) => expect.closeTo(rate, 3)));
  });
});
