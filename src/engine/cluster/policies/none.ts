import { definePolicy } from './policy';

export const none = definePolicy({
  help: 'Keeps every task.',
  roles: ['balancer'],
  options: {},
  maxHops: 0,
  create: () => ({ pick: (node) => node }),
});
