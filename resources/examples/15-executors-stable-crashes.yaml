name: Crashes at load 0.7
description: >-
  A cluster that keeps up, though each executor crashes about once a
  minute. Watch the queues rise with each outage and settle again.
model: executors
duration: 300s
drain: true
network: { latency: 5ms, storageLatency: 100ms }
clients:
  - name: client
    count: 4
    gap: { type: exponential, mean: 990ms }
    work: { type: exponential, mean: 700ms }
executors:
  - name: executor
    count: 4
    crash:
      onMessage: 0.0005
      duringJob: 0.01
      downtime: { type: exponential, mean: 3s }
