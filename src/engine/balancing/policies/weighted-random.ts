import { Lottery } from '../lottery';
import { defineSharedPolicy } from '../policy';

export const weightedRandom = defineSharedPolicy({
  help: 'Picks a node with a chance in proportion to its weight.',
  roles: ['dispatcher', 'balancer'],
  readsWeights: () => true,
  options: {},
  create(_, { weights, view, random }) {
    const lottery = new Lottery(weights, view.roster, random);
    return { pick: () => lottery.draw() };
  },
});
