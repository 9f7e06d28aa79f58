// Simulates a benchmark's requests on a candidate server, and compares their times with the recorded ones.
import { max, mean, range, sum } from 'd3-array';
import { RunLimitError } from '../../../engine/limits';
import type { RunResult } from '../../../engine/result';
import { type RunHooks, simulate } from '../../../engine/run';
import { FIRST_TOKEN, TOKEN_GAP } from '../../../engine/timings';
import { tokenGapNs } from '../../../engine/trace-options';
import type { Mapping } from '../../../scenario/data';
import type { BenchmarkRun } from '../../../traces/benchmark';
import type { Batches, ServedRows } from '../../../traces/fit/batches';
import type { Residual } from '../least-squares';
import { checked } from '../trials';

/** How many replicas answered, and how requests reached them, where that was not given. */
export interface Deployment {
  replicas?: number;
  policy?: 'round-robin';
}
/** The times of a step and the `wait` before it, in nanoseconds, and the limits of a batch. */
export type Server = Partial<Record<Time | Limit, number>> & Deployment;
export const TIMES = ['step', 'perToken', 'perRequest', 'perContext', 'wait'] as const;
export const LIMITS = ['batchTokens', 'batchRequests', 'cacheTokens'] as const;
export type Time = (typeof TIMES)[number];
export type Limit = (typeof LIMITS)[number];

export type SeenRun = BenchmarkRun & { batches: Batches };

const MOST_LOST = 0.03;

/** Whether so many of its requests failed that the others met a load which the file does not show. */
export function hasHiddenLoad({ lost, read }: BenchmarkRun): boolean {
  return lost > MOST_LOST * (lost + read.trace.arrivalsNs.length);
}

/** Undefined where the scenario cannot run. */
export function replayed(settings: Mapping, rows: ServedRows, onTime?: RunHooks['onTime']): RunResult | undefined {
  const { arrivalsNs, promptTokens, outputTokens } = rows;
  const trace = { arrivalsNs, promptTokens, outputTokens };
  const { scenario } = checked({ settings, rowsOf: () => trace }).valid ?? {};
  try {
    return scenario && simulate(scenario, 0, { traces: () => trace, onTime, buckets: 2 });
  } catch (error) {
    if (error instanceof RunLimitError) return undefined;
    throw error;
  }
}

export function rowsBetween(rows: ServedRows, from: number, to: number): ServedRows {
  const fields = Object.entries(rows) as [string, Float64Array][];
  const part = Object.fromEntries(fields.map(([field, values]) => [field, values.slice(from, to)]));
  return { ...rows, ...part, arrivalsNs: part.arrivalsNs.map((ns) => ns - rows.arrivalsNs[from]) };
}

const NEAR_PEAK = 0.9;
const GROUP = 25;
const MOST_GROUPS = { byArrival: 12, byPrompt: 6 };
/** A first token's time depends on luck more than a mean gap does. The means of a whole run count most. */
const WEIGHTS = { firstToken: 0.5, tokenGap: 1, whole: 3 };
const HOPELESS = 10;

function split(rows: number[], most: number): number[][] {
  const count = Math.max(1, Math.min(most, Math.floor(rows.length / GROUP)));
  const bound = (at: number): number => Math.round((at * rows.length) / count);
  return range(count).map((at) => rows.slice(bound(at), bound(at + 1)));
}

/** Up to `most` requests of a run, in groups whose mean times are compared. */
export class Trial {
  private readonly rows: ServedRows;
  private readonly rowAt = new Map<number, number>();
  private readonly judged: number[];
  private readonly groups: number[][];
  private readonly recorded: number[];

  constructor({ read: { trace }, batches, areArrivalsDrawn }: SeenRun, most: number) {
    const { length } = trace.arrivalsNs;
    // No queue can have built up before the batch first nears its largest, so the server can start empty there.
    const peak = max(batches.requests) ?? 1;
    const busy = batches.requests.findIndex((requests) => requests >= NEAR_PEAK * peak);
    const from = Math.max(0, Math.min(length - most, busy - Math.floor(most / 2)));
    const rows = (this.rows = rowsBetween(trace, from, from + most));
    const { arrivalsNs, promptTokens, firstTokenNs } = rows;
    // A request is known by its arrival, so no two may share one.
    for (const row of arrivalsNs.keys()) {
      if (row > 0) arrivalsNs[row] = Math.max(arrivalsNs[row], arrivalsNs[row - 1] + 1);
      this.rowAt.set(arrivalsNs[row], row);
    }
    const margin = Math.floor(Math.min(3 * peak, most / 4));
    this.judged = range(from > 0 ? margin : 0, arrivalsNs.length - (from + most < length ? margin : 0));
    const byPrompt = this.judged.toSorted((a, b) => promptTokens[a] - promptTokens[b]);
    this.groups = [
      ...split(this.judged, areArrivalsDrawn ? 1 : MOST_GROUPS.byArrival),
      ...split(byPrompt, MOST_GROUPS.byPrompt),
    ];
    this.recorded = this.meansOf(
      firstTokenNs,
      firstTokenNs.map((_, row) => tokenGapNs(rows, row)),
    );
  }

  /** How far the scenario is from the recording: for each mean, about its error as a share. */
  residuals(settings: Mapping): Residual[] {
    const [firstNs, gapNs] = range(2).map(() => new Float64Array(this.rows.arrivalsNs.length).fill(NaN));
    replayed(settings, this.rows, (timing, timeNs, arrivedAtNs) => {
      const times = timing.id === FIRST_TOKEN.id ? firstNs : timing.id === TOKEN_GAP.id ? gapNs : undefined;
      if (times) times[this.rowAt.get(arrivedAtNs) ?? -1] = timeNs;
    });
    const inGroups = 2 * this.groups.length;
    return this.meansOf(firstNs, gapNs).map((ns, at) => {
      if (!(this.recorded[at] > 0)) return { error: 0, weight: 0 };
      const weight = at >= inGroups ? WEIGHTS.whole : at % 2 === 0 ? WEIGHTS.firstToken : WEIGHTS.tokenGap;
      return { error: ns > 0 ? Math.log(ns / this.recorded[at]) : HOPELESS, weight };
    });
  }

  /** Each group's first token and gap, and then the same and the latency for all. */
  private meansOf(firstNs: Float64Array, gapNs: Float64Array): number[] {
    const { judged, groups, rows } = this;
    const pairs = [...groups, judged].flatMap((group) =>
      [firstNs, gapNs].map((times) => mean(group, (row) => times[row]) ?? NaN),
    );
    const latencyNs = sum(judged, (row) => firstNs[row] + (gapNs[row] || 0) * (rows.outputTokens[row] - 1));
    return [...pairs, latencyNs / judged.length];
  }
}
