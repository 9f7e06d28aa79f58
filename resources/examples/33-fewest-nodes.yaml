name: Fewest nodes, with one down
description: >-
  How many nodes keep p99 under 20 ms at 4,000 tasks a second while one
  is down? The queue bisects until the intervals decide.
duration: 10s
warmup: 1s
nodes:
  - { name: web, cores: 2 }
workload:
  rate: 4000/s
  cpu: { type: exponential, mean: 3ms }
dispatcher: { policy: power-of-d }
faults:
  - { type: crash, node: web-0, at: 0s }
search:
  parameter: nodes.web.count
  from: 2
  to: 32
  find: smallest
  objective: { p99: 20ms }
