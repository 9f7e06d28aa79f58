import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Roster } from '../../../src/engine/balancing/roster';
import { Cache } from '../../../src/engine/models/services/replicas/cache';
import { ByRank } from '../../../src/engine/models/services/replicas/wait-queues';

const RUNS = { seed: 1, numRuns: 40 };
const many = (each) => fc.array(each, { maxLength: 600, size: 'max' });

test('a cache holds the keys that were used last', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 40 }),
    many(fc.tuple(fc.boolean(), fc.nat(60))),
    (size, uses) => {
      const cache = new Cache(size);
      let expected = [];
      for (const [stores, number] of uses) {
        const key = number * 2 ** 31;
        const isHeld = expected.includes(key);
        if (stores) cache.store(key);
        else expect(cache.touch(key)).toBe(isHeld);
        if (stores || isHeld) expected = [key, ...expected.filter((each) => each !== key)].slice(0, size);
      }
    },
  );
  fc.assert(property, RUNS);
});

test('a queue by rank keeps its order whichever strand leaves', () => {
  const property = fc.property(many(fc.tuple(fc.nat(2), fc.nat(50))), (changes) => {
    const line = new ByRank();
    const strands = [];
    changes.forEach(([action, number], ticket) => {
      if (action > 0 || strands.length === 0) line.push(strands[strands.push({ rank: number % 5, ticket }) - 1]);
      else line.remove(strands.splice(number % strands.length, 1)[0]);
      expect(line.head()).toBe(strands.toSorted((a, b) => a.rank - b.rank)[0] ?? null);
    });
  });
  fc.assert(property, RUNS);
});

test('a roster is as it was once what was set aside is restored', () => {
  const roster = new Roster(8);
  const members = () => Array.from({ length: roster.size }, (_, place) => roster.at(place));
  roster.remove(2);
  const before = members();
  for (const node of [0, 2, 6, 0, 7]) roster.setAside(node);
  expect(members().sort()).toEqual([1, 3, 4, 5]);
  roster.restore();
  expect(members()).toEqual(before);
});
