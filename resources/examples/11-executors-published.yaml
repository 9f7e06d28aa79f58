name: Four executors
description: >-
  The job-scheduling model's published result. Every job is probed,
  so the queues stay level while 6.25 times the capacity piles up.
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
