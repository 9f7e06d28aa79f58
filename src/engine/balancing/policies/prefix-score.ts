import { z } from 'zod';
import { error, warning } from '../../findings';
import { choice, section } from '../../options';
import { defineSharedPolicy, type PrefixView } from '../policy';

const weight = (usual: number, help: string): z.ZodDefault<z.ZodNumber> =>
  z.number().min(0).max(1e6).default(usual).describe(help);

const weights = section({
  prefix: weight(3, 'For the share of the prompt that is cached.'),
  memory: weight(2, 'For the share of memory that is free.'),
  waiting: weight(2, 'For having few waiting requests.'),
});

export const KNOWS_HELP =
  "`cache` sees the replicas' true caches. `sent` sees only the prompts that this caller has sent to each, of which it remembers `cacheTokens`.";

export const prefixScore = defineSharedPolicy({
  help:
    'For model servers, after llm-d. The highest sum of 3 × the share of the prompt that is cached, 2 × the share of memory ' +
    'that is free, and 2 × (most waiting − its waiting) / (most − least), which is 2 when all are equal. Ties are random.',
  roles: ['dispatcher'],
  needs: ['prefixes'],
  options: {
    weights: z
      .union([
        weights,
        z
          .array(z.number().min(0).max(1e6))
          .length(3, 'needs three numbers, such as `[3, 2, 2]`')
          .transform(([prefix, memory, waiting]) => ({ prefix, memory, waiting })),
      ])
      .prefault({})
      .describe('The three factors, by name or as a list such as `[3, 2, 2]`.'),
    knows: choice(['cache', 'sent']).default('cache').describe(KNOWS_HELP),
  },
  check({ weights: { memory } }, { seesOwnOnly, hasPrefixes, hasMemoryLimit }) {
    if (seesOwnOnly) return [error([], "`prefix-score` reads the replicas' queues and memory; remove `view: own`")];
    const message =
      '`prefix-score` spreads the load by free memory, and the service has no `cacheTokens`, so one replica may get most requests; add that';
    return hasPrefixes && !hasMemoryLimit && memory > 0 ? [warning([], message)] : [];
  },
  create({ weights: { prefix, memory, waiting }, knows }, { view, random, prefixes }) {
    const { roster } = view;
    const caches = prefixes as PrefixView;
    return {
      pick(caller) {
        let [least, most] = [Infinity, 0];
        for (let place = 0; place < roster.size; place++) {
          least = Math.min(least, view.waiting(roster.at(place)));
          most = Math.max(most, view.waiting(roster.at(place)));
        }
        let [winner, best, ties] = [0, -1, 0];
        for (let place = 0; place < roster.size; place++) {
          const node = roster.at(place);
          const cached = knows === 'cache' ? caches.cachedTokens(node) : caches.sentTokens(caller, node);
          const score =
            (prefix * cached) / caches.promptTokens() +
            memory * caches.freeShare(node) +
            waiting * (most === least ? 1 : (most - view.waiting(node)) / (most - least));
          if (score < best) continue;
          ties = score > best ? 1 : ties + 1;
          best = score;
          if (ties === 1 || random.below(ties) === 0) winner = node;
        }
        return winner;
      },
      ...(knows === 'sent' && { onSent: (caller, node) => caches.noteSent(caller, node) }),
    };
  },
});
