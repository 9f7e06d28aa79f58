import { median, range } from 'd3-array';
import { expect, test } from 'vitest';
import { prometheus, randomService, recordingOf } from './simulated';
import { calibrated } from './support';

test.each([
  ['with', 0, 1.5, 0.04],
  ['without', 50, 2.3, 0.1],
])(
  '%s CPU use, the range holds the true capacity of nine in ten simulated systems',
  async (way, first, wide, far) => {
    const fits = [];
    for (const seed of range(first, first + 50)) {
      const system = randomService(seed);
      const { log, use } = recordingOf(system, seed);
      const known = { cores: { '*': system.service.cores }, threads: { '*': 200 } };
      const { capacity } = await calibrated(log, known, way === 'with' ? prometheus([{}, use]) : undefined);
      fits.push({ ...capacity, high: capacity.high ?? Infinity, truth: system.capacity });
    }
    expect(fits.filter(({ low, truth, high }) => low <= truth && truth <= high).length).toBeGreaterThanOrEqual(45);
    expect(median(fits, ({ low, high }) => high / low)).toBeLessThan(wide);
    expect(median(fits, ({ estimate, truth }) => Math.abs(estimate / truth - 1))).toBeLessThan(far);
  },
  180_000,
);
