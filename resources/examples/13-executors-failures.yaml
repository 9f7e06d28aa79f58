name: Four executors, failures
description: >-
  The published overload with a crash on one message in 100,000.
  Each reboot recovers the whole queue from storage and probes it
  again.
model: executors
duration: 400s
clients:
  - name: short
    gap: { type: exponential, mean: 100ms }
    work: { type: exponential, mean: 500ms }
  - name: long
    gap: { type: exponential, mean: 100ms }
    work: { type: exponential, mean: 2s }
executors:
  - name: executor
    count: 4
    balanceEvery: 1
    minAdvantage: 1
    crash:
      onMessage: 0.00001
      duringJob: 0.00001
      downtime: { type: exponential, mean: 1s }
