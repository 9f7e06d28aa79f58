import type { PrefixView } from '../../../balancing/policy';
import type { Replica } from '../fleet/service';
import { filledIn, Memory, type PrefixCount } from './memory';
import type { BatchingOptions } from './options';
import type { Prompt } from './prompt';

/** What a policy may know of a model server's caches, and of the prompt that it is placing. */
export class CacheView implements PrefixView {
  /** Set before each pick. */
  prompt: Prompt | null = null;
  /** By caller and replica: the prompts that were sent there, of which it remembers as much as the replica could hold. */
  private readonly sent = new Map<number, Memory>();

  constructor(
    private readonly replicas: readonly Replica[],
    private readonly options: BatchingOptions,
    private readonly prefixes: PrefixCount,
  ) {}

  promptTokens(): number {
    return this.prompt?.tokens ?? 0;
  }

  outputTokens(): number {
    return this.prompt?.output ?? 0;
  }

  cachedTokens(node: number): number {
    return this.prompt === null ? 0 : this.memoryOf(node).cachedTokens(this.prompt);
  }

  sentTokens(caller: number, node: number): number {
    const memory = this.sent.get(caller * this.replicas.length + node);
    return this.prompt === null || memory === undefined ? 0 : memory.cachedTokens(this.prompt);
  }

  noteSent(caller: number, node: number): void {
    const { prompt, sent } = this;
    const pair = caller * this.replicas.length + node;
    let memory = sent.get(pair);
    if (memory === undefined) {
      this.prefixes.add(1);
      sent.set(pair, (memory = new Memory({ ...this.options, prefixCache: true }, this.prefixes)));
    }
    if (prompt === null || memory.blocksFor(prompt.tokens) > memory.capacity) return;
    const extents = memory.hold(prompt, null);
    memory.take(memory.blocksFor(prompt.tokens) - filledIn(extents));
    memory.release(extents, prompt.tokens);
  }

  freeShare(node: number): number {
    const { held, capacity } = this.memoryOf(node);
    return 1 - held / capacity;
  }

  private memoryOf(node: number): Memory {
    const batch = this.replicas[node].batch as NonNullable<Replica['batch']>;
    batch.catchUp();
    return batch.memory;
  }
}
