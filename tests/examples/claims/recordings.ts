import { expect } from 'vitest';

export const claims = {
  async 'From a recording on a real CPU'({ points, runOf }) {
    const { perSecond } = points[3].outline.graph.bottleneck;
    expect([perSecond, points[3].outline.arrivalsPerSecond]).toEqual([expect.closeTo(96, 0), expect.closeTo(79, 0)]);
    expect((await runOf(points[3])).latency.mean / 0.09).toBeCloseTo(1, 0.6);
  },

  async 'From a real HAProxy log'({ points, runOf }) {
    // What the client of bench/haproxy.js measured, in seconds, while this log was written.
    for (const [index, measured] of [0.444, 0.191, 0.292].entries()) {
      expect((await runOf(points[index])).latency.mean / measured).toBeCloseTo(1, 1);
    }
  },
};
