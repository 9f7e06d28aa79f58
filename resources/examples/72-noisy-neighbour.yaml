name: A noisy neighbour
description: >-
  For twenty seconds a batch job fills the host that it shares with an
  API. With a CPU request of 100m, the API gets a small share of the
  cores and its latency grows more than tenfold. With a request of 3,
  it hardly notices.
model: services
duration: 1min
hosts: [{ name: node, cores: 4 }]
clients:
  - { name: users, rate: 100/s, call: api }
  - name: jobs
    rate: 20/s
    call: batch
    profile:
      - { at: 0s, factor: 0.1 }
      - { at: 20s, factor: 1 }
      - { at: 40s, factor: 0.1 }
services:
  - name: api
    host: node
    cpu: { request: 100m }
    steps: [{ cpu: { type: exponential, mean: 5ms } }]
  - name: batch
    host: node
    cpu: { request: 1 }
    steps: [{ cpu: 180ms }]
sweep:
  services.api.cpu.request: [100m, 3]
