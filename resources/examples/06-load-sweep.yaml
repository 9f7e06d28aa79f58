name: Latency against load
description: >-
  A paper's figure: p99 latency against load on eight equal nodes,
  with one line for each policy and intervals from ten seeds.
duration: 10s
warmup: 1s
drain: true
replications: 10
nodes:
  - { name: node, count: 8 }
workload:
  cpu: { type: exponential, mean: 1ms }
sweep:
  workload.load: { from: 0.5, to: 0.9, step: 0.1 }
  dispatcher.policy: [random, round-robin]
