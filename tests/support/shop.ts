import { exponential } from './scenarios';

/** Two clients and three services. */
export const shop = (policy, rest = {}) => ({
  model: 'services',
  duration: '2s',
  replications: 2,
  clients: [
    { name: 'shoppers', rate: '400/s', call: 'web' },
    { name: 'bots', rate: '100/s', call: 'app' },
  ],
  services: [
    { name: 'web', replicas: 2, steps: [{ cpu: exponential('1ms') }, { call: 'app' }] },
    {
      name: 'app',
      replicas: 3,
      cores: 2,
      ...(policy && { callers: { policy } }),
      steps: [{ cpu: exponential('6ms') }, { call: 'db' }],
    },
    { name: 'db', cores: 8, steps: [{ cpu: exponential('2ms') }] },
  ],
  ...rest,
});
