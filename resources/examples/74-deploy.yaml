name: Why a deploy drops requests
description: >-
  Callers take two seconds to learn that an old replica is leaving. If
  it stops listening at once, the requests that they send meanwhile
  fail. A preStop sleep of one second halves the loss, and one of three
  seconds ends it.
model: services
duration: 1min
clients:
  - { name: users, rate: 200/s, call: api }
services:
  - name: api
    replicas: 4
    healthCheck: 2s
    steps: [{ cpu: { type: exponential, mean: 5ms } }]
deploys:
  - { service: api, at: 10s, startup: 8s, unavailable: 0, preStop: 0s }
sweep:
  deploys.0.preStop: [0s, 1s, 3s]
