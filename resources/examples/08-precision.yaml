name: As many runs as it takes
description: >-
  Asks for the mean to within 5%. A busy server varies far more than
  a quiet one, so it needs many more replications for that precision.
duration: 10s
warmup: 1s
precision: { mean: 5% }
nodes:
  - { name: server, cores: 1 }
workload:
  cpu: { type: exponential, mean: 1ms }
sweep:
  workload.load: [0.3, 0.6, 0.9]
