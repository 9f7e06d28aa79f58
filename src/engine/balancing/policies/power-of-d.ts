import { z } from 'zod';
import { wholeNumber } from '../../options';
import { Contest } from '../contest';
import { Lottery } from '../lottery';
import { countOwnSends, defineSharedPolicy } from '../policy';

export const powerOfD = defineSharedPolicy({
  help:
    'Samples `d` nodes, and picks the one that holds the fewest tasks. Ties break at random. With `weighted`, it ' +
    'samples by weight and compares as `shortest-delay` does.',
  roles: ['dispatcher', 'balancer'],
  options: {
    d: wholeNumber(1, 10_000).default(2).describe('How many nodes are sampled.'),
    replacement: z.boolean().default(false).describe('Whether one node may be sampled twice for a task.'),
    weighted: z.boolean().default(false).describe('Samples by weight, and compares as `shortest-delay` does.'),
    countOwnSends,
  },
  readsLoads: true,
  readsWeights: ({ weighted }) => weighted,
  create({ d, replacement, weighted }, context) {
    const { nodes, weights, random, held } = context;
    const { roster } = context.view;
    const contest = new Contest(context, weighted ? 'delay' : 'queue');
    const lottery = weighted ? new Lottery(weights, roster, random) : undefined;
    const isSampled = lottery?.barred ?? new Uint8Array(nodes);
    const samples = new Int32Array(d);

    /** Floyd's method, which finds distinct nodes with one draw each. */
    function drawDistinct(left: number): number {
      const last = roster.size - left;
      const node = roster.at(random.below(last + 1));
      return isSampled[node] ? roster.at(last) : node;
    }

    /** Fast path for the usual case. It skips the `Contest`, but makes the same random draws. */
    function betterOfTwo(chooser: number): number {
      const { size } = roster;
      if (!replacement && size <= 2) return contest.amongAll(chooser);
      const first = roster.at(random.below(replacement ? size : size - 1));
      const drawn = roster.draw(random);
      const second = replacement || drawn !== first ? drawn : roster.at(size - 1);
      const lead = held(chooser, first) - held(chooser, second);
      if (lead === 0) return random.below(2) > 0 ? first : second;
      return lead > 0 ? second : first;
    }

    if (d === 2 && !weighted) return { pick: betterOfTwo };
    return {
      pick(chooser) {
        if (!replacement && d >= roster.size) return contest.amongAll(chooser);
        contest.begin(chooser);
        if (replacement) {
          for (let left = d; left > 0; left--) contest.enter(lottery ? lottery.draw() : roster.draw(random));
          return contest.winner;
        }
        for (let index = 0; index < d; index++) {
          const node = lottery ? lottery.draw() : drawDistinct(d - index);
          samples[index] = node;
          isSampled[node] = 1;
          contest.enter(node);
        }
        for (let index = 0; index < d; index++) isSampled[samples[index]] = 0;
        return contest.winner;
      },
    };
  },
});
