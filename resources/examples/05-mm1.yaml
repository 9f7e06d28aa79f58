name: M/M/1 queue
description: >-
  One core, Poisson arrivals and exponential service at load 0.8.
  Theory gives a mean latency of 5 ms, a p99 of 23 ms and 3.2 tasks
  waiting.
duration: 20min
warmup: 10s
nodes:
  - { name: server, cores: 1 }
workload:
  load: 0.8
  cpu: { type: exponential, mean: 1ms }
