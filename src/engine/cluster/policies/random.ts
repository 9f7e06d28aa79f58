import { definePolicy } from './policy';

export const random = definePolicy({
  help: 'Picks any node with equal chance.',
  roles: ['dispatcher', 'balancer'],
  options: {},
  create: (_, { nodes, random }) => ({ pick: () => random.below(nodes) }),
});
