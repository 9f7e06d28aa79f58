// Checks a guessed unit of durations. If it gives absurd values, the user is asked for the unit.
import { sum } from 'd3-array';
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
/** The longest mean that is believed of a web server's requests, and of a replayed table's rows, which may be batch jobs. */
export const LONGEST_NS = { request: 5e9, job: 3600e9 };

function question(meanNs: number, { source, unit }: GuessedUnit): string {
  const means = (['ns', 'us', 'ms', 's'] as const).map(
    (each) => `${formatQuantity('time', (meanNs * UNIT_NS[each]) / UNIT_NS[unit], 3)} with ${each}`,
  );
  return `which unit is ${source} in? The file does not say, and ${unit} is hard to believe here: the mean would be ${means.join(', ')}; give the right one, as in \`cpu: { unit: … }\``;
}

export function checkPlausible(durationsNs: Float64Array, guess: GuessedUnit): void {
  const meanNs = sum(durationsNs) / durationsNs.length;
  const tiny = guess.unit === 'us' ? sum(durationsNs, (ns) => Number(ns < SHORTEST_NS)) : 0;
  const areManyTiny = meanNs > 0 && tiny > durationsNs.length / 10;
  const isAbsurd = areManyTiny || (meanNs > 0 && meanNs < SHORTEST_NS) || meanNs > guess.longestNs;
  if (isAbsurd) throw new TraceError(['cpu', 'unit'], question(meanNs, guess));
}
