name: Two unequal nodes
description: >-
  The course simulator's published result. The balancer believes
  that the big node is 16 times as strong, but all twelve cores run
  at the same speed.
duration: 5s
timeSlice: 1ms
nodes:
  - { name: big, cores: 8, ioCores: 32, weight: 64 }
  - { name: small, cores: 4, ioCores: 4, weight: 4 }
network: { bandwidth: 1Gbit/s }
workload:
  perSlice: { type: normal, mean: 2, sd: 1 }
  cpu: { type: normal, mean: 7ms, sd: 3ms }
  io: 1ms
  payload: 128B
dispatcher: { policy: round-robin }
balancer: { policy: accept-ratio }
