import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  COARSE_SHIFT,
  Histogram,
  mergeHistograms,
  NodeHistograms,
  quantileOf,
} from '../../src/engine/recording/histogram';
import { ARRIVED_AT_NS, BATCH, FIELDS, NODE, Notes, TIME_NS } from '../../src/engine/recording/notes';
import { exponential, run } from '../support/scenarios';

const nanoseconds = fc.double({ min: 0, max: 52, noNaN: true }).map((exponent) => Math.round(2 ** exponent) - 1);
const times = fc.array(nanoseconds, { minLength: 2, maxLength: BATCH, size: 'max' });
const WARMUP_NS = 5;

/** The times go to nodes 0 and 1 in turn. */
function notesOf(timesNs, arrivedAtNs = WARMUP_NS) {
  const notes = new Notes();
  timesNs.forEach((timeNs, index) => {
    notes.values[notes.end + NODE] = index % 2;
    notes.values[notes.end + TIME_NS] = timeNs;
    notes.values[notes.end + ARRIVED_AT_NS] = arrivedAtNs;
    notes.end += FIELDS;
  });
  return notes;
}

function expectQuantiles(found, timesNs, tolerance) {
  const sorted = timesNs.toSorted((a, b) => a - b);
  [0, 500, 950, 990, 999, 1000].forEach((perMille) => {
    const exact = sorted[Math.max(1, Math.ceil((perMille * timesNs.length) / 1000)) - 1];
    expect(Math.abs(found(perMille / 1000) - exact)).toBeLessThanOrEqual(exact * tolerance);
  });
}

test('the percentiles of a run and of each node are within 0.4% of exact ones, and leave out the warm-up', () => {
  fc.assert(
    fc.property(times, times, (early, measured) => {
      const [histogram, byNode] = [new Histogram(), new NodeHistograms(2)];
      for (const notes of [notesOf(early, WARMUP_NS - 1), notesOf(measured)]) {
        histogram.addEach(notes, TIME_NS, WARMUP_NS);
        byNode.addEach(notes, WARMUP_NS);
      }
      expectQuantiles((share) => quantileOf(histogram.whole(), share), measured, 0.004);
      for (const node of [0, 1]) {
        const own = measured.filter((_, index) => index % 2 === node);
        expectQuantiles((share) => byNode.quantiles(node, own.length, [share])[0], own, 0.004);
      }
    }),
    { seed: 1 },
  );
});

test('the percentiles of each cut are within a coarse bin of exact ones, with the warm-up and after merging', () => {
  fc.assert(
    fc.property(times, times, (early, measured) => {
      const histogram = new Histogram();
      const cuts = [notesOf(early, WARMUP_NS - 1), notesOf(measured)].map((notes) => {
        histogram.addEach(notes, TIME_NS, WARMUP_NS);
        return histogram.take();
      });
      expectQuantiles((share) => quantileOf(cuts[1], share, COARSE_SHIFT), measured, 1 / 16);
      expectQuantiles(
        (share) => quantileOf(mergeHistograms(cuts), share, COARSE_SHIFT),
        [...early, ...measured],
        1 / 16,
      );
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
