import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/engine/kernel/random';
import { asCount, meanOf, meanSquareOf } from '../../src/engine/quantities/distribution';
import { distribution } from '../../src/engine/quantities/distribution-options';
import { Sampler } from '../../src/engine/quantities/sampler';
import { formatQuantity, parseQuantity } from '../../src/engine/quantities/units';
import { damaged, FUZZ } from '../support/damage';

test.each([
  ['time', '50us', 5e4],
  ['time', '50µs', 5e4],
  ['time', '50μs', 5e4],
  ['time', '1.1 ms', 1.1e6],
  ['time', '1.5\u00a0ms', 1.5e6],
  ['time', '1e3ns', 1000],
  ['time', '10min', 6e11],
  ['time', '100d', 8.64e15],
  ['time', 0, 0],
  ['size', '4kB', 4000],
  ['size', '4KiB', 4096],
  ['size', '1MiB', 1048576],
  ['bandwidth', '1Gbit/s', 1.25e8],
  ['bandwidth', '1Gbps', 1.25e8],
  ['bandwidth', '100MB/s', 1e8],
  ['rate', '900/s', 900],
  ['rate', '2 / ms', 2000],
])('%s %s is %d', (dimension, text, value) => {
  expect(parseQuantity(dimension, text)).toEqual({ value });
  expect(parseQuantity(dimension, formatQuantity(dimension, value))).toEqual({ value });
});

test.each([
  ['time', 7, '`7ms`'],
  ['time', '7MS', 'did you mean `7ms`'],
  ['time', '1,5ms', 'comma'],
  ['time', '-1ms', 'negative'],
  ['time', '1e999s', 'too large'],
  ['time', '4kB', 'unknown unit'],
  ['time', '1constructor', 'unknown unit'],
  ['bandwidth', '1Gb/s', 'Gbit/s'],
  ['rate', 900, '`900/s`'],
])('%s %s is refused', (dimension, text, fix) => {
  expect(parseQuantity(dimension, text).problem).toContain(fix);
});

function draws(written, count = 400_000) {
  const sampler = new Sampler(distribution('count').parse(written), new Random('test'));
  return Float64Array.from({ length: count }, () => sampler.next());
}

test.each([
  [7, 7],
  [{ type: 'normal', mean: 10, sd: 1 }, 10],
  [{ type: 'gaussian', mean: 0, sd: 1 }, 1 / Math.sqrt(2 * Math.PI)],
  [{ type: 'exponential', mean: 3 }, 3],
  [{ type: 'uniform', min: 2, max: 6 }, 4],
  [{ type: 'lognormal', mean: 5, sd: 3 }, 5],
  [{ type: 'pareto', min: 4, shape: 5 }, 5],
  [{ type: 'pareto', min: 1, shape: 1, max: 10 }, Math.log(10) / 0.9],
  [{ type: 'weibull', scale: 2, shape: 2 }, Math.sqrt(Math.PI)],
  [{ type: 'poisson', mean: 2.5 }, 2.5],
  [{ type: 'gamma', mean: 3, shape: 0.4 }, 3],
  [{ type: 'erlang', mean: 3, shape: 4 }, 3],
  [{ type: 'empirical', percentiles: { 0: 1, 50: 4, 99.5: 30, 100: 80 } }, 0.5 * 2.5 + 0.495 * 17 + 0.005 * 55],
  [
    {
      type: 'mixture',
      of: [
        { weight: 3, value: 2 },
        { weight: 1, value: { type: 'exponential', mean: 10 } },
      ],
    },
    4,
  ],
])('%j has its stated moments', (written, mean) => {
  const parsed = distribution('count').parse(written);
  const values = draws(written);
  const average = (of) => values.reduce((total, value) => total + of(value), 0) / values.length;
  expect(meanOf(parsed)).toBeCloseTo(mean, 9);
  expect(Math.abs(average((value) => value) / mean - 1)).toBeLessThan(0.01);
  expect(Math.abs(average((value) => value * value) / meanSquareOf(parsed) - 1)).toBeLessThan(0.03);
});

test('a lognormal meets its percentiles', () => {
  const sorted = draws({ type: 'lognormal', p50: 10, p99: 100 }).sort();
  expect(sorted[200_000]).toBeCloseTo(10, 0);
  expect(sorted[396_000] / 100).toBeCloseTo(1, 1);
});

test('an Erlang of two stages has its known tail', () => {
  const above = draws({ type: 'erlang', mean: 2, shape: 2 }).filter((value) => value > 3).length;
  expect(above / 400_000).toBeCloseTo(4 * Math.exp(-3), 2);
});

test('an empirical distribution is straight between its points', () => {
  const sorted = draws({ type: 'empirical', percentiles: { 0: 1, 50: 4, 100: 24 } }).sort();
  expect([0, 100_000, 300_000, 399_999].map((rank) => Math.round(sorted[rank] * 2) / 2)).toEqual([1, 2.5, 14, 24]);
});

test.each([
  [{ 50: 4, 100: 5 }, '0 and 100'],
  [{ 0: 1, p99: 4, 100: 5 }, '`p99`'],
  [{ 0: 1, 50: 6, 100: 5 }, 'percentile 100 to be at least percentile 50'],
])('the percentiles %j are refused', (percentiles, problem) => {
  expect(distribution('count').safeParse({ type: 'empirical', percentiles }).error.message).toContain(problem);
});

test('a uniform count includes both its ends', () => {
  const count = asCount(distribution('count').parse({ type: 'uniform', min: 1, max: 3 }));
  const sampler = new Sampler(count, new Random('test'));
  const seen = [0, 0, 0, 0];
  for (let left = 90_000; left > 0; left--) seen[sampler.next()]++;
  expect(seen.map((times) => Math.round(times / 1000))).toEqual([0, 30, 30, 30]);
  expect([meanOf(count), meanSquareOf(count)]).toEqual([2, 14 / 3]);
});

test('an unbounded Pareto of shape 1 or less has no mean', () => {
  expect([1, 0.5].map((shape) => meanOf({ type: 'pareto', min: 1, shape }))).toEqual([Infinity, Infinity]);
});

test.each([
  ['time', '12.5e-1 ms'],
  ['size', '1024KiB'],
  ['bandwidth', '2.5Gbit/s'],
  ['rate', '900 / min'],
])('a damaged %s is a number that can be written again, or has a problem', (dimension, original) => {
  const outcomes = new Set();
  const property = fc.property(damaged(original, 's', 'e', '/', '9'.repeat(400)), (text) => {
    const { value, problem } = parseQuantity(dimension, text);
    outcomes.add(problem === undefined);
    if (problem) return void expect(problem).not.toMatch(/NaN|undefined|\[object/);
    expect(value).toBeGreaterThanOrEqual(0);
    const again = parseQuantity(dimension, formatQuantity(dimension, value)).value;
    expect(Math.abs(again - value)).toBeLessThanOrEqual(5e-7 * value);
  });
  fc.assert(property, FUZZ);
  expect(outcomes.size).toBe(2);
});
