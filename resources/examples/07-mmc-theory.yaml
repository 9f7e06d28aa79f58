name: M/M/c beside its formula
description: >-
  One, two and eight cores behind one queue. Tick the formula above
  the chart to draw Erlang C through the measured points.
duration: 20s
warmup: 2s
drain: true
replications: 5
nodes:
  - { name: server }
workload:
  cpu: { type: exponential, mean: 1ms }
sweep:
  workload.load: [0.3, 0.5, 0.7, 0.8, 0.9]
  nodes.server.cores: [1, 2, 8]
