// What the import dialog shows of a parsed trace.
import { max, min } from 'd3-array';
import type { Finding } from '../engine/findings';
import type { Trace } from '../engine/trace-options';
import type { SkippedRows } from '../traces/preview';

const RATE_BARS = 80;
const DURATION_BARS = 40;

/** Rises when a correction changes what a file is read as, so that a workspace reads the file again. */
export const READER_VERSION = 4;

export interface TraceProfile {
  /** Absent for version 1. */
  readerVersion?: number;
  rowsRead: number;
  skipped: SkippedRows[];
  warnings: Finding[];
  /** The number of arrivals in each of several equal intervals. */
  arrivals: number[];
  /**
   * A histogram of CPU times on a log scale, from the shortest above 0 to the longest. The first bar also counts the
   * zeros.
   */
  durations?: { counts: number[]; shortestNs: number; longestNs: number };
}

function barsOf(values: Float64Array, bars: number, shareOf: (value: number) => number): number[] {
  const counts = Array<number>(bars).fill(0);
  for (const value of values) counts[Math.max(0, Math.min(bars - 1, Math.floor(shareOf(value) * bars) || 0))]++;
  return counts;
}

export function shapesOf({ arrivalsNs, cpuNs }: Trace): Pick<TraceProfile, 'arrivals' | 'durations'> {
  const spanNs = arrivalsNs[arrivalsNs.length - 1];
  const bars = Math.min(RATE_BARS, Math.ceil(arrivalsNs.length / 4));
  const arrivals = barsOf(arrivalsNs, bars, (atNs) => atNs / spanNs);
  if (!cpuNs) return { arrivals };
  const longestNs = max(cpuNs) ?? 0;
  const shortestNs = min(cpuNs, (ns) => ns || undefined) ?? 0;
  const range = Math.log(longestNs / shortestNs);
  const counts = barsOf(cpuNs, range > 0 ? DURATION_BARS : 1, (ns) => Math.log(ns / shortestNs) / range);
  return { arrivals, durations: { counts, shortestNs, longestNs } };
}
