name: A retry storm
description: >-
  One second of slowness makes tasks time out. Without retries the
  cluster recovers; with them, the extra work keeps it overloaded
  for good.
duration: 20s
nodes:
  - { name: server, count: 4, cores: 2 }
workload:
  load: 0.7
  cpu: { type: exponential, mean: 5ms }
  timeout: 100ms
  retries: 0
dispatcher: { policy: least-request }
faults:
  - { type: slowdown, node: server, at: 5s, for: 1s, factor: 3 }
sweep:
  workload.retries: [0, 1, 3]
