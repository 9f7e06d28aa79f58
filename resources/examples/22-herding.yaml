name: Herding on stale heartbeats
description: >-
  As heartbeats grow stale, every task rushes to the node that last
  looked emptiest, and the shortest queue becomes worse than a
  random one.
duration: 4s
warmup: 500ms
nodes:
  - { name: node, count: 32 }
heartbeat: { interval: 1ms }
workload:
  load: 0.8
  cpu: { type: exponential, mean: 1ms }
# Each of many dispatchers sees few of the tasks, so counting its own sends does not save it.
dispatcher: { policy: shortest-queue, view: heartbeat, count: 100 }
sweep:
  heartbeat.interval: [100us, 1ms, 3ms, 10ms, 30ms]
  dispatcher.policy: [shortest-queue, power-of-d, water-fill, random]
