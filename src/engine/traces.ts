// A trace as the models see it: its options, its summary, and its rows.
import { z } from 'zod';
import type { Random, Streams } from './kernel/random';
import { factor, label, section } from './options';
import { readingKeys, type Trace, TRACE_LIMITS } from './trace-options';
import { rearranged, sortStably } from './workload/sorting';

/** Those with an entry for each row. */
const ROW_FIELDS = [
  'arrivalsNs',
  'cpuNs',
  'ioNs',
  'payloadBytes',
  'keys',
  'outcomes',
  'promptTokens',
  'outputTokens',
  'firstTokenNs',
  'lastBlocks',
] as const satisfies (keyof Trace)[];

/** In the order in which they are hashed. */
export const TRACE_FIELDS = [...ROW_FIELDS, 'blockParents'] as const;

/** Who a recording's rows belong to. Each row is a visit, and those that a client made are its requests. */
const recorded = z.object({
  requests: z.number().int().min(1),
  clients: z.array(label()).min(1).max(10_000),
  services: z
    .array(z.object({ name: label(), replicas: z.number().int().min(1).max(TRACE_LIMITS.servers) }))
    .min(1)
    .max(TRACE_LIMITS.services),
});

export type Recorded = z.output<typeof recorded>;

/**
 * Packs a replica and a client into a recorded row's server number. Replicas are numbered across all services. A visit
 * that no client made uses the number after the last client's.
 */
export function placeOf(replica: number, replicas: number, client: number): number {
  return client * replicas + replica;
}

/** A count that the trace has no column for is 0 in each of these. */
const tokenFacts = z.object({
  meanPrompt: z.number().min(0),
  meanOutput: z.number().min(0),
  /** The mean of output × (prompt + output / 2): the context that a request's steps add up to. */
  meanContext: z.number().min(0),
  /** The mean of a row's prompt tokens that lie in blocks which an earlier row has too. */
  meanReused: z.number().min(0).optional(),
  /** The largest prompt and output of one row. */
  longest: z.number().min(0),
  /** Tokens in each of the blocks that the rows name. */
  blockSize: z.number().int().min(1).optional(),
});

export type TokenFacts = z.output<typeof tokenFacts>;

/** Undefined for rows that count no tokens. */
export function tokenFactsOf(rows: Trace, blockSize?: number): TokenFacts | undefined {
  const { promptTokens, outputTokens, arrivalsNs } = rows;
  if (!(promptTokens ?? outputTokens ?? blockSize)) return undefined;
  let [prompts, outputs, contexts, longest] = [0, 0, 0, 0];
  for (let row = 0; row < arrivalsNs.length; row++) {
    const [prompt, output] = [promptTokens?.[row] ?? 0, outputTokens?.[row] ?? 0];
    prompts += prompt;
    outputs += output;
    contexts += output * (prompt + output / 2);
    longest = Math.max(longest, prompt + output);
  }
  const [meanPrompt, meanOutput, meanContext] = [prompts, outputs, contexts].map((total) => total / arrivalsNs.length);
  const meanReused = blockSize && reusedTokens(rows, blockSize) / arrivalsNs.length;
  return { meanPrompt, meanOutput, meanContext, meanReused, longest, blockSize };
}

function reusedTokens({ lastBlocks, blockParents, promptTokens }: Trace, blockSize: number): number {
  const isSeen = new Uint8Array(blockParents?.length ?? 0);
  let total = 0;
  lastBlocks?.forEach((last, row) => {
    let reused = 0;
    for (let block = last; block > 0; block = blockParents?.[block] ?? 0) {
      reused += isSeen[block] * blockSize;
      isSeen[block] = 1;
    }
    total += Math.min(reused, promptTokens?.[row] ?? Infinity);
  });
  return total;
}

/** Enough to validate a scenario. A mean is present where the trace has that field. */
export const traceFacts = z.object({
  /** The hash of the parsed rows, under which the workspace stores them. */
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  /** Of the file that they came from. */
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  rows: z.number().int().min(1),
  /** No arrival is later than this, however it is spread. */
  spanNs: z.number().min(0),
  /** For coarse timestamps: each arrival is spread over this much time after its row's timestamp. */
  spreadNs: z.literal(1e9).optional(),
  meanCpuNs: z.number().min(0).optional(),
  meanIoNs: z.number().min(0).optional(),
  meanPayloadBytes: z.number().min(0).optional(),
  tokens: tokenFacts.optional(),
  recorded: recorded.optional(),
});

export type TraceFacts = z.output<typeof traceFacts>;

/** The rows that belong to a hash. */
export type TraceSource = (hash: string) => Trace;

const fileName = z.string().regex(/^\P{Cc}{1,1000}$/u, 'must be the name of a file');

export const traceKeys = section({
  file: z
    .union([fileName, z.array(fileName).min(1).max(TRACE_LIMITS.files)])
    .describe('An access log or a table, optionally gzipped, or a list of them. Relative to the scenario.'),
  sha256: z
    .string()
    .regex(/^[0-9a-f]{12,64}$/, 'must be the first 12 or more characters of a SHA-256 sum')
    .optional()
    .describe(
      "The start of the file's SHA-256 sum. It finds the trace after the file has moved, and refuses a changed one.",
    ),
  ...readingKeys,
  speedup: factor().default(1).describe('Divides the gaps between arrivals. Task times stay as they are.'),
});

/** Validation adds `facts`. */
export type TraceOptions = z.output<typeof traceKeys> & { facts: TraceFacts };

export const traceOption = traceKeys as unknown as z.ZodType<TraceOptions>;

const spreadByRun = new WeakMap<Streams, Map<string, Trace>>();

/** The rows that a run replays. Coarse arrivals are spread at random, by the run's seed. */
export function rowsOf(
  { facts: { hash, spreadNs } }: Pick<TraceOptions, 'facts'>,
  { traces, streams }: { traces: TraceSource; streams: Streams },
): Trace {
  if (!spreadNs) return traces(hash);
  const known = spreadByRun.get(streams) ?? new Map<string, Trace>();
  const rows = known.get(hash) ?? spread(traces(hash), spreadNs, streams(`spread/${hash}`));
  spreadByRun.set(streams, known.set(hash, rows));
  return rows;
}

export function spread(rows: Trace, overNs: number, random: Random): Trace {
  const arrivalsNs = rows.arrivalsNs.map((atNs) => atNs + random.below(overNs));
  const order = sortStably(arrivalsNs);
  const sorted: Trace = { ...rows, arrivalsNs };
  for (const field of ROW_FIELDS.slice(1)) {
    const values = rows[field];
    if (values && order) sorted[field] = rearranged(values.slice(), order);
  }
  return sorted;
}

/** When a row arrives in the run. */
export function replayedAtNs(arrivalNs: number, { speedup }: Pick<TraceOptions, 'speedup'>): number {
  return Math.round(arrivalNs / speedup);
}

/** The mean gap between arrivals over a run, including any idle time after the trace has ended. */
export function meanGapNs(trace: Pick<TraceOptions, 'speedup' | 'facts'>, durationNs: number): number {
  return Math.max(replayedAtNs(trace.facts.spanNs, trace), durationNs) / trace.facts.rows;
}
