// What a new comparison opens with, so that its first figure is the one that the runs are about.
import { sum } from 'd3-array';
import type { Goal } from '../scenario/objective';
import { unique } from './collections';
import type { Comparison } from './comparison';
import type { Factor } from './factors';
import { largest } from './format';
import type { Group } from './groups';
import { estimateOf, hasTokens, metricNamed } from './metrics';
import { varyingPaths } from './parameters';
import { EVERY } from './scopes';

/** More lines than this are hard to follow over time. */
const FEW_GROUPS = 8;
/** From this many values on, a number is swept for its curve. */
const MANY_VALUES = 5;
const MAX_CLIENT_LINES = 12;
const USUAL_SIGNALS = ['cpuUtilization', 'cpuQueue', 'latency'];
const TOKEN_SIGNALS = ['firstToken', 'tokenGap', 'batch'];

/** A sweep reads best against its parameter, unless it is a few runs in which something happens over time. */
export function suggestedTabOf(
  whole: readonly Group[],
  factors: readonly Factor[],
  isEventful: boolean,
): 'time' | 'sweep' {
  if (varyingPaths(whole.map(({ point }) => point)).length === 0) return 'time';
  const isCurve = factors.some(({ dimension, values }) => dimension && values.length >= MANY_VALUES);
  return isEventful && whole.length <= FEW_GROUPS && !isCurve ? 'time' : 'sweep';
}

function firstGoalOf(groups: readonly Group[]): Goal | undefined {
  return groups.find(({ point }) => point.objectives)?.point.objectives?.goals[0];
}

/**
 * The part that the first objective is about. Without one, a few clients are drawn separately, since their combined
 * latency describes none of them.
 */
export function suggestedPartOf(whole: readonly Group[]): Comparison['part'] {
  const goal = firstGoalOf(whole);
  if (goal) return goal.scope ?? null;
  const counts = whole.map(({ runs }) => runs[0].summary.scopes?.filter(({ kind }) => kind === 'client').length ?? 0);
  const isFew = sum(counts) <= MAX_CLIENT_LINES;
  const isPlain = whole.length > 0 && !whole.some(({ point }) => point.search);
  return isPlain && isFew && counts.every((count) => count > 1) ? { kind: 'client', name: EVERY } : null;
}

function meansOf(groups: readonly Group[], id: string): (number | null)[] {
  return groups.map((group) => estimateOf(group, metricNamed(id))?.mean ?? null);
}

/**
 * What the first objective limits, and else usually the p99. It is the worst window's p99 if the runs have windows, and the median if the runs differ in that but
 * not in their p99. Where only their queues differ, it is the time to recover or the lag. For a model server it is of the first token, or of
 * the token gap if the runs differ more in that.
 */
export function suggestedMetricOf(groups: readonly Group[]): string {
  const goal = firstGoalOf(groups);
  if (goal) return goal.limits[0].metric;
  const spreadOf = (id: string): number => {
    const means = meansOf(groups, id).map((mean) => mean ?? NaN);
    return Math.max(...means) / Math.min(...means);
  };
  if (hasTokens(groups))
    return spreadOf('tokenGap.p99') > spreadOf('firstToken.p99') ? 'tokenGap.p99' : 'firstToken.p99';
  const hasQueues = groups.some(({ runs }) => runs[0].summary.timings?.lag);
  const ofQueues = hasQueues && spreadOf('p99') < 1.1 && ['recovery', 'lag.p99'].find((id) => spreadOf(id) >= 1.1);
  if (ofQueues) return ofQueues;
  if (groups.length > 0 && groups.every(({ runs }) => runs[0].summary.worstWindow)) return 'worstP99';
  return spreadOf('p99') < 1.1 && spreadOf('p50') > 2 ? 'p50' : 'p99';
}

/** With faults or changing traffic, the signals of tasks (failures, backlogs, latency) come before those of nodes. */
export function suggestedSignalsOf(
  groups: readonly Group[],
  leading: readonly string[],
  isEventful: boolean,
): string[] {
  const [ofTasks, usual] = hasTokens(groups) ? [TOKEN_SIGNALS, TOKEN_SIGNALS] : [['latency'], USUAL_SIGNALS];
  if (!isEventful) return usual;
  const hasFailures = largest(meansOf(groups, 'failed')) >= 0.01;
  return unique([
    ...(hasFailures ? ['failures'] : []),
    ...leading.filter((id) => id === 'backlog'),
    ...ofTasks,
    ...leading,
    ...usual,
  ]);
}
