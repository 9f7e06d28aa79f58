import { branch, type PathDraws, pathOf } from '../../../kernel/path-draws';
import { RunLimitError } from '../../../limits';
import { quoted } from '../../../options';
import { asCount, type Distribution } from '../../../quantities/distribution';
import { KeyedSampler } from '../../../quantities/keyed-sampler';
import { TOKEN_LIMIT, type Trace } from '../../../trace-options';
import type { ClientOptions } from '../scenario/options';
import type { TokensOptions } from './options';
import { Prompt, type SharedPart } from './prompt';

// Branches of a request's path.
const PROMPT = -4;
const OUTPUT = -5;
const PREFIXES = pathOf('prefixes');

const NOTHING_SHARED: readonly SharedPart[] = [];

export function drawnCount(count: TokensOptions['prompt']): Distribution | undefined {
  return count && 'type' in count ? asCount(count) : undefined;
}

/** Clients share prefixes if they write the same `prefix`, or take their blocks from the same rows. */
export function sharedTextOf({ tokens, trace }: ClientOptions): string {
  return trace?.facts.tokens?.blockSize ? trace.facts.hash : JSON.stringify(tokens?.prefix ?? 0);
}

/** Gives each request of one client its tokens. */
export class Prompts {
  private readonly prefix: KeyedSampler | undefined;
  private readonly prompt: KeyedSampler | undefined;
  private readonly output: KeyedSampler | undefined;

  /** `source` is the same for all clients with one `sharedTextOf`. */
  constructor(
    private readonly client: ClientOptions,
    private readonly source: number,
    private readonly rows: Trace | undefined,
    draws: PathDraws,
  ) {
    const { prefix, prompt, output } = client.tokens ?? {};
    [this.prefix, this.prompt, this.output] = [prefix, prompt, output]
      .map(drawnCount)
      .map((count) => count && new KeyedSampler(count, draws));
  }

  /** The serial number of a request from a trace is its row. */
  of({ serial, path, key }: Record<'serial' | 'path' | 'key', number>): Prompt {
    const { rows, source } = this;
    const own = this.count(this.prompt?.countAt(serial, branch(path, PROMPT)) ?? rows?.promptTokens?.[serial]);
    const output = this.count(this.output?.countAt(serial, branch(path, OUTPUT)) ?? rows?.outputTokens?.[serial]);
    if (rows?.lastBlocks) return new Prompt(own, output, this.blocksOf(rows, serial, own));
    const drawn = this.prefix?.countAt(key, PREFIXES) ?? 0;
    if (drawn === 0) return new Prompt(own, output, NOTHING_SHARED);
    const prefix = this.count(drawn);
    return new Prompt(prefix + own, output, [{ source, id: key, endsAtToken: prefix }]);
  }

  private count(drawn = 1): number {
    if (drawn <= TOKEN_LIMIT) return Math.max(1, drawn) | 0;
    throw new RunLimitError(
      `A request of ${quoted(this.client.name)} drew over the limit of ${TOKEN_LIMIT.toLocaleString('en')} tokens. ` +
        'Give its distribution a lower mean, or a `max`.',
    );
  }

  /** A block that the prompt ends in is the same as another only if it has as many tokens. */
  private blocksOf({ lastBlocks, blockParents }: Trace, row: number, tokens: number): SharedPart[] {
    const size = this.client.trace?.facts.tokens?.blockSize ?? 1;
    const numbers: number[] = [];
    for (let block = lastBlocks?.[row] ?? 0; block > 0; block = blockParents?.[block] ?? 0) numbers.push(block);
    return numbers
      .reverse()
      .slice(0, Math.ceil(tokens / size))
      .map((block, at) => {
        const endsAtToken = Math.min(tokens, (at + 1) * size);
        return { source: this.source, id: block * size + ((endsAtToken - 1) % size), endsAtToken };
      });
  }
}
