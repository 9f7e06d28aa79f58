// What a benchmark's own times show of its batches. A request is in one from its first token to its last.
import { bisectRight, max, median, quantile, range, sum } from 'd3-array';
import { tokenGapNs, type Trace } from '../../engine/trace-options';

/** `cpuNs` has the latencies. */
export type ServedRows = Trace & Required<Pick<Trace, 'promptTokens' | 'outputTokens' | 'firstTokenNs' | 'cpuNs'>>;

/** The means over the time in which one request got its tokens, for all replicas together. */
export interface Decoding {
  gapNs: number;
  requests: number;
  /** The tokens that those requests held. */
  context: number;
  /** The tokens of new prompts, for each step. */
  prefilled: number;
}

export interface Batches {
  /** For each request with more than one token. */
  decodings: Decoding[];
  /** By row: the requests in the batch, and the tokens that they held, just after it joined. */
  requests: Float64Array;
  held: Float64Array;
  /** Whether some requests waited long, while more were under way than the batch ever had. */
  mayBeLimited: boolean;
  /** What the batch usually held when the requests that had waited longest joined it. */
  heldWhenFull: number;
  /** How much later the first token comes for each token of the prompt, where no queue or noise hides that. */
  promptNs?: number;
  /** The same, more roughly, as long as most requests did not queue. */
  roughPromptNs?: number;
}

/** A first token that takes more steps than this has been in a queue, or has a very long prompt. */
const QUEUED_STEPS = 8;
const NEARLY_ALL = 0.95;
/** A first token's time varies by about a step. This keeps the noise of a slope under a step for 4,000 tokens. */
const LEAST_CONTRAST = 4000;

/** Compares the quarter of the requests with the longest prompts to that with the shortest. */
function promptNsIn({ promptTokens, firstTokenNs }: ServedRows): number | undefined {
  const byPrompt = range(promptTokens.length).sort((a, b) => promptTokens[a] - promptTokens[b]);
  const quarter = Math.ceil(byPrompt.length / 4);
  const [tokens, ns] = [promptTokens, firstTokenNs].map((values) => {
    const [short, long] = [byPrompt.slice(0, quarter), byPrompt.slice(-quarter)].map(
      (rows) => median(rows, (row) => values[row]) ?? 0,
    );
    return long - short;
  });
  return tokens * Math.sqrt(byPrompt.length) > LEAST_CONTRAST ? Math.max(0, ns / tokens) : undefined;
}

export function batchesIn(rows: ServedRows): Batches {
  const { arrivalsNs, firstTokenNs, cpuNs, promptTokens, outputTokens } = rows;
  const { length } = arrivalsNs;
  // Event 2 × row is its first token, and the next its last.
  const atNs = Float64Array.from(
    range(2 * length),
    (at) => arrivalsNs[at >> 1] + (at & 1 ? cpuNs : firstTokenNs)[at >> 1],
  );
  const batches: Omit<Batches, 'mayBeLimited' | 'heldWhenFull'> = {
    decodings: [],
    requests: new Float64Array(length),
    held: new Float64Array(length),
  };
  const totals = { requests: 0, context: 0, prefilled: 0 };
  const atJoining = new Map<number, typeof totals>();
  let [nowNs, running, held, tokensPerNs] = [0, 0, 0, 0];
  for (const event of range(2 * length).sort((a, b) => atNs[a] - atNs[b] || a - b)) {
    const [row, passedNs] = [event >> 1, atNs[event] - nowNs];
    totals.requests += running * passedNs;
    totals.context += (held + (tokensPerNs * passedNs) / 2) * passedNs;
    held += tokensPerNs * passedNs;
    nowNs = atNs[event];
    const gapNs = tokenGapNs(rows, row);
    const [sign, steps] = [event & 1 ? -1 : 1, gapNs > 0 ? outputTokens[row] - 1 : 0];
    running += sign;
    held += sign * promptTokens[row] - (event & 1 ? steps : 0);
    if (steps > 0) tokensPerNs += sign / gapNs;
    const before = atJoining.get(row);
    if (!before) {
      totals.prefilled += promptTokens[row];
      atJoining.set(row, { ...totals });
      [batches.requests[row], batches.held[row]] = [running, held];
    } else if (atJoining.delete(row) && steps > 0) {
      batches.decodings.push({
        gapNs,
        requests: (totals.requests - before.requests) / (gapNs * steps),
        context: (totals.context - before.context) / (gapNs * steps),
        prefilled: (totals.prefilled - before.prefilled) / steps,
      });
    }
  }
  const usualGapNs = median(batches.decodings, ({ gapNs }) => gapNs) ?? 0;
  const hasQueued = (quantile(firstTokenNs, 0.98) ?? 0) > QUEUED_STEPS * usualGapNs;
  const endsNs = arrivalsNs.map((ns, row) => ns + cpuNs[row]).sort();
  const mostUnderWay = max(arrivalsNs, (ns, row) => row + 1 - bisectRight(endsNs, ns)) ?? 0;
  const mayBeLimited = hasQueued && (max(batches.requests) ?? 0) < NEARLY_ALL * mostUnderWay;
  const longNs = quantile(firstTokenNs, 0.9) ?? 0;
  const heldWhenFull = median(batches.held.filter((_, row) => firstTokenNs[row] >= longNs)) ?? 0;
  const roughPromptNs =
    (median(firstTokenNs) ?? 0) > QUEUED_STEPS * usualGapNs && hasQueued ? undefined : promptNsIn(rows);
  return { ...batches, mayBeLimited, heldWhenFull, promptNs: hasQueued ? undefined : roughPromptNs, roughPromptNs };
}

/** The share of the variance of the token gaps that is left by a regression on what else was in their batches. */
export function unexplainedIn(rows: ServedRows): number {
  const { decodings } = batchesIn(rows);
  const dot = (a: number[], b: number[]): number => sum(a, (value, at) => value * b[at]);
  const without = (values: number[], axis: number[]): number[] => {
    const factor = dot(values, axis) / dot(axis, axis) || 0;
    return values.map((value, at) => value - factor * axis[at]);
  };
  const axes = [decodings.map(() => 1)];
  const leftOf = (key: keyof Decoding): number[] =>
    axes.reduce(
      without,
      decodings.map((each) => each[key]),
    );
  const before = leftOf('gapNs');
  for (const key of ['requests', 'prefilled', 'context'] as const) axes.push(leftOf(key));
  const after = leftOf('gapNs');
  return dot(after, after) / dot(before, before);
}
