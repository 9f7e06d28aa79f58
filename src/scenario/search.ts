// The `search` section: the parameter that a capacity search moves, and what it must achieve.
import { z } from 'zod';
import { choice, positiveQuantity, section, wholeNumber } from '../engine/options';
import { formatQuantity, recognizeQuantity } from '../engine/quantities/units';
import { FILE_LIMITS } from './limits';
import { bound, expandRange } from './range';

const latency = (what: string): z.ZodOptional<ReturnType<typeof positiveQuantity>> =>
  positiveQuantity('time').optional().describe(`The largest ${what} latency.`);

const objective = section({
  mean: latency('mean'),
  p50: latency('median'),
  p95: latency('p95'),
  p99: latency('p99'),
  p999: latency('p99.9'),
  lost: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The largest share of tasks that fail or do not finish. Defaults to 0.01, or 0.001 beside `p999`.'),
}).refine((limits) => Object.keys(limits).length > 0, 'needs a limit, such as `{ p99: 20ms }`');

/** What is stored with an experiment. Limits are in seconds, and the first is the one that charts show. */
export const searchSpec = z.object({
  parameter: z.string(),
  find: z.enum(['smallest', 'largest']),
  /** Rising. */
  values: z.array(z.union([z.number(), z.string()])).min(1),
  limits: z.array(z.object({ metric: z.enum(['mean', 'p50', 'p95', 'p99', 'p999', 'lost']), most: z.number() })).min(1),
  firstReplications: z.number().int().min(2),
  maxReplications: z.number().int().min(2),
});

export type SearchSpec = z.output<typeof searchSpec>;

/** Fewer give so wide an interval that they rarely decide a step. */
export const LEAST_REPLICATIONS = 3;

/** 1 between whole numbers, and otherwise the power of ten that makes at least ten steps. */
function usualStep(parameter: string, from: string | number, to: string | number): string | number {
  if (/\.(count|cores|ioCores|queueLimit|d|maxHops|retries)$/.test(parameter)) return 1;
  const [low, high] = [from, to].map((end) => recognizeQuantity(String(end)));
  if (!low || !high || high.value <= low.value) return 1;
  const step = Number(`1e${Math.floor(Math.log10((high.value - low.value) / 10) + 1e-9)}`);
  return high.dimension === 'count' ? step : formatQuantity(high.dimension, step);
}

export const searchOption = section({
  parameter: z.string().describe('The dotted path to move, such as `nodes.web.count` or `workload.load`.'),
  from: bound.describe('The smallest value to consider.'),
  to: bound.describe('The largest.'),
  step: bound
    .optional()
    .describe(
      'The distance between values. Defaults to 1 for counts, and otherwise to a power of ten that makes 10 to 100 steps.',
    ),
  find: choice(['smallest', 'largest']).describe('Which of the values that meet the objective is wanted.'),
  objective: objective.describe('Limits that must all hold.'),
  maxReplications: wholeNumber(LEAST_REPLICATIONS, 1000)
    .default(48)
    .describe('A value that this many replications do not decide is too close to call.'),
}).transform(
  ({ parameter, from, to, step = usualStep(parameter, from, to), find, objective, maxReplications }, context) => {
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
    const { lost = objective.p999 === undefined ? 0.01 : 0.001, ...latencies } = objective;
    const limits = [
      ...Object.entries(latencies).map(([metric, ns]) => ({ metric, most: ns / 1e9 })),
      { metric: 'lost', most: lost },
    ] as SearchSpec['limits'];
    return { parameter, find, values, limits, maxReplications };
  },
);

/** How many values one bisection tries at most. */
export function searchSteps({ values }: Pick<SearchSpec, 'values'>): number {
  return Math.ceil(Math.log2(values.length + 1));
}
