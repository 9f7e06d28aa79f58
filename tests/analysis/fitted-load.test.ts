import { expect, test } from 'vitest';
import { capacityViewOf } from '../../src/analysis/figures/capacity';
import { fittedLoadOf } from '../../src/analysis/fitted-load';
import { beyondFit } from '../../src/analysis/statistics/cautions';

const settingsOf = (traffic, replicas = 1, rate = '20/s') => ({
  model: 'services',
  duration: '10s',
  traffic,
  clients: [{ name: 'requests', call: 'app', rate }],
  services: [{ name: 'app', replicas, cores: 1, steps: [{ cpu: '10ms' }] }],
  fitted: { rates: ['10/s', '30/s'], capacity: { low: '90/s', estimate: '100/s', high: '120/s' } },
});
const lineOf = (settings, slot) => ({ groups: [{ point: { settings } }], coding: { slot } });

test('an edit moves the range of the capacity, and not the load that was recorded', () => {
  const { capacity, load, recordedLoad, perTraffic } = fittedLoadOf(settingsOf(3, 2));
  expect([capacity.low, capacity.estimate, capacity.high, load, recordedLoad, perTraffic]).toEqual(
    [180, 200, 240, 0.3, 0.3, 20].map((value) => expect.closeTo(value)),
  );
  expect(fittedLoadOf({ ...settingsOf(1), fitted: undefined })).toBeUndefined();
});

test('a run is beyond its fit by the load on its bottleneck, and not by its rate', () => {
  const cautions = [settingsOf(2.9), settingsOf(3.1), settingsOf(3.1, 2)].map((settings) =>
    beyondFit({ point: { settings } }),
  );
  expect(cautions.map(({ length }) => length)).toEqual([0, 1, 0]);
});

test('each capacity has a band, as long as traffic means one rate', () => {
  const { guides } = capacityViewOf([settingsOf(1), settingsOf(2), settingsOf(1, 2)].map(lineOf));
  expect(guides.map(({ at, band }) => [Math.round(at), band?.slot])).toEqual([
    [100, 0],
    [200, 2],
    [10, undefined],
    [30, undefined],
  ]);
  expect(capacityViewOf([settingsOf(1), settingsOf(1, 1, '30/s')].map(lineOf))).toBeUndefined();
});
