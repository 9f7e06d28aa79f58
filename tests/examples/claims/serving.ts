import { expect } from 'vitest';
import { meanBetween, scopeOf } from '../../support/examples';

export const claims = {
  async 'Which router, when prompts share prefixes'({ points, runOf }) {
    const [roundRobin, leastRequest, score, match] = await Promise.all(points.map((point) => runOf(point)));
    expect(points[0].scenario.services[0].batching.cacheTokens / 3000).toBeLessThan(150);
    for (const blind of [roundRobin, leastRequest]) {
      expect(Math.abs(blind.values.cachedShare - 0.5)).toBeLessThan(0.05);
      for (const { values, timings } of [score, match]) {
        expect(values.cachedShare).toBeGreaterThan(0.8);
        expect(timings.firstToken.mean / blind.timings.firstToken.mean).toBeLessThan(0.5);
        expect(Math.abs(timings.tokenGap.mean / blind.timings.tokenGap.mean - 0.55)).toBeLessThan(0.05);
      }
    }
  },

  async 'The fewest GPUs for an objective'({ answer, at }) {
    const four = await at(4);
    expect([four.diagnosis.isBacklogGrowing, four.diagnosis.offeredLoad < 1]).toEqual([false, true]);
    expect(four.timings.tokenGap.p99).toBeGreaterThan(0.04);
    expect(await answer()).toBe(5);
  },

  async "Long prompts stall everyone's tokens"({ at }) {
    const [small, large] = [await at(256), await at(8192)];
    const timingsOf = (client) => [small, large].map((run) => scopeOf(run, client).timings);
    const [chats, documents] = [timingsOf('chat'), timingsOf('documents')];
    expect(Math.abs(chats[0].tokenGap.p99 - 0.014)).toBeLessThan(0.001);
    expect(Math.abs(chats[1].tokenGap.p99 - 0.07)).toBeLessThan(0.003);
    expect(Math.round(documents[0].firstToken.mean / documents[1].firstToken.mean)).toBe(3);
    expect(chats[0].firstToken.p99).toBeGreaterThan(3 * chats[1].firstToken.p99);
  },

  async 'A cold prefix cache after a restart'({ points, runOf }) {
    const run = await runOf(points[0]);
    const [before, cold, later] = [
      [120, 180],
      [180, 190],
      [240, 300],
    ].map((span) => meanBetween(run, 'firstToken', ...span));
    expect(run.tasks.failed).toBe(0);
    expect(cold / before).toBeGreaterThan(5);
    expect(later / before).toBeCloseTo(1, 0);
  },
};
