import { exponential } from './scenarios';

/** The sample rack of the Malcolm paper: 88 cores on unequal nodes, behind a dispatcher that ignores their sizes. */
export const rack = (load, balancer, rest = {}) => ({
  duration: '400ms',
  warmup: '50ms',
  nodes: [
    { name: 'big', count: 4, cores: 12 },
    { name: 'small', count: 10, cores: 4 },
  ],
  network: { latency: '5us' },
  heartbeat: { interval: '100us' },
  workload: { load, cpu: exponential('75us') },
  dispatcher: { policy: 'random' },
  balancer,
  ...rest,
});
