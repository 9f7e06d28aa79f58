import { definePolicy } from './policy';

export const roundRobin = definePolicy({
  help: 'Picks the nodes in turn, starting with the first.',
  roles: ['dispatcher', 'balancer'],
  options: {},
  create(_, { nodes, choosers }) {
    const turns = new Int32Array(choosers);
    return {
      pick(chooser) {
        const node = turns[chooser];
        turns[chooser] = node + 1 === nodes ? 0 : node + 1;
        return node;
      },
    };
  },
});
