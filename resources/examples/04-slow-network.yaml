name: Two nodes, slow network
description: >-
  Heartbeats and forwarded tasks take over 10 ms to arrive. The
  balancer acts on old news, overshoots, and the queues swing.
duration: 5s
timeSlice: 1ms
nodes:
  - { name: big, cores: 8, ioCores: 32, weight: 64 }
  - { name: small, cores: 4, ioCores: 4, weight: 4 }
network: { bandwidth: 10Mbit/s, latency: 10ms }
workload:
  perSlice: { type: normal, mean: 2, sd: 1 }
  cpu: { type: normal, mean: 7ms, sd: 3ms }
  io: 1ms
  payload: 128B
dispatcher: { policy: round-robin }
balancer: { policy: accept-ratio }
