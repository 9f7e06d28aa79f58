name: Pauses against the policy
description: >-
  Each replica stops for 200 ms of garbage collection about every five
  seconds. Round-robin keeps sending to a paused replica, so p99 is most
  of a pause. Least-request soon avoids it, which more than halves p99.
  Under both, p99.9 is a whole pause.
model: services
duration: 40s
clients:
  - { name: users, rate: 600/s, call: api, policy: round-robin }
services:
  - name: api
    replicas: 6
    cores: 2
    pauses: { perCpu: 2s, for: 200ms }
    steps: [{ cpu: { type: exponential, mean: 4ms } }]
sweep:
  clients.users.policy: [round-robin, least-request]
