name: Two nodes, no balancing
description: >-
  Each node keeps its half of the tasks. That is more than the small
  one can serve, so its queue grows without end.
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
balancer: { policy: none }
