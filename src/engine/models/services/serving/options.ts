import { z } from 'zod';
import { factor, label, positiveQuantity, quantity, section, wholeNumber } from '../../../options';
import { distribution } from '../../../quantities/distribution-options';
import { TOKEN_LIMIT } from '../../../trace-options';

export const batchingOption = section({
  step: positiveQuantity('time').describe('What every step takes, however little it computes.'),
  perToken: quantity('time').prefault(0).describe('Added to a step for each token that it computes.'),
  perRequest: quantity('time').prefault(0).describe('Added to a step for each request in it.'),
  perContext: quantity('time')
    .prefault(0)
    .describe('Added to a step for each token that its requests have computed at its end, cached ones included.'),
  batchTokens: wholeNumber(1, 1e9)
    .default(8192)
    .describe("The most tokens that one step computes, as vLLM's `--max-num-batched-tokens`."),
  batchRequests: wholeNumber(1, 1e6)
    .default(1024)
    .describe("The most requests that run at once, as vLLM's `--max-num-seqs`."),
  cacheTokens: wholeNumber(1, 1e12)
    .optional()
    .describe("The size of each replica's KV cache, in tokens. Defaults to no limit."),
  block: wholeNumber(1, 4096).default(16).describe('Memory is taken and cached in blocks of this many tokens.'),
  prefixCache: z.boolean().default(true).describe('Whether a request reuses the cached blocks that it begins with.'),
}).refine(({ cacheTokens = Infinity, block }) => cacheTokens >= block, {
  path: ['cacheTokens'],
  message: 'must hold at least one `block`',
});

const column = label().describe("The column of the client's trace that holds it.");
const count = z.union([distribution('count'), section({ column })]).optional();

export const tokensOption = section({
  prompt: count.describe('The tokens that each request sends: a count, a distribution, or a `column` of its trace.'),
  output: count.describe('The tokens that are generated for it, in the same forms.'),
  oneOf: z
    .array(
      section({
        weight: factor().default(1).describe('The relative chance of this kind.'),
        prompt: distribution('count').describe('The tokens that such a request sends.'),
        output: distribution('count').describe('The tokens that are generated for it.'),
      }),
    )
    .min(1)
    .max(100)
    .optional()
    .describe('Instead of `prompt` and `output`: kinds of request, for outputs that depend on their prompts.'),
  prefix: distribution('count')
    .optional()
    .describe(
      'More tokens that stand before the prompt, and are the same for all requests of one `key`. A distribution is drawn once for each key. Defaults to 0.',
    ),
  blocks: section({
    column,
    size: wholeNumber(1, TOKEN_LIMIT).describe("The tokens in each of the list's blocks."),
  })
    .optional()
    .describe("A list in the trace that names each block of the prompt, as Mooncake's `hash_ids` does."),
});

export type BatchingOptions = z.output<typeof batchingOption>;
export type TokensOptions = z.output<typeof tokensOption>;
