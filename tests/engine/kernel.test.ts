import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventQueue } from '../../src/engine/kernel/event-queue';
import { Random, streamsOf } from '../../src/engine/kernel/random';

test('events fire by time, and within an instant in the order of scheduling', () => {
  const steps = fc.array(fc.oneof(fc.nat(5), fc.nat(5), fc.constant('take'), fc.constant('sole')), {
    maxLength: 1000,
    size: 'max',
  });
  fc.assert(
    fc.property(steps, (plan) => {
      const queue = new EventQueue();
      const expected = [];
      plan.forEach((step, subject) => {
        if (step === 'sole') {
          if (expected.some(({ kind }) => kind === 31)) return;
          queue.scheduleSole(subject % 3, 31);
          expected.push({ nowNs: queue.nowNs + (subject % 3), kind: 31, subject: 0 });
        } else if (step !== 'take') {
          queue.schedule(queue.nowNs + step, subject % 31, subject);
          expected.push({ nowNs: queue.nowNs + step, kind: subject % 31, subject });
        } else if (queue.isDueBy(Infinity)) {
          queue.next();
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
