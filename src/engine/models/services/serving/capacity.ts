// What a model server can do at most, from the means of its requests' tokens.
import type { GraphServing } from '../../../call-graph';
import { meanOf, meanSquareOf } from '../../../quantities/distribution';
import type { ClientOptions } from '../scenario/options';
import type { BatchingOptions } from './options';
import { drawnCount } from './prompts';

/** The means over one client's requests. */
export interface MeanTokens {
  /** With the prefix. */
  prompt: number;
  /** The part of that which other requests have too. */
  shared: number;
  output: number;
  /** The sum over a request's steps of the tokens that it has computed. */
  context: number;
}

/** Some of the requests to a model server. */
export interface RequestMix {
  perSecond: number;
  tokens: MeanTokens;
  /** The share of their shared tokens that are cached. */
  hitShare: number;
  /** How many different prefixes they have. */
  prefixes: number;
}

/** Of one replica at speed 1. */
type Saturation = Omit<GraphServing, 'load' | 'isAtBest'>;

export function meanTokensOf({ tokens = {}, trace }: ClientOptions): MeanTokens {
  const { meanPrompt = 0, meanOutput = 0, meanContext = 0, meanReused = 0 } = trace?.facts.tokens ?? {};
  const [drawnPrefix, drawnPrompt, drawnOutput] = [tokens.prefix, tokens.prompt, tokens.output].map(drawnCount);
  const prefix = drawnPrefix ? meanOf(drawnPrefix) : 0;
  const own = drawnPrompt ? meanOf(drawnPrompt) : meanPrompt;
  const output = drawnOutput ? meanOf(drawnOutput) : meanOutput;
  const ownContext = drawnOutput
    ? output * own + meanSquareOf(drawnOutput) / 2
    : meanContext + output * (own - meanPrompt);
  return { prompt: prefix + own, shared: prefix + meanReused, output, context: ownContext + output * prefix };
}

/** How long a request takes that has the replica to itself, at speed 1, if nothing is cached. */
export function aloneNs({ prompt, output, context }: MeanTokens, options: BatchingOptions): number {
  const { step, perToken, perRequest, perContext, batchTokens } = options;
  const steps = Math.ceil(prompt / batchTokens) + output - 1;
  return (step + perRequest) * steps + perToken * (prompt + output - 1) + perContext * context;
}

/** A replica is saturated when its batch is as large as it can be, since that spreads `step` over the most requests. */
export function saturationOf(loads: readonly RequestMix[], options: BatchingOptions): Saturation {
  const { step, perToken, perRequest, perContext, batchTokens, batchRequests, cacheTokens = Infinity } = options;
  const perSecond = loads.reduce((total, load) => total + load.perSecond, 0);
  const mean = (of: (tokens: MeanTokens, load: RequestMix) => number): number =>
    loads.reduce((total, load) => total + (load.perSecond / perSecond) * of(load.tokens, load), 0);
  const output = mean((tokens) => tokens.output);
  const context = mean((tokens) => tokens.context);
  const computed = mean(({ prompt, shared }, { hitShare }) => prompt - hitShare * shared) + output - 1;
  /** Requests that run at once hold one copy of a prefix. */
  const heldBy = (batch: number): number =>
    mean((tokens, { perSecond: own, prefixes }) => {
      const running = (batch * (own / perSecond) * tokens.output) / output;
      const copies = prefixes === Infinity ? 1 : (prefixes / running) * -Math.expm1(-running / prefixes);
      return (batch * (tokens.context - (1 - copies) * tokens.shared * tokens.output)) / output;
    });
  const byCompute = Math.min(batchRequests, (batchTokens * output) / computed);
  const isOfMemory = heldBy(byCompute) > cacheTokens;
  let [fits, tooMany] = [isOfMemory ? Math.min(1, byCompute) : byCompute, byCompute];
  while (tooMany > fits * 1.001) {
    const middle = Math.sqrt(fits * tooMany);
    if (heldBy(middle) > cacheTokens) tooMany = middle;
    else fits = middle;
  }
  const requestsPerSecond = 1e9 / ((step / fits + perRequest) * output + perToken * computed + perContext * context);
  return {
    requestsPerSecond,
    outputPerSecond: requestsPerSecond * output,
    promptPerSecond: requestsPerSecond * mean(({ prompt }) => prompt),
    batch: fits,
    isOfMemory,
  };
}
