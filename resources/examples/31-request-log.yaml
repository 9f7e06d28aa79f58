name: Replaying a request log
description: >-
  Twenty seconds of made-up web requests with a rush in them, replayed
  under three policies. Drop your own log on this window to do the same.
drain: true
nodes:
  - { name: web, count: 7 }
workload:
  trace:
    file: traces/requests.csv
    time: { column: time }
    cpu: { column: elapsed_ms, unit: ms }
sweep:
  dispatcher.policy: [random, round-robin, least-request]
