import type { Chart } from './chart';
import { MAX_DRAWN_GROUPS } from './notes';
import { overTime } from './over-time';
import { sharedChartNamed, together } from './together';

/** The chart over time of one signal, or of several that a model draws together under this id. */
export function signalChart(id: string): Chart {
  return {
    name: id,
    reads: ['part', 'scope', 'node'],
    maxGroups: MAX_DRAWN_GROUPS,
    drawsTheory: true,
    build(groups, view) {
      const shared = sharedChartNamed(groups, id);
      return shared ? together(groups, view, shared) : overTime(groups, view, id);
    },
  };
}
