name: Highest load for each policy
description: >-
  The load that each policy sustains before its p99 passes 15 ms. A search
  runs once for each point of the sweep.
duration: 5s
warmup: 500ms
nodes:
  - { name: node, count: 16 }
workload:
  cpu: { type: exponential, mean: 1ms }
sweep:
  dispatcher.policy: [random, round-robin, power-of-d]
search:
  parameter: workload.load
  from: 0.5
  to: 0.98
  step: 0.02
  find: largest
  objective: { p99: 15ms }
