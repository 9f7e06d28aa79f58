// What a request asks of a model server, and what its caller has seen of the answer.

/**
 * A stretch of a prompt that other requests may have too. Two are the same text, with the same text before them, if
 * they have the same `source` and `id`.
 */
export interface SharedPart {
  readonly source: number;
  readonly id: number;
  /** Counted from the start of the prompt. */
  readonly endsAtToken: number;
}

/** The full blocks of one stretch of text in one memory. They are held, queued and cached together. */
export class Extent {
  /** How many of its leading blocks are in memory. */
  filled = 0;
  holders = 0;
  // In the queue for eviction.
  previous: Extent | null = null;
  next: Extent | null = null;

  constructor(
    readonly memory: object,
    readonly blocks: number,
    /** Null for text of one request alone. */
    readonly part: SharedPart | null,
  ) {}
}

export class Prompt {
  /** What follows the shared parts, in each memory that has had it. A retry finds it there. */
  readonly ownExtents: Extent[] = [];

  constructor(
    /** With the prefix. */
    readonly tokens: number,
    readonly output: number,
    readonly shared: readonly SharedPart[],
  ) {}
}

/** The tokens that were generated for an attempt, by its own visit or further down. */
export interface TokenStream {
  /** When the first was made, plus the delay of each reply that has carried it since. */
  firstAtNs: number;
  /** The times between its tokens, and their number. */
  gapsNs: number;
  gaps: number;
}

export function joinStream(attempt: { stream: TokenStream | null }, added: TokenStream): void {
  const { stream } = attempt;
  if (stream === null) return void (attempt.stream = added);
  stream.firstAtNs = Math.min(stream.firstAtNs, added.firstAtNs);
  stream.gapsNs += added.gapsNs;
  stream.gaps += added.gaps;
}
