// What a model server can do at most, from the means of its requests' tokens.
import type { GraphServing } from '../../../call-graph';
import { meanOf, meanSquareOf } from '../../../quantities/distribution';
import { sumOf } from '../results/tally';
import type { ClientOptions } from '../scenario/options';
import type { BatchingOptions } from './options';
import { drawnCount, kindsOf } from './prompts';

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
  /** Of so many of them on one replica: how many different prefixes they have, and the chance that the next has one of those. */
  prefixesAmong(requests: number): { distinct: number; hitShare: number };
}

/** Of one replica at speed 1. */
type Saturation = Omit<GraphServing, 'load' | 'isAtBest'>;

/** Memory is what ends first if a replica could do over this many times as much with more of it. */
const WORTHWHILE = 1.1;
/** More requests than any memory holds. */
const MANY = 1e12;

export function meanTokensByKind(client: ClientOptions): (MeanTokens & { share: number })[] {
  const { meanPrompt = 0, meanOutput = 0, meanContext = 0, meanReused = 0 } = client.trace?.facts.tokens ?? {};
  const drawnPrefix = drawnCount(client.tokens?.prefix);
  const prefix = drawnPrefix ? meanOf(drawnPrefix) : 0;
  return kindsOf(client).map(({ share, prompt: drawnPrompt, output: drawnOutput }) => {
    const own = drawnPrompt ? meanOf(drawnPrompt) : meanPrompt;
    const output = drawnOutput ? meanOf(drawnOutput) : meanOutput;
    const ownContext = drawnOutput
      ? output * own + meanSquareOf(drawnOutput) / 2
      : meanContext + output * (own - meanPrompt);
    return { share, prompt: prefix + own, shared: prefix + meanReused, output, context: ownContext + output * prefix };
  });
}

export function meanTokensOf(client: ClientOptions): MeanTokens {
  const kinds = meanTokensByKind(client);
  const mean = (key: keyof MeanTokens): number => sumOf(kinds, (kind) => kind.share * kind[key]);
  return { prompt: mean('prompt'), shared: mean('shared'), output: mean('output'), context: mean('context') };
}

/** How long a request takes that has the replica to itself, at speed 1, if nothing is cached. */
export function aloneNs({ prompt, output, context }: MeanTokens, options: BatchingOptions): number {
  const { step, perToken, perRequest, perContext, batchTokens } = options;
  const steps = Math.ceil(prompt / batchTokens) + output - 1;
  return (step + perRequest) * steps + perToken * (prompt + output - 1) + perContext * context;
}

/**
 * A replica is saturated when its batch is as large as it can be, since that spreads `step` over the most requests.
 * Its memory holds the latest so many requests, which bounds the batch and decides what is cached (Che's approximation).
 */
export function saturationOf(mixes: readonly RequestMix[], options: BatchingOptions): Saturation {
  const { step, perToken, perRequest, perContext, batchTokens, batchRequests, cacheTokens = Infinity } = options;
  const perSecond = sumOf(mixes, (mix) => mix.perSecond);
  const mean = (of: (tokens: MeanTokens, mix: RequestMix) => number): number =>
    sumOf(mixes, (mix) => (mix.perSecond / perSecond) * of(mix.tokens, mix));
  const output = mean((tokens) => tokens.output);
  const context = mean((tokens) => tokens.context);
  // A request is in the batch for as many steps as it has output.
  const partOf = (requests: number, mix: RequestMix): number =>
    (requests * mix.perSecond * mix.tokens.output) / (perSecond * output);
  const heldBy = (requests: number): number =>
    mixes.reduce((total, mix) => {
      const [{ tokens }, own] = [mix, partOf(requests, mix)];
      return (
        total + own * (tokens.context / tokens.output - tokens.shared) + mix.prefixesAmong(own).distinct * tokens.shared
      );
    }, 0);
  let [kept, tooMany] = [cacheTokens === Infinity ? MANY : 1, MANY];
  while (tooMany > kept * 1.001) {
    const middle = Math.sqrt(kept * tooMany);
    if (heldBy(middle) > cacheTokens) tooMany = middle;
    else kept = middle;
  }
  const computed =
    mean(({ prompt, shared }, mix) => prompt - mix.prefixesAmong(partOf(kept, mix)).hitShare * shared) + output - 1;
  const byCompute = Math.min(batchRequests, (batchTokens * output) / computed);
  const fits = Math.min(kept, byCompute);
  const rateAt = (batch: number): number =>
    1e9 / ((step / batch + perRequest) * output + perToken * computed + perContext * context);
  const requestsPerSecond = rateAt(fits);
  return {
    requestsPerSecond,
    outputPerSecond: requestsPerSecond * output,
    promptPerSecond: requestsPerSecond * mean(({ prompt }) => prompt),
    batch: fits,
    isOfMemory: rateAt(byCompute) > WORTHWHILE * requestsPerSecond,
  };
}
