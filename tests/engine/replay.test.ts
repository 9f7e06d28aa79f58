import { describe, expect, test } from 'vitest';
import { breakdownOf, journeyOf } from '../../src/engine/replay/explain';
import { Run, simulate } from '../../src/engine/run';
import { scenarioOf } from '../../src/scenario/point';
import { storm } from '../support/executors';
import { exponential } from '../support/scenarios';

const work = exponential('1ms');
const SCENARIOS = {
  cluster: { duration: '1s', drain: true, nodes: [{ count: 2 }], workload: { rate: '2500/s', cpu: work } },
  executors: { ...storm, duration: '100s' },
  services: {
    model: 'services',
    duration: '1s',
    drain: true,
    clients: [{ rate: '2500/s', call: 's' }],
    services: [{ name: 's', replicas: 2, steps: [{ cpu: work }] }],
  },
};

describe.each(Object.entries(SCENARIOS))('%s', (_, settings) => {
  const scenario = scenarioOf(settings);
  const whole = simulate(scenario, 0);

  test('a run advanced bit by bit stops where it is told, and gives the same result', () => {
    let latestNs = 0;
    const run = new Run(scenario, 0, { listener: { onFlow: ({ atNs }) => (latestNs = atNs) } });
    const endNs = whole.series.endSeconds * 1e9;
    const reached = [0.1, 0.1, 0.37, 0.6, 0.99].map((share) => {
      run.advanceTo(Math.round(share * endNs));
      expect([latestNs <= share * endNs, run.isOver]).toEqual([true, false]);
      return latestNs / (share * endNs);
    });
    expect(Math.min(...reached)).toBeGreaterThan(0.8);
    expect(run.result()).toEqual(whole);
  });

  test("a node's counters add up to its recorded queue", () => {
    let [value, sinceNs, area] = [0, 0, 0];
    const onCounter = ({ signal, node, value: next, atNs }) => {
      if (signal !== 'cpuQueue' || node !== 1) return;
      area += value * (Math.min(atNs, scenario.duration) - Math.min(sinceNs, scenario.duration));
      [value, sinceNs] = [next, atNs];
    };
    simulate(scenario, 0, { listener: { onCounter } });
    expect(area).toBeGreaterThan(0);
    expect(area / scenario.duration).toBeCloseTo(whole.members.nodes[1].cpuQueue.mean, 9);
  });

  test('the breakdown adds up to the mean latency', () => {
    const total = breakdownOf(scenario, 0).all.reduce((sum, { seconds }) => sum + seconds, 0);
    expect(total).toBeCloseTo(whole.summary.latency.mean, 12);
  });
});

test("a job's journey has its queue, its work and the wait for its client's next question", () => {
  const settings = {
    model: 'executors',
    duration: '250ms',
    drain: true,
    network: { latency: '10ms' },
    clients: [{ gap: '100ms', work: '300ms', statusInterval: '1s' }],
    executors: [{ name: 'e' }],
  };
  // The second job is sent at 220 ms, and waits for the first, which ends at 410. The answer to the poll comes at 1,020.
  const [{ segments }] = journeyOf(scenarioOf(settings), 0, 2).spans;
  expect(segments.map(({ part, fromNs, toNs }) => `${part} ${(toNs - fromNs) / 1e6}`)).toEqual([
    'network 10',
    'queue 180',
    'cpu 300',
    'polling 310',
  ]);
});
