// A unit that was only guessed, and gives absurd durations, is a question to the user.
import { formatQuantity } from '../../engine/quantities/units';
import type { TimeUnit } from '../../engine/trace-options';
import { TraceError } from '../error';
import { UNIT_NS } from '../values/instant';

export interface GuessedUnit {
  /** The column, or what else the durations come from. */
  source: string;
  unit: TimeUnit;
  /** The longest mean that is believed. */
  longestNs: number;
}

/** No server answers many requests faster than this. */
const SHORTEST_NS = 100_000;

export function checkPlausible(durationsNs: Float64Array, { source, unit, longestNs }: GuessedUnit): void {
  const meanNs = durationsNs.reduce((sum, ns) => sum + ns, 0) / durationsNs.length;
  const tiny = unit === 'us' ? durationsNs.reduce((count, ns) => count + Number(ns < SHORTEST_NS), 0) : 0;
  const isShort = meanNs > 0 && (meanNs < SHORTEST_NS || tiny > durationsNs.length / 10);
  if (!isShort && meanNs <= longestNs) return;
  const means = (['ns', 'us', 'ms', 's'] as const).map(
    (each) => `${formatQuantity('time', (meanNs * UNIT_NS[each]) / UNIT_NS[unit], 3)} with ${each}`,
  );
  throw new TraceError(
    ['cpu', 'unit'],
    `which unit is ${source} in? The file does not say, and ${unit} is hard to believe here: the mean would be ${means.join(', ')}; give the right one, as in \`cpu: { unit: … }\``,
  );
}
