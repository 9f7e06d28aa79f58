name: Policies against load
description: >-
  Eight balancers on a rack of unequal nodes. At half load they look
  much alike; near capacity, their p99 latencies are over twice
  apart.
duration: 120ms
warmup: 60ms
nodes:
  - { name: big, count: 4, cores: 12 }
  - { name: small, count: 10, cores: 4 }
network: { latency: 5us }
heartbeat: { interval: 100us }
workload:
  load: 0.9
  cpu: { type: exponential, mean: 75us }
dispatcher: { policy: random }
balancer: { policy: cooperative }
sweep:
  workload.load: [0.5, 0.7, 0.8, 0.9]
  # Also try none, random, round-robin and weighted-round-robin.
  balancer.policy:
    - weighted-random
    - shortest-queue
    - power-of-d
    - shortest-delay
    - water-fill
    - accept-ratio
    - malcolm
    - cooperative
