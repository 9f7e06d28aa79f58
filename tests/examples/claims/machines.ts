import { expect } from 'vitest';
import { meanBetween, scopeOf } from '../../support/examples';

const runsOf = ({ points, runOf }) => Promise.all(points.map((point) => runOf(point)));

export const claims = {
  async 'Should we remove CPU limits?'(experiment) {
    const [limited, free] = await runsOf(experiment);
    for (const { cpuUtilization } of limited.nodes) expect(cpuUtilization).toBeLessThan(0.5);
    expect(limited.values.throttledShare).toBeGreaterThan(0.1);
    for (const { cpuUtilization } of free.hosts) expect(cpuUtilization).toBeLessThan(0.1);
    expect(free.latency.p99).toBeLessThan(limited.latency.p99 / 2);
  },

  async 'A noisy neighbour'(experiment) {
    const [small, large] = await runsOf(experiment);
    const growthIn = (run) =>
      meanBetween(scopeOf(run, 'api'), 'latency', 20, 40) / meanBetween(scopeOf(run, 'api'), 'latency', 0, 20);
    expect(meanBetween(scopeOf(small, 'node-0'), 'cpuUtilization', 20, 40)).toBeGreaterThan(0.9);
    expect(growthIn(small)).toBeGreaterThan(10);
    expect(growthIn(large)).toBeLessThan(1.1);
  },

  async 'Pauses against the policy'(experiment) {
    const [inTurn, least] = await runsOf(experiment);
    expect(0.2 / inTurn.values.pausedShare).toBeCloseTo(5, 0);
    expect(inTurn.latency.p99).toBeGreaterThan(0.15);
    expect(least.latency.p99).toBeLessThan(inTurn.latency.p99 / 2);
    for (const { latency } of [inTurn, least]) expect(latency.p999).toBeCloseTo(0.2, 1);
  },

  async 'Why a deploy drops requests'(experiment) {
    const [none, short, long] = (await runsOf(experiment)).map(({ tasks }) => tasks.failed);
    // Each of four old replicas is one of five that are listed, for 2 s at 200 requests a second.
    expect(none / 320).toBeCloseTo(1, 1);
    expect(short / none).toBeCloseTo(0.5, 1);
    expect(long).toBe(0);
  },

  async 'New replicas that get no gRPC traffic'(experiment) {
    const [kept, renewed] = await runsOf(experiment);
    expect(kept.services[0].replicas.final).toBeGreaterThan(3);
    expect(kept.nodes.slice(3).map(({ completed }) => completed)).toEqual([0, 0, 0]);
    for (const name of ['api-0', 'api-1', 'api-2'])
      expect(meanBetween(kept, 'cpuUtilization', 60, 120, name)).toBeGreaterThan(0.7);
    expect(meanBetween(renewed, 'cpuUtilization', 80, 120, 'api-3')).toBeGreaterThan(0.3);
    expect(meanBetween(renewed, 'latency', 80, 120)).toBeLessThan(meanBetween(kept, 'latency', 80, 120) / 2);
  },
};
