name: The tail at scale
description: >-
  One leaf call in 100 is slow, and a request waits for all its leaves.
  With a fan-out of 100, 63% of requests meet a slow one, and so the
  median is slow too.
model: services
duration: 40s
drain: true
clients:
  - { name: users, rate: 50/s, call: root }
services:
  - name: root
    steps:
      - { call: leaf, times: 1, atOnce: all }
  - name: leaf
    replicas: 100
    steps:
      - wait: { type: lognormal, p50: 5ms, p99: 10ms }
      - { wait: 1s, chance: 0.01 }
sweep:
  services.root.steps.0.times: [1, 2, 5, 10, 20, 50, 100, 200]
