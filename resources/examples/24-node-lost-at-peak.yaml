name: A node lost at peak
description: >-
  A big node crashes at the height of the load. Tasks keep going to
  it, and fail, until its heartbeats have been missed for long
  enough.
duration: 6s
nodes:
  - { name: big, count: 2, cores: 8 }
  - { name: small, count: 6, cores: 4 }
network: { latency: 50us }
heartbeat: { interval: 10ms, timeout: 30ms }
workload:
  load: 0.4
  cpu: { type: exponential, mean: 2ms }
  profile:
    - { at: 1s, factor: 1.95, over: 1s }
    - { at: 4s, factor: 1, over: 1s }
dispatcher: { policy: weighted-random, view: heartbeat }
balancer: { policy: cooperative }
faults:
  - { type: crash, node: big-0, at: 2.5s, for: 1s }
sweep:
  heartbeat.timeout: [30ms, 100ms, 300ms]
