name: A policy of your own
description: >-
  A few lines of JavaScript stay with the last node until it is busy,
  and then probe for a better one. Edit them, and sweep their parameters.
duration: 3s
warmup: 500ms
replications: 3
nodes:
  - { name: node, count: 16 }
workload:
  load: 0.85
  cpu: { type: exponential, mean: 1ms }
dispatcher:
  policy:
    type: script
    name: sticky
    params: { patience: 1, probes: 2 }
    code: |
      let last = 0;

      function pick(nodes) {
        if (!nodes.includes(last)) last = nodes[0];
        if (view.held(last) < params.patience) return last;
        for (let i = 0; i < params.probes; i++) {
          const node = nodes[random.below(nodes.length)];
          if (view.held(node) < view.held(last)) last = node;
        }
        return last;
      }
sweep:
  dispatcher.policy.params.patience: [1, 2, 3, 4]
  dispatcher.policy.params.probes: [1, 2, 4]
