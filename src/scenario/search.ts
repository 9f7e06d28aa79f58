// The `search` section: the parameter that a capacity search moves, and what it must achieve.
import { z } from 'zod';
import { choice, section, wholeNumber } from '../engine/options';
import { formatQuantity, recognizeQuantity } from '../engine/quantities/units';
import { FILE_LIMITS } from './limits';
import { goal, goalOf, objective } from './objective';
import { bound, expandRange } from './range';

/** What is stored with an experiment. */
export const searchSpec = z.object({
  parameter: z.string(),
  find: z.enum(['smallest', 'largest']),
  /** Rising. */
  values: z.array(z.union([z.number(), z.string()])).min(1),
  ...goal.shape,
  firstReplications: z.number().int().min(2),
  maxReplications: z.number().int().min(2),
});

export type SearchSpec = z.output<typeof searchSpec>;

/** Fewer give so wide an interval that they rarely decide a step. */
export const LEAST_REPLICATIONS = 3;

/** The power of ten that makes at least ten steps. For a whole number, `withCountStep` has already set the step. */
function usualStep(from: string | number, to: string | number): string | number {
  const [low, high] = [from, to].map((end) => recognizeQuantity(String(end)));
  if (!low || !high || high.value <= low.value) return 1;
  const step = Number(`1e${Math.floor(Math.log10((high.value - low.value) / 10) + 1e-9)}`);
  return high.dimension === 'count' ? step : formatQuantity(high.dimension, step);
}

export const searchOption = section({
  parameter: z
    .string()
    .describe('The dotted path of the parameter to vary, such as `nodes.web.count` or `workload.load`.'),
  from: bound.describe('The smallest value to consider.'),
  to: bound.describe('The largest value to consider.'),
  step: bound
    .optional()
    .describe(
      'The distance between values. Defaults to 1 for whole-number keys where that makes at most 2,000 values, and otherwise to a power of ten that makes 10 to 100 steps.',
    ),
  find: choice(['smallest', 'largest']).describe(
    'Whether to find the smallest or the largest value that meets the objective.',
  ),
  objective: objective.describe('Limits that must all hold.'),
  maxReplications: wholeNumber(LEAST_REPLICATIONS, 1000)
    .default(48)
    .describe(
      'The most replications for one value. A value that is still undecided then is reported as too close to call.',
    ),
}).transform(({ parameter, from, to, step = usualStep(from, to), find, objective, maxReplications }, context) => {
  const values = expandRange({ from, to, step });
  if (
    typeof values === 'string' ||
    values.length > FILE_LIMITS.searchValues ||
    (typeof step === 'number' && step < 0)
  ) {
    const tooMany = `needs a \`step\` above 0 that gives at most ${FILE_LIMITS.searchValues.toLocaleString('en')} values`;
    context.addIssue(typeof values === 'string' ? values : tooMany);
    return z.NEVER;
  }
  return { parameter, find, values, ...goalOf(objective), maxReplications };
});

/** How many values one bisection tries at most. */
export function searchSteps({ values }: Pick<SearchSpec, 'values'>): number {
  return Math.ceil(Math.log2(values.length + 1));
}
