import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventQueue } from '../../src/engine/kernel/event-queue';
import { branch, PathDraws } from '../../src/engine/kernel/path-draws';
import { Random, streamsOf } from '../../src/engine/kernel/random';
import { Timeouts } from '../../src/engine/kernel/timeouts';
import { Timers } from '../../src/engine/kernel/timers';

test('events fire by time, and within an instant in the order of scheduling', () => {
  const steps = fc.array(fc.oneof(fc.nat(5), fc.nat(5), fc.constant('take'), fc.constant('beside')), {
    maxLength: 1000,
    size: 'max',
  });
  fc.assert(
    fc.property(steps, (plan) => {
      const queue = new EventQueue();
      const expected = [];
      plan.forEach((step, subject) => {
        if (step === 'beside') {
          if (expected.some(({ kind }) => kind === 31)) return;
          queue.scheduleBesideHeap(subject % 3, 31);
          expected.push({ nowNs: queue.nowNs + (subject % 3), kind: 31, subject: 0 });
        } else if (step !== 'take') {
          queue.schedule(queue.nowNs + step, subject % 31, subject);
          expected.push({ nowNs: queue.nowNs + step, kind: subject % 31, subject });
        } else if (queue.takeBy(Number.MAX_VALUE)) {
          expect(queue).toMatchObject(expected.sort((a, b) => a.nowNs - b.nowNs).shift());
        } else {
          expect(expected).toEqual([]);
        }
      });
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('streams differ by seed, replication and purpose, and by nothing else', () => {
  const first = (seed, replication, purpose) => streamsOf(seed, replication)(purpose).uniform();
  expect(first(1, 0, 'cpu')).toBe(first(1, 0, 'cpu'));
  expect(
    new Set([first(1, 0, 'cpu'), first(2, 0, 'cpu'), first(1, 1, 'cpu'), first(1, 0, 'io'), first(0, 1, 'cpu')]).size,
  ).toBe(5);
});

test('belowExcept is uniform over the other values', () => {
  const random = new Random('test');
  const counts = [0, 0, 0, 0];
  for (let draw = 0; draw < 300_000; draw++) counts[random.belowExcept(4, 2)]++;
  expect(counts.map((count) => Math.round(count / 2000))).toEqual([50, 50, 0, 50]);
});

test('timers and posted events fire among the events in the order of scheduling, limits last, and cancelled ones never', () => {
  const step = fc.tuple(
    fc.constantFrom('event', 'timer', 'timer', 'limit', 'timeout', 'post', 'post', 'cancel', 'cancel', 'take', 'take'),
    fc.nat(400),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 1500, size: 'max' }), (plan) => {
      const queue = new EventQueue();
      const timers = new Timers(queue, 31);
      const timeouts = new Timeouts(queue, timers, 5, 9);
      queue.openLane(4);
      let expected = [];
      plan.forEach(([action, number], subject) => {
        const entry = {
          atNs: queue.nowNs + (action === 'post' ? 4 : number % 9),
          subject,
          isLimit: action === 'limit' || action === 'timeout',
        };
        if (action === 'event') queue.scheduleAfter(number % 9, 1, subject);
        else if (action === 'post') queue.post(4, subject);
        else if (action === 'timer') entry.timer = timers.set(number % 9, 2, subject);
        else if (action === 'limit') entry.timer = timers.setLimit(number % 9, 3, subject);
        else if (action === 'timeout') (entry.list = timeouts.ofLength(number % 9)).start(subject);
        else if (action === 'cancel') {
          const set = expected.filter((each) => 'timer' in each || each.list);
          const chosen = set[number % set.length];
          if (chosen?.list) chosen.list.stop(chosen.subject);
          else if (chosen) timers.cancel(chosen.timer);
          expected = expected.filter((each) => each !== chosen);
          return;
        } else {
          expect(queue.isDueBy(Infinity)).toBe(expected.length > 0);
          if (expected.length === 0) return;
          const first = expected.sort((a, b) => a.atNs - b.atNs || a.isLimit - b.isLimit).shift();
          expect([queue.takeBy(first.atNs - 1), queue.takeBy(first.atNs)]).toEqual([false, true]);
          if (queue.kind === 31) timers.next();
          expect([queue.nowNs, (queue.kind === 31 ? timers : queue).subject]).toEqual([first.atNs, first.subject]);
          return;
        }
        expected.push(entry);
      });
      const lists = new Set(expected.flatMap(({ list }) => list ?? []));
      expect(timers.pending).toBe(expected.filter((each) => 'timer' in each).length + lists.size);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  ['a kind that does not fit', (queue) => queue.schedule(9, 33, 0)],
  ['a subject that does not fit', (queue) => queue.scheduleAfter(1, 0, 1 << 26)],
  ['a negative subject', (queue) => queue.scheduleAfter(1, 0, -1)],
  ['a time in the past', (queue) => queue.schedule(4, 0, 0)],
  ['a delay that is no number', (queue) => queue.scheduleAfter(NaN, 0, 0)],
  ['a second event beside the heap', (queue) => [1, 2].forEach((delay) => queue.scheduleBesideHeap(delay, 0))],
  [
    'an event beside the heap in a model with timers',
    (queue) => [new Timers(queue, 0), queue.scheduleBesideHeap(1, 1)],
  ],
  ['a timer in the past', (queue) => new Timers(queue, 0).set(-1, 1, 0)],
  [
    'cancelling a timer twice',
    (queue) => {
      const timers = new Timers(queue, 0);
      const timer = timers.set(1, 1, 0);
      timers.cancel(timer);
      timers.set(1, 1, 0);
      timers.cancel(timer);
    },
  ],
])('%s stops the run', (_, misuse) => {
  const queue = new EventQueue();
  queue.nowNs = 5;
  expect(() => misuse(queue)).toThrow(/^(An event cannot|The side slot|A timer was)/);
});

test('a keyed draw depends on its stream, subject and path, and not on what was drawn before', () => {
  const [draws, other] = ['a', 'b'].map((key) => new PathDraws(new Random(key)));
  const first = draws.at(7, 3).uniform();
  const others = [
    [draws, 8, 3],
    [draws, 7, 4],
    [draws, 3, 7],
    [other, 7, 3],
  ].map(([from, subject, path]) => from.at(subject, path).uniform());
  expect(draws.at(7, 3).uniform()).toBe(first);
  expect(others).not.toContain(first);
});

test.each([
  ['subjects', (draws, n) => [draws.at(n, 0).uniform(), draws.at(n + 1, 0).uniform()]],
  ['branches', (draws, n) => [draws.at(n, branch(0, 0)).uniform(), draws.at(n, branch(0, 1)).uniform()]],
  ['paths', (draws, n) => [draws.at(0, n).uniform(), draws.at(0, n + 1).uniform()]],
  ['draws at one place', (draws, n) => [draws.at(n, 0)].flatMap((random) => [random.uniform(), random.uniform()])],
])('neighbouring %s are uniform and independent', (_, pair) => {
  const draws = new PathDraws(new Random('test'));
  const cells = new Float64Array(256);
  for (let n = 0; n < 256_000; n += 2) {
    const [x, y] = pair(draws, n);
    cells[Math.floor(x * 16) * 16 + Math.floor(y * 16)]++;
  }
  // Chi-squared with 255 degrees of freedom, within four standard deviations.
  expect(Math.abs(cells.reduce((total, count) => total + (count - 500) ** 2 / 500, 0) - 255)).toBeLessThan(90);
});

test('the quick exponential of a path is the first draw of its stream', () => {
  const draws = new PathDraws(new Random('quick'));
  for (let subject = 0; subject < 1000; subject++) {
    const path = branch(subject, 7);
    expect(draws.exponentialAt(subject * 7919, path)).toBe(draws.at(subject * 7919, path).exponential());
  }
});
