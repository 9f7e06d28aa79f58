name: The fewest GPUs for an objective
description: >-
  Fifty chats a second must get their first token within 300 ms, and then one every 30 ms, at the 99th percentile.
  Four replicas keep up with the load, but their batches are so large that the tokens come too slowly. Five are enough.
model: services
duration: 2min
warmup: 30s
drain: true
clients:
  - name: chat
    rate: 50/s
    call: llm
    policy: least-request
    tokens:
      prompt: { type: lognormal, p50: 1500, p99: 6000 }
      output: { type: exponential, mean: 250 }
services:
  - name: llm
    replicas: 4
    batching: { step: 6.7ms, perToken: 18us, perContext: 51ns, cacheTokens: 420000 }
objectives:
  - { firstToken.p99: 300ms, tokenGap.p99: 30ms }
search: { parameter: services.llm.replicas, from: 1, to: 12, find: smallest }
