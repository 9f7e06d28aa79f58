name: Two nodes, real speeds
description: >-
  The same rack with the big node really ten times as fast per core.
  It has capacity to spare, and the small node sets the tail.
duration: 5s
timeSlice: 1ms
nodes:
  - { name: big, cores: 8, speed: 10, ioCores: 32 }
  - { name: small, cores: 4, ioCores: 4 }
network: { bandwidth: 1Gbit/s }
workload:
  perSlice: { type: normal, mean: 2, sd: 1 }
  cpu: { type: normal, mean: 7ms, sd: 3ms }
  io: 1ms
  payload: 128B
dispatcher: { policy: round-robin }
balancer: { policy: accept-ratio }
