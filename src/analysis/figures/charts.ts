import { AnalysisError, type Comparison } from '../comparison';
import type { Group } from '../groups';
import { latencyDistribution } from './distribution';
import type { Figure } from './figure';
import { modes, nodeBars, nodeMap, transfers } from './nodes';
import { overTime } from './over-time';
import { search } from './search';
import { sequence } from './sequence';
import { sweep, sweepMap } from './sweep';

/** Any other chart name is the id of a signal, drawn over time. */
export const CHARTS: Record<string, (groups: readonly Group[], view: Comparison) => Figure> = {
  sweep,
  'sweep-map': sweepMap,
  search,
  cdf: (groups, view) => latencyDistribution(groups, view, 'cdf'),
  tail: (groups, view) => latencyDistribution(groups, view, 'tail'),
  nodes: nodeBars,
  'utilization-map': (groups, view) => nodeMap(groups, view, 'cpuUtilization'),
  'queue-map': (groups, view) => nodeMap(groups, view, 'cpuQueue'),
  modes,
  forwarded: (groups, view) => transfers(groups, view, 'forwarded'),
  stolen: (groups, view) => transfers(groups, view, 'stolen'),
  sequence,
};

/** The figure before any styling or zoom. */
export function buildFigure(chart: string, groups: readonly Group[], view: Comparison): Figure {
  if (groups.length === 0) throw new AnalysisError('None of the chosen runs has finished.');
  return Object.hasOwn(CHARTS, chart) ? CHARTS[chart](groups, view) : overTime(groups, view, chart);
}
