import { sumOf } from '../results/tally';
import type { BatchMeters, BatchSignals } from './meters';

export interface BatchSummary {
  /** Over the whole run. `prompt` includes prefixes, and `cached` is the part of it that was not computed. */
  tokens: Record<'prompt' | 'cached' | 'output', number>;
  preemptions: number;
  /** The requests that run on one replica. */
  batch: { mean: number; max: number };
}

export function batchSummary(meters: BatchMeters): BatchSummary {
  const { promptTokens: prompt, cachedTokens: cached, preemptions, signals, measured } = meters;
  return {
    tokens: { prompt, cached, output: meters.outputSoFar() },
    preemptions,
    batch: { mean: signals.batch.summary(signals.batch.total)?.mean ?? 0, max: measured.maxBatch },
  };
}

export function batchCounters({ servers }: BatchSignals): Record<string, number> {
  return {
    promptTokens: sumOf(servers, ({ promptTokens }) => promptTokens),
    cachedTokens: sumOf(servers, ({ cachedTokens }) => cachedTokens),
    outputTokens: sumOf(servers, (server) => server.outputSoFar()),
    preemptions: sumOf(servers, ({ preemptions }) => preemptions),
  };
}

export function batchValues({ servers, batch, memory }: BatchSignals): Record<string, number | null> {
  const prompts = sumOf(servers, ({ measured }) => measured.promptTokens);
  return {
    batch: batch.summary(batch.total)?.mean ?? null,
    maxBatch: Math.max(...servers.map(({ measured }) => measured.maxBatch)),
    cachedShare: prompts > 0 ? sumOf(servers, ({ measured }) => measured.cachedTokens) / prompts : null,
    ...(memory && { memory: memory.summary(memory.total)?.mean ?? null }),
  };
}
