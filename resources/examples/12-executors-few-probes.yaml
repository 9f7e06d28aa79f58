name: Four executors, few probes
description: >-
  The same overload with a fifth of the probes. Only every fifth job
  may move, and only to a queue that is shorter by three.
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
    balanceEvery: 5
    minAdvantage: 3
