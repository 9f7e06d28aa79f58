import { Contest } from '../contest';
import { LoadIndex } from '../indexes/load-index';
import { countOwnSends, defineSharedPolicy } from '../policy';

export const shortestDelay = defineSharedPolicy({
  help:
    'Picks the smallest (c + max(0, n − c + 1)) / w, for a node with c cores, weight w and n tasks waiting or ' +
    'running. Ties go to the larger weight, and then break at random.',
  roles: ['dispatcher', 'balancer'],
  readsWeights: () => true,
  options: { countOwnSends },
  readsLoads: true,
  create(_, context) {
    const contest = new Contest(context, 'delay');
    const { cores, weights, random } = context;
    const index = LoadIndex.of(context, {
      kindOf: (node) => `${cores[node]} ${weights[node]}`,
      // All that have a free core are equally good.
      countOf: (node, held) => Math.max(held, cores[node] - 1),
    });
    if (!index) return { pick: (chooser) => contest.amongAll(chooser) };
    return {
      pick(chooser) {
        contest.begin(chooser);
        for (const shelves of index.seenBy(chooser)) {
          if (shelves.length === 0) continue;
          const { count, nodes } = shelves[0];
          contest.enterByDelay(nodes[random.below(nodes.length)], count, nodes.length);
        }
        return index.picked(chooser, contest.winner);
      },
    };
  },
});
