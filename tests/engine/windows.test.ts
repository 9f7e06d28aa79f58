import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Buckets } from '../../src/engine/recording/buckets';
import { ElasticLevel } from '../../src/engine/recording/elastic-level';
import { binOf } from '../../src/engine/recording/histogram';
import { Population } from '../../src/engine/recording/population';
import { Windows } from '../../src/engine/recording/windows';

test('the worst window is that of a search through all of them', () => {
  const ending = fc.record({
    at: fc.integer({ min: 100, max: 1200 }),
    ns: fc.option(fc.integer({ min: 1, max: 127 })),
  });
  const property = fc.property(fc.array(ending, { minLength: 1, maxLength: 60 }), (endings) => {
    const windows = new Windows({ warmup: 100, duration: 1000 }, 80);
    for (const { at, ns } of endings.toSorted((a, b) => a.at - b.at))
      if (ns === null) windows.fail(at);
      else windows.complete(at, ns, binOf(ns));

    const all = Array.from({ length: 83 }, (_, step) => 100 + 10 * step)
      .map((from) => endings.filter(({ at }) => Math.min(at, 999) >= from && Math.min(at, 999) < from + 80))
      .map((inside) => ({ ended: inside.length, times: inside.flatMap(({ ns }) => ns ?? []).sort((a, b) => a - b) }));
    const worst = (figure) => {
      const known = all.map(figure).filter(Number.isFinite);
      return known.length > 0 ? expect.closeTo(Math.max(...known), 14) : null;
    };
    expect({ ...windows.worst(), failed: windows.worstFailedShare() }).toMatchObject({
      failed: worst(({ ended, times }) => 1 - times.length / ended),
      mean: worst(({ times }) => times.reduce((sum, ns) => sum + ns, 0) / times.length / 1e9),
      p50: worst(({ times }) => times[Math.ceil(times.length / 2) - 1] / 1e9),
      p99: worst(({ times }) => times.at(-1) / 1e9),
    });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('utilization is over the cores that exist at each moment', () => {
  const clock = { nowNs: 0 };
  const nodes = new Population([{ name: 'n', count: 3 }]);
  const busy = new ElasticLevel(clock, new Buckets({ id: 'busy', label: '', unit: 'share' }, nodes, 2), 3);
  busy.resize(0, 2);
  busy.add(0, 1);
  clock.nowNs = 1e9;
  busy.resize(1, 6);
  busy.add(1, 6);
  clock.nowNs = 4e9;
  busy.close({ bucket: 0, seconds: 4, isMeasured: true });
  expect([0, 1, 2].map((node) => busy.summary(node)?.mean)).toEqual([0.5, 1, undefined]);
  expect(busy.summary(busy.total)).toEqual({ mean: (0.5 + (3 * 7) / 8) / 4, min: 0.5, max: 7 / 8, final: 7 / 8 });
  expect(busy.areaOf(busy.total)).toBe(22e9);
});
