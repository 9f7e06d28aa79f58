// When `vllm bench serve` sent each request, for the versions that do not save it.
import { bisectLeft, cumsum, max } from 'd3-array';
import { NumpyRandom } from './numpy-random';

/** The benchmark's settings, and how long it took. Times are in seconds. */
export interface Pacing {
  rate: number;
  burstiness: number;
  concurrency: number;
  duration: number;
}

export interface Arrivals {
  seconds: number[];
  /** How they were found, for the user. */
  remark: string;
  /** They have the benchmark's rate, but are not the times at which its requests were sent. */
  areDrawn: boolean;
}

/** vLLM's `--seed`, which the file does not have. */
const DEFAULT_SEED = 0;
/** The client's sleep after each request may overrun by this much, and its start and end take a moment too. */
const OVERRUN = 0.002;
const OVERHEAD = 0.1;

/** A request that is due waits until fewer than `concurrency` are under way. */
function sentAt(due: number[], latencies: number[], concurrency: number): number[] {
  if (concurrency >= due.length) return due;
  const ends = Array<number>(concurrency).fill(0);
  return due.map((time, request) => {
    const sent = Math.max(time, ends.shift() ?? 0);
    ends.splice(bisectLeft(ends, sent + latencies[request]), 0, sent + latencies[request]);
    return sent;
  });
}

/**
 * Repeats the benchmark's own draws. They were the true ones if the last request then ends when the benchmark did.
 * `latencies` are in the order in which the requests were sent.
 */
export function arrivalsOf(latencies: number[], { rate, burstiness, concurrency, duration }: Pacing): Arrivals {
  const { length } = latencies;
  const missing = 'the file has no arrival times';
  if (rate === Infinity) {
    const how = concurrency < length ? 'each request is sent when an earlier one ends' : 'all are sent at once';
    const seconds = sentAt(Array<number>(length).fill(0), latencies, concurrency);
    return { seconds, remark: `${missing}, and its rate is unlimited, so ${how}`, areDrawn: false };
  }
  const random = new NumpyRandom(DEFAULT_SEED);
  const gaps = latencies.map(() => (burstiness === Infinity ? 1 : random.gamma(burstiness) / burstiness) / rate);
  const sums = [...cumsum(gaps)];
  const endOf = (due: number[]): number =>
    max(sentAt(due, latencies, concurrency), (time, request) => time + latencies[request]) ?? 0;
  // Older versions sleep after each request. Newer ones sleep before it, and scale the gaps to the exact rate.
  const slept = (overrun: number): number[] => [0, ...sums.slice(0, -1)].map((time, at) => time + at * overrun);
  const scaled = sums.map((time) => (time * length) / rate / sums[length - 1]);
  const late = duration - endOf(slept(0));
  const repeated =
    Math.abs(duration - endOf(scaled)) < OVERHEAD
      ? scaled
      : late > -0.01 && late < OVERHEAD + OVERRUN * length
        ? slept(Math.max(0, Math.min(OVERRUN, late / length)))
        : undefined;
  const remark = repeated
    ? `${missing}, so they are drawn again as vLLM draws them with its default seed, which agrees with the benchmark's duration`
    : `${missing}, and vLLM's default seed does not give them, so they are drawn at the benchmark's rate; bursts then fall elsewhere than they did, and a newer vLLM saves \`start_times\``;
  return { seconds: sentAt(repeated ?? scaled, latencies, concurrency), remark, areDrawn: !repeated };
}
