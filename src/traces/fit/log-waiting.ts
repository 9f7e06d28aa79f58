// Subtracts queueing time from a log's durations, which leaves the work. That is exact for fine timestamps, and an
// estimate for whole seconds.
import { sum } from 'd3-array';
import TinyQueue from 'tinyqueue';
import { Random } from '../../engine/kernel/random';
import { isFailure, serverIn, type Trace } from '../../engine/trace-options';
import { spread } from '../../engine/traces';
import type { TraceResult } from '../rows/pass';
import { type Contradiction, contradictionInWords, type Stays, takeWaitingOut } from './waiting';

/** The estimate replays this many rows a dozen times. */
const ROWS_REPLAYED = 200_000;
const STEPS = 12;
/**
 * If at least this share of the durations is work, they mostly reflect each request and not its queue, and are not
 * shuffled.
 */
const MOSTLY_WORK = 0.9;

export function staysOf({ arrivalsNs, cpuNs, outcomes, leadsNs }: TraceResult['trace']): Stays {
  return { arrivalsNs, takenNs: cpuNs as Float64Array, leadsNs, serverOf: (stay) => serverIn(outcomes?.[stay] ?? 0) };
}

/**
 * Replaces `cpuNs` by the work. Rows with equal timestamps may be reordered, and with `movesOutcomes` their outcomes
 * move too. Returns any doubt to tell the user.
 */
export function takeWaitingOutOfLog(
  { trace, spreadNs }: TraceResult,
  cores: number,
  movesOutcomes = false,
): Contradiction | string | undefined {
  const stays = staysOf(trace);
  if (!spreadNs) {
    const contradiction = takeWaitingOut(stays, cores);
    if (!trace.ioNs && !trace.payloadBytes && !trace.keys) orderTies(stays, movesOutcomes ? trace.outcomes : undefined);
    return contradiction;
  }
  const random = new Random('waiting');
  const { takenNs } = stays;
  const shareOfWork = (): number => {
    const [arrivalsNs, cpuNs, outcomes] = [trace.arrivalsNs, takenNs, trace.outcomes].map((values) =>
      values?.slice(0, ROWS_REPLAYED),
    );
    return shareThatReproduces(staysOf(spread({ arrivalsNs, cpuNs, outcomes } as Trace, spreadNs, random)), cores);
  };
  let share = shareOfWork();
  if (share < MOSTLY_WORK) {
    // Requests that waited in one queue are all long. Replayed together as work they would queue far too much, so the
    // durations are shuffled.
    for (let row = takenNs.length - 1; row > 0; row--) {
      const other = random.below(row + 1);
      if (isFailure(trace.outcomes?.[row] ?? 0) || isFailure(trace.outcomes?.[other] ?? 0)) continue;
      [takenNs[row], takenNs[other]] = [takenNs[other], takenNs[row]];
    }
    share = shareOfWork();
  }
  for (let row = 0; row < takenNs.length; row++) takenNs[row] = Math.round(takenNs[row] * share);
  const estimate = `${Math.round(100 * share)}% of each duration is taken as work, since that reproduces the mean latency`;
  return `whole seconds do not show who waited for whom, so the work is an estimate: ${estimate}; log milliseconds (nginx's \`$msec\`) for an exact one`;
}

export function doubtInWords(doubt: Contradiction | string, cores: number): string {
  return typeof doubt === 'string' ? doubt : contradictionInWords(doubt, cores);
}

/**
 * A log lists rows with equal timestamps in the order in which they ended. This sorts them by which server was used
 * longest ago, so that a round-robin replay sends each to the server that it had.
 */
function orderTies({ arrivalsNs, takenNs, serverOf }: Stays, outcomes?: Float64Array): void {
  const lastTurns: number[] = [];
  for (let first = 0, end = 1; first < arrivalsNs.length; first = end++) {
    while (arrivalsNs[end] === arrivalsNs[first]) end++;
    if (end === first + 1) {
      lastTurns[serverOf(first)] = first;
      continue;
    }
    const tied = Array.from({ length: end - first }, (_, at) => ({
      server: serverOf(first + at),
      workNs: takenNs[first + at],
      outcome: outcomes?.[first + at] ?? 0,
    }));
    tied.sort((a, b) => (lastTurns[a.server] ?? -1) - (lastTurns[b.server] ?? -1));
    tied.forEach(({ server, workNs, outcome }, at) => {
      if (outcomes) outcomes[first + at] = outcome;
      takenNs[first + at] = workNs;
      lastTurns[server] = first + at;
    });
  }
}

/** The share of each duration that, replayed as work, gives the measured mean. */
function shareThatReproduces(stays: Stays, cores: number): number {
  const measuredNs = sum(stays.takenNs);
  let [low, high] = [0, 1];
  for (let step = 0; step < STEPS; step++) {
    const share = (low + high) / 2;
    if (replayedNs(stays, cores, share) > measuredNs) high = share;
    else low = share;
  }
  return high;
}

/** The sum of the latencies. */
function replayedNs({ arrivalsNs, takenNs, serverOf }: Stays, cores: number, share: number): number {
  const ends: TinyQueue<number>[] = [];
  let sumNs = 0;
  for (let stay = 0; stay < arrivalsNs.length; stay++) {
    const busy = (ends[serverOf(stay)] ??= new TinyQueue());
    const startNs = busy.length < cores ? arrivalsNs[stay] : Math.max(arrivalsNs[stay], busy.pop() as number);
    const atNs = startNs + share * takenNs[stay];
    busy.push(atNs);
    sumNs += atNs - arrivalsNs[stay];
  }
  return sumNs;
}
