import { z } from 'zod';
import { wholeNumber } from '../engine/options';
import { FILE_LIMITS } from './limits';
import { precisionOption } from './precision';
import { expandRange, range } from './range';
import { searchOption } from './search';

export const sweepValues = z.union([
  z.array(z.unknown()).min(1),
  range.transform((bounds, context) => {
    const values = expandRange(bounds);
    if (typeof values !== 'string') return values;
    context.addIssue(values);
    return z.NEVER;
  }),
]);

/** The keys that turn one scenario into many runs. */
export const experimentOptions = z.object({
  replications: wholeNumber(1, FILE_LIMITS.runs)
    .default(1)
    .describe('Independent repeats of each sweep point. With two or more, results have 95% confidence intervals.'),
  sweep: z
    .record(z.string(), sweepValues)
    .optional()
    .describe(
      'Maps dotted paths, such as `workload.load` or `nodes.big.cores`, to a list of values or to `{from, to, step}`. ' +
        'All combinations run.',
    ),
  precision: precisionOption
    .optional()
    .describe(
      'Adds replications to each sweep point until the 95% confidence intervals of these metrics are this narrow.',
    ),
  search: searchOption
    .optional()
    .describe('Finds the smallest or largest value of a parameter that meets an objective, once for each sweep point.'),
});

/** For each combination, the index of the value on each axis. The last axis varies fastest. */
export function combinations(sizes: readonly number[]): number[][] {
  return sizes.reduce<number[][]>(
    (heads, size) => heads.flatMap((head) => Array.from({ length: size }, (_, index) => [...head, index])),
    [[]],
  );
}
