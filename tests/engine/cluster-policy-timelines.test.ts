// Every expected value here is worked out by hand, in milliseconds.
import { describe, expect, test } from 'vitest';
import { timeline } from '../support/timeline';

const pair = [{ name: 'a' }, { name: 'b' }];
const count = (word, letter) => word.split(letter).length - 1;
/** One task each millisecond, none of which ends before the last has arrived. */
const piling = (tasks, rest) =>
  timeline({ duration: `${tasks + 0.5}ms`, workload: { gap: '1ms', cpu: '1s' }, ...rest });

describe('dispatchers', () => {
  test('weighted-round-robin interleaves smoothly', () => {
    const nodes = [{ name: 'a', weight: 5 }, { name: 'b' }, { name: 'c' }];
    expect(piling(14, { nodes, dispatcher: { policy: 'weighted-round-robin' } }).picks).toBe('aabacaaaabacaa');
  });

  test('shortest-delay fills free cores of the larger weight first', () => {
    // a scores 1 until it holds 2, then 1.5, 2, 2.5; b scores 1, 2, 3. Ties go to a.
    const nodes = [{ name: 'a', cores: 2 }, { name: 'b' }];
    expect(piling(7, { nodes, dispatcher: { policy: 'shortest-delay' } }).picks).toBe('aabaaba');
  });

  test.each(['shortest-queue', 'power-of-d'])('%s never lets two nodes drift apart', (policy) => {
    expect(piling(40, { nodes: pair, dispatcher: { policy } }).picks).toMatch(/^(ab|ba){20}$/);
  });

  test('own sends stand in for a heartbeat that has not come', () => {
    const picks = (countOwnSends) =>
      piling(6, {
        nodes: [{ name: 'a', weight: 2 }, { name: 'b' }],
        heartbeat: { interval: '4.5ms' },
        dispatcher: { view: 'heartbeat', policy: { type: 'shortest-delay', countOwnSends } },
      }).picks;
    expect(picks(true)).toBe('aabaab');
    expect(picks(false)).toBe('aaaabb');
  });

  test('a live view counts the tasks that were dispatched at the same boundary', () => {
    const { picks } = timeline({
      duration: '1ms',
      timeSlice: '1ms',
      nodes: pair,
      dispatcher: { policy: 'shortest-queue' },
      workload: { perSlice: 20, cpu: '1ms' },
    });
    expect(picks).toMatch(/^(ab|ba){10}$/);
  });

  test('idle-queue takes the oldest entry, and a node with another free core registers again', () => {
    const nodes = [{ name: 'a', cores: 3 }, { name: 'b' }, { name: 'c', cores: 2 }];
    expect(piling(6, { nodes, dispatcher: { policy: 'idle-queue' } }).picks).toBe('abcaca');
  });

  test("an idle-queue registration crosses the node's link, unless the view is live", () => {
    const settings = (view) => ({
      duration: '9ms',
      nodes: [{ name: 'a', network: { latency: '1s' } }, { name: 'b' }],
      dispatcher: { policy: 'idle-queue', view },
      workload: { gap: '2ms', cpu: '1ms' },
    });
    expect(timeline(settings('live')).picks).toBe('abab');
    expect(timeline(settings('heartbeat')).picks).toBe('bbbb');
  });

  test('least-request spaces turns by (unanswered + 1) / weight', () => {
    // a's turns fall at 0.4, 0.8, 1.6, 2.8, 4.4 and b's at 1, 2, 4.
    const nodes = [{ name: 'a', weight: 2.5 }, { name: 'b' }];
    expect(piling(8, { nodes, dispatcher: { policy: 'least-request' } }).picks).toBe('aabababa');
  });

  test('peak-ewma shuns a slow node until its cost has decayed', () => {
    const { picks } = timeline({
      duration: '2s',
      nodes: [{ name: 'a' }, { name: 'b', speed: 0.2 }],
      dispatcher: { policy: { type: 'peak-ewma', decay: '100ms' } },
      workload: { gap: '10ms', cpu: '1ms' },
    });
    // b's cost of 5 must fall to a's, which is just under 1: after 100 × ln(5 / 0.914) = 170 ms, and 5 for the answer.
    expect(
      new Set(
        picks
          .split('b')
          .slice(2, -1)
          .map((word) => word.length),
      ),
    ).toEqual(new Set([17]));
  });

  test('water-fill pours one interval of arrivals over the reported loads', () => {
    // With 100 arrivals an interval, a node that is over 100 behind gets them all. At 400, a holds about 350.
    const { picks } = piling(600, {
      nodes: pair,
      heartbeat: { interval: '100ms', timeout: '100ms' },
      faults: [{ type: 'crash', node: 'b', at: 0, for: '399ms' }],
      dispatcher: { view: 'heartbeat', policy: { type: 'water-fill', countOwnSends: false } },
    });
    expect(count(picks.slice(400, 590), 'b')).toBe(190);
  });
});

