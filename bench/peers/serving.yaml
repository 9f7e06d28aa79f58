# The workload of serving.py.
model: services
duration: 3h
clients:
  - rate: 40/s
    call: llm
    policy: prefix-score
    key: { count: 300, skew: 0.7 }
    tokens:
      prefix: 3000
      prompt: { type: lognormal, p50: 200, p99: 2000 }
      output: { type: exponential, mean: 250 }
services:
  - name: llm
    replicas: 8
    batching: { step: 6.7ms, perToken: 18us, perContext: 51ns, cacheTokens: 420000 }
