import { expect, test } from 'vitest';
import { journeyListener } from '../../../src/engine/replay/journey';
import { simulate } from '../../../src/engine/run';
import { checkStored, scenarioOf } from '../../../src/scenario/point';

const settingsOf = (step) => ({
  model: 'services',
  duration: '20s',
  clients: [{ name: 'users', call: 'web', gap: '100ms' }],
  services: [{ name: 'web', threads: 10, steps: [step] }],
});
const steps = [{ cpu: '1ms' }, { wait: '3ms', times: 2 }];
const scaled = settingsOf({ scale: { type: 'uniform', min: 1, max: 3 }, steps });

test('one draw of `scale` multiplies every time of a visit', () => {
  const cpuNs = [];
  const onJourney = ({ fromNs, toNs, spans: [{ segments }] }) => {
    const cpu = segments.find(({ part }) => part === 'cpu');
    cpuNs.push(cpu.toNs - cpu.fromNs);
    expect((toNs - fromNs) / cpuNs.at(-1)).toBeCloseTo(7, 4);
  };
  simulate(scenarioOf(scaled), 0, { listener: journeyListener(onJourney) });
  expect([Math.min(...cpuNs), Math.max(...cpuNs)]).toEqual([expect.closeTo(1e6, -5), expect.closeTo(3e6, -5)]);
});

test('the offered load counts its mean', () => {
  const [{ load, threadLoad }] = checkStored(scaled).valid.outline.graph.services;
  expect([load, threadLoad]).toEqual([expect.closeTo(0.02, 9), expect.closeTo(0.014, 9)]);
});

test('it is refused where it would multiply nothing', () => {
  expect(checkStored(settingsOf({ scale: 2, fail: 0.1 })).findings[0].message).toContain('holds neither');
});
