import { Chain } from '../../../kernel/chain';
import { RunLimitError } from '../../../limits';
import { SERVICES_LIMITS } from '../limits';
import type { BatchingOptions } from './options';
import { Extent, type Prompt, type SharedPart } from './prompt';

/** Counts the shared stretches that all memories of a service keep, which only `cacheTokens` bounds. */
export class PrefixCount {
  private count = 0;

  add(change: number): void {
    if ((this.count += change) <= SERVICES_LIMITS.cachedPrefixes) return;
    throw new RunLimitError(
      `A model server and its callers keep over ${SERVICES_LIMITS.cachedPrefixes.toLocaleString('en')} prefixes. ` +
        'Set a lower `cacheTokens`, or use fewer keys.',
    );
  }
}

/**
 * One replica's KV cache, counted in blocks. It keeps no record for each block, only an `Extent` for each stretch of
 * text, so that a long prompt or output costs no more than a short one.
 *
 * That is exact, because a request takes all that is cached of each stretch, and frees its stretches from the last to
 * the first. So an extent is either wholly held or wholly queued, it is evicted from its end, and it loses no block
 * while anything that follows it is still cached.
 */
export class Memory {
  readonly capacity: number;
  /** Blocks that running requests hold. */
  held = 0;
  /** Blocks that nobody holds, and that are still cached. Without a limit there is no queue. */
  queued = 0;

  private readonly block: number;
  private readonly isCaching: boolean;
  private readonly queue = new Chain<Extent>();
  /** By the `source` and `id` of their parts. */
  private readonly shared: (Map<number, Extent> | undefined)[] = [];

  constructor(
    { cacheTokens = Infinity, block, prefixCache }: Pick<BatchingOptions, 'cacheTokens' | 'block' | 'prefixCache'>,
    private readonly prefixes: PrefixCount,
  ) {
    this.capacity = Math.floor(cacheTokens / block);
    this.block = block;
    this.isCaching = prefixCache;
  }

  get free(): number {
    return this.capacity - this.held;
  }

  blocksFor(tokens: number): number {
    return Math.ceil(tokens / this.block);
  }

  /** The leading tokens of a prompt that are cached. */
  cachedTokens(prompt: Prompt): number {
    return this.leadingBlocks(prompt, 0) * this.block;
  }

  /** Whether there is room for so many tokens, given that blocks which others hold are shared. */
  hasRoom(prompt: Prompt, tokens: number): boolean {
    const blocks = this.blocksFor(tokens);
    return blocks <= this.free || blocks - this.leadingBlocks(prompt, 1) <= this.free;
  }

  /** For what one attempt generates. */
  newOutput(): Extent {
    return new Extent(this, Infinity, null);
  }

  /** Takes all that is cached of a request's text. Returns the extents of that text, in order. */
  hold(prompt: Prompt, output: Extent | null): Extent[] {
    const extents: Extent[] = [];
    if (!this.isCaching) return extents;
    let start = 0;
    for (const part of prompt.shared) {
      const end = Math.floor(part.endsAtToken / this.block);
      if (end > start) extents.push(this.sharedExtent(part) ?? this.addShared(part, end - start));
      start = end;
    }
    const ownBlocks = Math.floor(prompt.tokens / this.block) - start;
    if (ownBlocks > 0) extents.push(this.ownExtent(prompt) ?? this.addOwn(prompt, ownBlocks));
    if (output !== null) extents.push(output);
    for (const extent of extents) {
      if (extent.holders++ > 0 || extent.filled === 0) continue;
      this.held += extent.filled;
      if (this.capacity < Infinity) this.dequeue(extent);
    }
    return extents;
  }

  /** Unused memory goes first, and then the head of the queue. There must be that many `free`. */
  take(blocks: number): void {
    this.held += blocks;
    for (let short = this.held + this.queued - this.capacity; short > 0;) {
      const extent = this.queue.first as Extent;
      const evicted = Math.min(short, extent.filled);
      short -= evicted;
      this.queued -= evicted;
      extent.filled -= evicted;
      if (extent.filled > 0) continue;
      this.queue.unlink(extent);
      this.forget(extent);
    }
  }

  /** Caches the full blocks among a request's first so many tokens. */
  fill(extents: readonly Extent[], tokens: number): void {
    let left = Math.floor(tokens / this.block);
    for (let at = 0; at < extents.length && left > 0; at++) {
      const extent = extents[at];
      extent.filled = Math.max(extent.filled, Math.min(left, extent.blocks));
      left -= extent.blocks;
    }
  }

  /** Frees the blocks of a request that has computed so many tokens. Those that are not cached become unused. */
  release(extents: readonly Extent[], tokens: number): void {
    this.fill(extents, tokens);
    this.held -= this.blocksFor(tokens) - filledIn(extents);
    for (let at = extents.length - 1; at >= 0; at--) {
      const extent = extents[at];
      if (--extent.holders > 0) continue;
      this.held -= extent.filled;
      if (extent.filled === 0) this.forget(extent);
      else if (this.capacity < Infinity) this.enqueue(extent);
    }
  }

  /** Call before it is replaced. */
  discard(): void {
    for (const extents of this.shared) this.prefixes.add(-(extents?.size ?? 0));
  }

  /** Counts only extents with at least so many holders. */
  private leadingBlocks(prompt: Prompt, holders: number): number {
    let blocks = 0;
    for (const part of prompt.shared) {
      if (Math.floor(part.endsAtToken / this.block) === blocks) continue;
      const extent = this.sharedExtent(part);
      if (extent === undefined || extent.holders < holders) return blocks;
      blocks += extent.filled;
      if (extent.filled < extent.blocks) return blocks;
    }
    const own = this.ownExtent(prompt);
    return own === undefined || own.holders < holders ? blocks : blocks + own.filled;
  }

  private sharedExtent({ source, id }: SharedPart): Extent | undefined {
    return this.shared[source]?.get(id);
  }

  private ownExtent({ ownExtents }: Prompt): Extent | undefined {
    for (const extent of ownExtents) if (extent.memory === this) return extent;
    return undefined;
  }

  private addShared(part: SharedPart, blocks: number): Extent {
    const extent = new Extent(this, blocks, part);
    (this.shared[part.source] ??= new Map()).set(part.id, extent);
    this.prefixes.add(1);
    return extent;
  }

  private addOwn({ ownExtents }: Prompt, blocks: number): Extent {
    const extent = new Extent(this, blocks, null);
    ownExtents.push(extent);
    return extent;
  }

  private forget({ part }: Extent): void {
    if (part === null) return;
    this.shared[part.source]?.delete(part.id);
    this.prefixes.add(-1);
  }

  private enqueue(extent: Extent): void {
    this.queue.push(extent);
    this.queued += extent.filled;
  }

  private dequeue(extent: Extent): void {
    this.queue.unlink(extent);
    this.queued -= extent.filled;
  }
}

export function filledIn(extents: readonly Extent[]): number {
  let blocks = 0;
  for (const { filled } of extents) blocks += filled;
  return blocks;
}
