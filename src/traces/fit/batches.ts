// What a benchmark's own times show of its batches. A request is in one from its first token to its last.
import { range } from 'd3-array';
import { tokenGapNs } from '../../engine/trace-options';
import type { ServedRows } from '../benchmark';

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
}

export function batchesIn(rows: ServedRows): Batches {
  const { arrivalsNs, firstTokenNs, cpuNs, promptTokens, outputTokens } = rows;
  const { length } = arrivalsNs;
  // Event 2 × row is its first token, and the next its last.
  const atNs = Float64Array.from(
    range(2 * length),
    (at) => arrivalsNs[at >> 1] + (at & 1 ? cpuNs : firstTokenNs)[at >> 1],
  );
  const batches: Batches = { decodings: [], requests: new Float64Array(length), held: new Float64Array(length) };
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
  return batches;
}