describe('balancers', () => {
  test('a node knows itself live, and adds its own sends to what it heard of a peer', () => {
    // All tasks reach a. It scores (n + 1) / 2 for itself and sends + 1 for b.
    const { ofKind } = piling(6, {
      nodes: [{ name: 'a', weight: 2 }, { name: 'b' }],
      heartbeat: { interval: '1s' },
      dispatcher: { policy: { type: 'shortest-delay', countOwnSends: false }, view: 'heartbeat' },
      balancer: { policy: 'shortest-delay' },
    });
    expect(ofKind('forward').map(({ task }) => task)).toEqual([3, 6]);
  });

  test('cooperative keeps a task on a free core, and otherwise probes until its hops are spent', () => {
    const { ofKind, notes } = piling(3, {
      nodes: pair,
      network: { latency: '10us' },
      heartbeat: { interval: '10s' },
      balancer: { policy: 'cooperative' },
    });
    expect(ofKind('forward').map(({ task }) => task)).toEqual([3, 3, 3, 3, 3, 3]);
    expect(notes).toEqual(['1@a 1001', '2@b 1002', '3@a 2001']);
  });

  test('cooperative lets a task wait where a hop would take longer', () => {
    const forwarded = (latency) =>
      timeline({
        duration: '200ms',
        warmup: '100ms',
        nodes: [{ name: 'a' }, { name: 'b', cores: 8 }],
        network: { latency },
        heartbeat: { interval: '5ms' },
        balancer: { policy: 'cooperative' },
        workload: { gap: '1ms', cpu: '2.01ms' },
      }).transfers?.forwarded[0][1] ?? 0;
    // a is 0.01 ms short for each task, so at most one waits there, for a pace of 2.01 ms.
    expect(forwarded('3ms')).toBe(0);
    expect(forwarded('0.1ms')).toBe(25);
  });
});

describe('stealing', () => {
  const unequal = {
    duration: '5.5ms',
    nodes: [{ name: 'a' }, { name: 'b', speed: 10 }],
    network: { latency: '1ms' },
    workload: { gap: '1ms', cpu: '15ms' },
  };

  test.each(['random', 'informed'])('%s: an idle core gets the oldest waiting task after two trips', (stealing) => {
    // b is idle at 3.5: its request finds task 3 at 4.5, which arrives at 5.5 and waits for task 4.
    const { notes, counters, transfers } = timeline({ ...unequal, balancer: { stealing, view: 'live' } });
    expect(notes).toEqual(['2@b 3.5', '4@b 5.5', '3@b 7', '5@b 9', '1@a 16']);
    expect(counters).toMatchObject({ stolen: 2, forwarded: 0 });
    expect(counters.messages).toBe(counters.stolen + counters.stealRequests);
    expect(transfers.stolen).toEqual([
      [0, 2],
      [0, 0],
    ]);
  });

  test('a node with a free core asks once at each heartbeat', () => {
    const { notes, ofKind } = timeline({
      duration: '2.5ms',
      nodes: [
        { name: 'a', weight: 10 },
        { name: 'b', cores: 3, weight: 1 },
      ],
      heartbeat: { interval: '4ms' },
      dispatcher: { policy: 'weighted-round-robin' },
      balancer: { stealing: 'random' },
      workload: { gap: '1ms', cpu: '6ms' },
    });
    expect(notes).toEqual(['1@a 7', '2@b 10']);
    expect(ofKind('steal request').map(({ from, ms }) => `${from} ${ms}`)).toEqual([
      'b 4',
      'a 7',
      'a 8',
      'b 8',
      'b 10',
    ]);
  });

  test('with time slices, the request and the task each wait for a boundary', () => {
    const { notes } = timeline({
      duration: '1ms',
      timeSlice: '1ms',
      heartbeat: { interval: '1s' },
      nodes: [{ name: 'a' }, { name: 'b', speed: 20 }],
      balancer: { stealing: 'random' },
      workload: { perSlice: 3, cpu: '10ms' },
    });
    expect(notes).toEqual(['2@b 0.5', '3@b 2.5', '1@a 10']);
  });

  test('transfers leave out the warm-up, and large clusters have none', () => {
    const settings = { ...unequal, balancer: { stealing: 'random' } };
    expect(timeline({ ...settings, warmup: '5ms' }).transfers.stolen[0][1]).toBe(1);
    expect(timeline(unequal).transfers).toBeUndefined();
    expect(timeline({ ...unequal, nodes: [{ count: 65 }], balancer: { policy: 'random' } }).transfers).toBeUndefined();
  });
});
