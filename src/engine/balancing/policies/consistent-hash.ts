import { z } from 'zod';
import { scramble } from '../../kernel/random';
import { defineSharedPolicy } from '../policy';
import { NO_NODE } from '../roster';

/** After this many hashes of a key have hit unusable nodes, fall back to one pass over the roster. */
const DRAWS = 32;

export const consistentHash = defineSharedPolicy({
  help:
    'Sends each key to the same node. A key ranks all nodes in a fixed order, the same for every chooser, and goes to ' +
    "the first available one, so losing or adding a node moves only that node's keys. Weights are ignored.",
  roles: ['dispatcher'],
  options: {
    balance: z
      .number()
      .min(1)
      .max(1000)
      .optional()
      .describe(
        'Bounds the load. With `1.25`, a node that holds 1.25 times the mean is skipped. The exact bound is ceil(`balance` × (the tasks on all nodes + 1) / nodes).',
      ),
  },
  needs: ['keys'],
  create({ balance }, { nodes, view: { roster }, held, task }) {
    /** The load at which a node counts as full. At least one node is always below it. */
    function boundFor(chooser: number, factor: number): number {
      let total = 1;
      for (let place = 0; place < roster.size; place++) total += held(chooser, roster.at(place));
      return Math.ceil((factor * total) / roster.size - 1e-9);
    }

    return {
      pick(chooser) {
        const key = task?.key ?? 0;
        const hash = scramble(scramble(key / 0x100000000) ^ key);
        const bound = balance === undefined ? 0x3fffffff : boundFor(chooser, balance);
        for (let draw = 1; draw <= DRAWS; draw++) {
          const node = (scramble(hash + Math.imul(draw, 0x9e3779b9)) >>> 1) % nodes;
          if (roster.has(node) && held(chooser, node) < bound) return node;
        }
        let best = NO_NODE;
        for (let place = 0; place < roster.size; place++) {
          const node = roster.at(place);
          const isBetter = best === NO_NODE || scramble(hash ^ scramble(node)) > scramble(hash ^ scramble(best));
          if (isBetter && held(chooser, node) < bound) best = node;
        }
        return best;
      },
    };
  },
});
