name: From a recording on a real CPU
description: >-
  A server that computes and waits, fitted to its log and its CPU use at
  up to 34 requests a second. The fit puts its capacity at 96, as was later
  measured. At 79 it predicts a mean of about 90 ms, and the real one was 111.
model: services
duration: 300s
warmup: 15s
replications: 3
drain: true
clients:
  - name: requests
    call: app
    rate: 20.74/s
services:
  - name: app # 2,798 requests
    replicas: 1
    cores: 1
    discipline: ps # requests share the cores
    steps:
      - scale:
          type: empirical
          percentiles:
            { 0: 0.136, 10: 0.505, 25: 0.679, 50: 0.926, 75: 1.24, 90: 1.59, 95: 1.85, 99: 2.29,
              99.9: 2.93, 100: 3.31 }
        steps:
          - cpu: 10.4ms
          - wait: 30.6ms
fitted:
  from: { file: traces/real-cpu.csv.gz, sha256: b5290149370d, time: { column: start_ms, unit: ms }, cpu: { column: duration_ms, unit: ms } }
  given:
    cores: { "*": 1 }
    cpuFile: { file: traces/real-cpu-use.json, sha256: "095545885711" }
  rates: [ 13.9/s, 34.2/s ]
  capacity: { low: 91.4/s, estimate: 96.2/s, high: 116/s }
  busyError: 0.063
sweep:
  traffic: [ 1, 2, 3, 3.81, 4.2 ]
