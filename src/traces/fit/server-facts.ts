// What a user may know of a model server, and what a fitted scenario calls it.

/** The two sides of a benchmark, in its scenario and in its measured run. */
export const BENCHMARK_CLIENT = 'client';
export const BENCHMARK_SERVICE = 'llm';

/** Each has a field in the dialog. */
export const SERVER_FIELDS = {
  replicas: { label: 'Replicas', help: 'The engines that answered the benchmark' },
  batchRequests: { label: 'Requests in a batch', help: "vLLM's --max-num-seqs" },
  batchTokens: { label: 'Tokens in a step', help: "vLLM's --max-num-batched-tokens" },
  cacheTokens: { label: 'Tokens in memory', help: "“GPU KV cache size” in vLLM's log" },
};

export type ServerFact = keyof typeof SERVER_FIELDS;

export function serverPathOf(fact: ServerFact): string {
  return `services.${BENCHMARK_SERVICE}.${fact === 'replicas' ? '' : 'batching.'}${fact}`;
}

/** How a message asks for it. `advice.ts` rewords that as the dialog's field. */
export function settingOf(fact: ServerFact): string {
  return `\`--set ${serverPathOf(fact)}=N\``;
}
