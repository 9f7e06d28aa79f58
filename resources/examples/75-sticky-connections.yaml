name: New replicas that get no gRPC traffic
description: >-
  Traffic doubles and the autoscaler adds replicas, but each caller
  keeps its one connection. The new replicas stay idle while the first
  three are over 70% busy. If connections are renewed every 20 s, the
  load spreads and latency falls by more than half.
model: services
duration: 2min
clients:
  - name: callers
    count: 240
    rate: 125/s
    call: api
    policy: random
    sticky: true
    profile: [{ at: 20s, factor: 2 }]
services:
  - name: api
    replicas: 3
    steps: [{ cpu: { type: exponential, mean: 10ms } }]
    autoscale: { min: 3, max: 6, target: 0.5, startup: 10s }
sweep:
  clients.callers.sticky: [true, 20s]
