name: A cold prefix cache after a restart
description: >-
  A deploy replaces both replicas at 3 minutes, and no request fails. But the new ones have nothing cached,
  and must compute each prefix of 8,000 tokens again. For their first ten seconds, the first token takes over five times as long.
  A minute later it is back to normal.
model: services
duration: 5min
warmup: 1min
window: 5s
drain: true
clients:
  - name: chat
    rate: 12/s
    call: llm
    policy: prefix-match
    key: { count: 80 }
    tokens: { prefix: 8000, prompt: 100, output: { type: exponential, mean: 100 } }
services:
  - name: llm
    replicas: 2
    batching: { step: 6.7ms, perToken: 18us, perContext: 51ns, cacheTokens: 420000 }
deploys:
  - { service: llm, at: 2min, surge: 2, startup: 1min }
