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
const KIND = -6;
const PREFIXES = pathOf('prefixes');

const NOTHING_SHARED: readonly SharedPart[] = [];

export function drawnCount(count: TokensOptions['prompt']): Distribution | undefined {
  return count && 'type' in count ? asCount(count) : undefined;
}

/** The kinds of a client's requests, with shares that add up to 1. A count is undefined where a trace has it. */
export function kindsOf({
  tokens = {},
}: ClientOptions): { share: number; prompt?: Distribution; output?: Distribution }[] {
  const kinds = tokens.oneOf ?? [{ ...tokens, weight: 1 }];
  const total = kinds.reduce((sum, { weight }) => sum + weight, 0);
  return kinds.map(({ weight, prompt, output }) => ({
    share: weight / total,
    prompt: drawnCount(prompt),
    output: drawnCount(output),
  }));
}

/** Clients share prefixes if they write the same `prefix`, or take their blocks from the same rows. */
export function sharedTextOf({ tokens, trace }: ClientOptions): string {
  return trace?.facts.tokens?.blockSize ? trace.facts.hash : JSON.stringify(tokens?.prefix ?? 0);
}

/** Gives each request of one client its tokens. */
export class Prompts {
  private readonly prefix: KeyedSampler | undefined;
  private readonly kinds: { share: number; prompt?: KeyedSampler; output?: KeyedSampler }[];

  /** `source` is the same for all clients with one `sharedTextOf`. */
  constructor(
    private readonly client: ClientOptions,
    private readonly source: number,
    private readonly rows: Trace | undefined,
    private readonly draws: PathDraws,
  ) {
    const samplerOf = (count?: Distribution): KeyedSampler | undefined => count && new KeyedSampler(count, draws);
    this.prefix = samplerOf(drawnCount(client.tokens?.prefix));
    this.kinds = kindsOf(client).map(({ share, prompt, output }) => ({
      share,
      prompt: samplerOf(prompt),
      output: samplerOf(output),
    }));
  }

  /** The serial number of a request from a trace is its row. */
  of({ serial, path, key }: Record<'serial' | 'path' | 'key', number>): Prompt {
    const { rows, source } = this;
    const kind = this.kinds[this.kindAt(serial, path)];
    const own = this.count(kind.prompt?.countAt(serial, branch(path, PROMPT)) ?? rows?.promptTokens?.[serial]);
    const output = this.count(kind.output?.countAt(serial, branch(path, OUTPUT)) ?? rows?.outputTokens?.[serial]);
    if (rows?.lastBlocks) return new Prompt(own, output, this.blocksOf(rows, serial, own));
    const drawn = this.prefix?.countAt(key, PREFIXES) ?? 0;
    if (drawn === 0) return new Prompt(own, output, NOTHING_SHARED);
    const prefix = this.count(drawn);
    return new Prompt(prefix + own, output, [{ source, id: key, endsAtToken: prefix }]);
  }

  private kindAt(serial: number, path: number): number {
    const { kinds } = this;
    if (kinds.length === 1) return 0;
    let left = this.draws.at(serial, branch(path, KIND)).uniform();
    let at = 0;
    while (at < kinds.length - 1 && (left -= kinds[at].share) >= 0) at++;
    return at;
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
