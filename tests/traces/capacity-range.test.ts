import { median } from 'd3-array';
import { expect, test } from 'vitest';
import { prometheus, randomService, recordingOf } from './simulated';
import { calibrated } from './support';

test('over a hundred simulated systems, the range holds the true capacity nine times in ten', async () => {
  const [withUse, without] = [[], []];
  for (let seed = 0; seed < 100; seed++) {
    const system = randomService(seed);
    const { log, use } = recordingOf(system, seed);
    const known = { cores: { '*': system.service.cores }, threads: { '*': 200 } };
    for (const [list, cpu] of [[withUse, prometheus([{}, use])], [without]]) {
      const { low, estimate, high } = (await calibrated(log, known, cpu)).capacity;
      const holds = low <= system.capacity && system.capacity <= (high ?? Infinity);
      list.push({ holds, width: (high ?? Infinity) / low, error: Math.abs(estimate / system.capacity - 1) });
    }
  }
  for (const [list, width, error] of [
    [withUse, 1.6, 0.05],
    [without, 2.2, 0.15],
  ]) {
console.log(list.filter(({ holds }) => holds).length, median(list, (each) => each.width), median(list, (each) => each.error), Math.max(...list.map(e=>e.error)));
    expect(list.filter(({ holds }) => holds).length).toBeGreaterThanOrEqual(90);
    expect(median(list, (each) => each.width)).toBeLessThan(width);
    expect(median(list, (each) => each.error)).toBeLessThan(error);
  }
}, 300_000);
