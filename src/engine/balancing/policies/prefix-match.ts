import { z } from 'zod';
import { choice, wholeNumber } from '../../options';
import { Contest } from '../contest';
import { defineSharedPolicy, type PrefixView } from '../policy';
import { KNOWS_HELP } from './prefix-score';

export const prefixMatch = defineSharedPolicy({
  help:
    'For model servers, after SGLang. The replica with the longest match of the prompt, and of several the least loaded. ' +
    'It takes the least loaded of all while their loads are far apart, or if no match is long enough.',
  roles: ['dispatcher'],
  needs: ['prefixes'],
  options: {
    threshold: z.number().min(0).max(1).default(0.3).describe('A match counts if it is over this share of the prompt.'),
    gap: wholeNumber(0, 1e9)
      .default(64)
      .describe('Loads are far apart if the most and least loaded differ by over this many requests, and by `ratio`.'),
    ratio: z
      .number()
      .min(1)
      .max(1e6)
      .default(1.5)
      .describe('The most loaded must also hold over this many times as many.'),
    knows: choice(['cache', 'sent']).default('sent').describe(KNOWS_HELP),
  },
  create({ threshold, gap, ratio, knows }, context) {
    const { view, held } = context;
    const { roster } = view;
    const caches = context.prefixes as PrefixView;
    const contest = new Contest(context, 'queue');

    function isBalanced(caller: number): boolean {
      let [least, most] = [Infinity, 0];
      for (let place = 0; place < roster.size; place++) {
        least = Math.min(least, held(caller, roster.at(place)));
        most = Math.max(most, held(caller, roster.at(place)));
      }
      return most - least <= gap || most <= least * ratio;
    }

    return {
      pick(caller) {
        if (!isBalanced(caller)) return contest.amongAll(caller);
        let longest = 0;
        contest.begin(caller);
        for (let place = 0; place < roster.size; place++) {
          const node = roster.at(place);
          const match = knows === 'cache' ? caches.cachedTokens(node) : caches.sentTokens(caller, node);
          if (match === 0 || match < longest) continue;
          if (match > longest) contest.begin(caller);
          longest = match;
          contest.enter(node);
        }
        return longest > threshold * caches.promptTokens() ? contest.winner : contest.amongAll(caller);
      },
      ...(knows === 'sent' && { onSent: (caller, node) => caches.noteSent(caller, node) }),
    };
  },
});
