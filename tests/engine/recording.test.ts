import fc from 'fast-check';
import { expect, test } from 'vitest';
import { binOf, Histograms, mergeHistograms, quantileOf } from '../../src/engine/recording/histogram';
import { exponential, run } from '../support/scenarios';

test('histogram percentiles are within 0.4% of exact ones, also after merging', () => {
  const nanoseconds = fc.double({ min: 0, max: 52, noNaN: true }).map((exponent) => Math.round(2 ** exponent) - 1);
  fc.assert(
    fc.property(fc.array(nanoseconds, { minLength: 1, maxLength: 500, size: 'max' }), (values) => {
      const rows = new Histograms(2);
      values.forEach((value, index) => rows.add(index % 2, binOf(value)));
      const merged = mergeHistograms([rows.read(0, 1), rows.read(1, 2)]);
      const sorted = values.toSorted((a, b) => a - b);
      for (const perMille of [0, 500, 950, 990, 999, 1000]) {
        const exact = sorted[Math.max(1, Math.ceil((perMille * values.length) / 1000)) - 1];
        expect(Math.abs(quantileOf(merged, perMille / 1000) - exact)).toBeLessThanOrEqual(exact * 0.004);
      }
    }),
    { seed: 1 },
  );
});

test('series keep their size whatever the length, and their buckets nest', () => {
  const [short, long] = ['1s', '7d'].map(
    (duration) => run({ duration, nodes: [{}], workload: { gap: '1min', cpu: '1s' } }).series,
  );
  expect(Math.max(short.buckets, long.buckets)).toBeLessThanOrEqual(512);
  expect(Math.log2(long.bucketSeconds / short.bucketSeconds)).toBeCloseTo(20, 9);
});

test('a long drain widens the buckets instead of adding more', () => {
  const { series } = run({ duration: '1s', drain: true, nodes: [{}], workload: { gap: '10ms', cpu: '1s' } });
  expect(series).toMatchObject({ endSeconds: 99.01, bucketSeconds: 0.256, buckets: 387 });
});

test('a large cluster keeps series for runs of nodes, and figures for every node', () => {
  const nodes = [
    { name: 'a', count: 900 },
    { name: 'b', count: 100 },
  ];
  const result = run({ duration: '20ms', nodes, workload: { load: 0.5, cpu: exponential('1ms') } });
  const { tracks } = result.series.signals[0];
  expect(tracks.length).toBeLessThan(257);
  expect(tracks.find(({ name }) => name.startsWith('b'))).toEqual({ name: 'b-0 … b-7', members: 8 });
  expect(result.nodes).toHaveLength(1000);
});
