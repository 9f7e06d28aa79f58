// Turns the measured rows of a recording into the trace that a scenario replays.
import { max, sum } from 'd3-array';
import { quoted, suggestion } from '../engine/options';
import { RowEnding, endingIn, serverIn, type Trace, type TraceReading } from '../engine/trace-options';
import { backendsOf } from './backends';
import { TraceError } from './error';
import { takeWaitingOutOfLog } from './fit/log-waiting';
import type { Contradiction } from './fit/waiting';
import { SafeNames } from './names';
import { releaseRows, type Rows } from './rows/collector';
import type { TraceResult } from './rows/pass';
import { type Pauses, pausesIn } from './together';

/** A copy of the rows whose outcomes are wanted. Their arrivals count from the same instant as before. */
export function rowsWith(rows: Rows, isWanted: (outcome: number) => boolean): Rows {
  const { outcomes = new Float64Array() } = rows;
  const { blockParents, ...byRow } = rows;
  const fields = Object.entries(byRow) as [keyof Rows, Float64Array][];
  const wanted = new Uint32Array(sum(outcomes, (outcome) => Number(isWanted(outcome))));
  for (let row = 0, at = 0; at < wanted.length; row++) if (isWanted(outcomes[row])) wanted[at++] = row;
  const copyOf = (values: Float64Array): Float64Array => new Float64Array(wanted).map((row) => values[row]);
  return { ...rows, ...Object.fromEntries(fields.map(([field, values]) => [field, copyOf(values)])) };
}

/** Shortens each pause in the recording to just long enough for the requests before it to end. */
function skipPauses({ arrivalsNs }: Rows, { after, gapNs }: Pauses, measured: Rows): void {
  const longestNs = max(measured.cpuNs ?? []) ?? 0;
  let [skippedNs, next] = [0, 0];
  for (let row = 0; row < arrivalsNs.length; row++) {
    for (; arrivalsNs[row] >= measured.arrivalsNs[after[next]]; next++) {
      const pauseNs = measured.arrivalsNs[after[next]] - measured.arrivalsNs[after[next] - 1];
      skippedNs += Math.max(0, Math.floor(pauseNs - longestNs - gapNs));
    }
    arrivalsNs[row] -= skippedNs;
  }
}

function serversOf({ servers }: TraceResult, name: string, { keepNames }: TraceReading): Set<number> {
  const { all } = backendsOf(servers, new SafeNames(keepNames));
  const backend = all.find((each) => each.name === name);
  if (backend) return new Set(backend.servers);
  const fix = suggestion(
    name,
    all.map((each) => each.name),
  );
  throw new TraceError(['service', 'name'], `the recording has no service ${quoted(name)}; ${fix}`);
}

export interface Replay extends TraceResult {
  trace: Trace;
  /** Why `cores` looks wrong, or how the work was estimated. */
  doubt?: Contradiction | string;
}

/**
 * With `isSpent`, the caller is done with `measured`, whose memory is then reused or freed. Otherwise it is left
 * unchanged.
 */
export function replayOf(measured: TraceResult, reading: TraceReading, isSpent = false): Replay {
  const { service: { name } = {}, cores, keepsFailures, time } = reading;
  const servers = name === undefined ? undefined : serversOf(measured, name, reading);
  const shed = keepsFailures ? undefined : measured.shed;
  const isWanted = (outcome: number): boolean =>
    (servers?.has(serverIn(outcome)) ?? true) && !(shed && measured.servers[serverIn(outcome)].isProxy);
  const pauses = time?.skipPauses ? pausesIn(measured.trace.arrivalsNs) : undefined;
  const whole = measured.trace;
  const copied = (isChanged: unknown, values?: Float64Array): Float64Array | undefined =>
    isChanged && !isSpent ? values?.slice() : values;
  const rows: Rows =
    servers || shed || pauses
      ? rowsWith(whole, isWanted)
      : { ...whole, cpuNs: copied(cores, whole.cpuNs), outcomes: copied(keepsFailures, whole.outcomes) };
  const doubt = cores ? takeWaitingOutOfLog({ ...measured, trace: rows }, cores, keepsFailures) : undefined;
  if (pauses) skipPauses(rows, pauses, whole);
  const { outcomes, leadsNs, users, queuedNs, ...trace } = rows;
  if (keepsFailures)
    outcomes?.forEach(
      (outcome, row) =>
        (outcomes[row] = measured.servers[serverIn(outcome)].isProxy ? RowEnding.TurnedAway : endingIn(outcome)),
    );
  if (isSpent)
    releaseRows(
      rows.arrivalsNs === whole.arrivalsNs ? { leadsNs, users, queuedNs, ...(!keepsFailures && { outcomes }) } : whole,
    );
  return {
    ...measured,
    trace: keepsFailures ? { ...trace, outcomes } : trace,
    skipped: [...measured.skipped, ...(shed ? [shed] : [])],
    doubt,
  };
}
