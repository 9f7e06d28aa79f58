name: Malcolm adapts
description: >-
  The learner starts out random and evens the loads. Then four nodes
  slow down by 1.5 times without notice, and it sends them less.
duration: 1.2s
nodes:
  - { name: big, count: 4, cores: 12 }
  - { name: small, count: 10, cores: 4 }
network: { latency: 5us }
heartbeat: { interval: 100us }
workload:
  load: 0.85
  cpu: { type: exponential, mean: 75us }
dispatcher: { policy: random }
balancer: { policy: malcolm }
faults:
  - { type: slowdown, node: small-0, at: 600ms, factor: 1.5 }
  - { type: slowdown, node: small-1, at: 600ms, factor: 1.5 }
  - { type: slowdown, node: small-2, at: 600ms, factor: 1.5 }
  - { type: slowdown, node: small-3, at: 600ms, factor: 1.5 }
sweep:
  balancer.policy.learning: [true, false]
