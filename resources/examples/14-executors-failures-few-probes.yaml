name: Four executors, failures, few probes
description: >-
  Rare crashes under overload, with every fifth job probed. A reboot
  sends only a fifth of the executor's own jobs back for balancing.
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
    crash:
      onMessage: 0.00001
      duringJob: 0.00001
      downtime: { type: exponential, mean: 1s }
