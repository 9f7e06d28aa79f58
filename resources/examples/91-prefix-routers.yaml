name: Which router, when prompts share prefixes
description: >-
  Each prompt begins with one of 300 documents of 3,000 tokens, and a replica has room for under half of them.
  Policies that ignore the prompt find about half of it cached. The two that follow prefixes find over 80%,
  which halves the mean time to the first token, and nearly halves the gap between tokens.
model: services
duration: 3min
warmup: 1min
drain: true
clients:
  - name: chat
    rate: 40/s
    call: llm
    policy: round-robin
    key: { count: 300, skew: 0.7 }
    tokens:
      prefix: 3000
      prompt: { type: lognormal, p50: 200, p99: 2000 }
      output: { type: exponential, mean: 250 }
services:
  - name: llm
    replicas: 4
    batching: { step: 6.7ms, perToken: 18us, perContext: 51ns, cacheTokens: 420000 }
sweep:
  clients.chat.policy: [round-robin, least-request, prefix-score, prefix-match]
