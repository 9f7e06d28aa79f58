name: Stealing after a burst
description: >-
  A burst leaves a backlog on the small nodes. Without stealing it
  lingers while the big nodes idle; with stealing, all cores work it
  off.
duration: 1s
nodes:
  - { name: big, count: 2, cores: 12 }
  - { name: small, count: 6, cores: 2 }
network: { latency: 20us }
heartbeat: { interval: 1ms }
workload:
  load: 0.35
  cpu: { type: exponential, mean: 1ms }
  profile:
    - { at: 200ms, factor: 4 }
    - { at: 250ms, factor: 1 }
dispatcher: { policy: round-robin }
balancer: { stealing: none }
sweep:
  balancer.stealing: [none, random, informed]
