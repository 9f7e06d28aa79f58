import { z } from 'zod';
import type { Finding, Path } from '../findings';
import { byType, factor, positiveQuantity, type Quantity, quantity, quoted, section } from '../options';
import { type Distribution, meanOf } from './distribution';
import { type Dimension, formatQuantity } from './units';

export const NORMAL_P99 = 2.3263478740408408;
const MAX_POINTS = 2000;

type LognormalKeys = Partial<Record<'mean' | 'sd' | 'p50' | 'p99', number>>;

function lognormalFrom({ mean, sd, p50, p99 }: LognormalKeys): Distribution | string {
  if (mean !== undefined && sd !== undefined && p50 === undefined && p99 === undefined) {
    const variance = Math.log(1 + (sd / mean) * (sd / mean));
    return { type: 'lognormal', mu: Math.log(mean) - variance / 2, sigma: Math.sqrt(variance) };
  }
  if (p50 !== undefined && p99 !== undefined && mean === undefined && sd === undefined) {
    if (p99 < p50) return 'needs a `p99` of at least its `p50`';
    return { type: 'lognormal', mu: Math.log(p50), sigma: Math.log(p99 / p50) / NORMAL_P99 };
  }
  return 'needs either `mean` and `sd`, or `p50` and `p99`';
}

function empiricalFrom(percentiles: Record<string, number>): Distribution | string {
  const stray = Object.keys(percentiles).find((key) => !/^\d+(\.\d+)?$/.test(key) || Number(key) > 100);
  if (stray !== undefined) return `has the percentile ${quoted(stray)}; write a number from 0 to 100, such as \`99\``;
  const points = Object.entries(percentiles)
    .map(([key, value]) => ({ percent: Number(key), value }))
    .sort((a, b) => a.percent - b.percent);
  if (points.length > MAX_POINTS) return `has over the limit of ${MAX_POINTS.toLocaleString('en')} \`percentiles\``;
  if (points[0]?.percent !== 0 || points.at(-1)?.percent !== 100) {
    return 'needs the `percentiles` 0 and 100, which are its smallest and largest value';
  }
  const fall = points.findIndex(({ value }, at) => at > 0 && value < points[at - 1].value);
  if (fall > 0) return `needs percentile ${points[fall].percent} to be at least percentile ${points[fall - 1].percent}`;
  return {
    type: 'empirical',
    shares: points.map(({ percent }) => percent / 100),
    values: points.map(({ value }) => value),
  };
}

function build(dimension: Dimension): z.ZodType<Distribution> {
  const amount = quantity(dimension);
  const positive = positiveQuantity(dimension);
  const shape = z.number().min(0.01).max(1000);
  const normal = <Name extends string>(
    name: Name,
    help: string,
  ): z.ZodObject<{ type: z.ZodLiteral<Name>; mean: Quantity; sd: Quantity }, z.core.$strict> =>
    section({
      type: z.literal(name),
      mean: amount.describe('Mean before negative draws become 0.'),
      sd: amount.describe('Standard deviation.'),
    }).describe(help);
  const gammaKeys = {
    mean: positive.describe('Mean.'),
    shape: shape.describe('1 is exponential. The variance is mean² / `shape`.'),
  };
  const poisson = section({ type: z.literal('poisson'), mean: amount.describe('Mean count.') }).describe(
    'The number of independent arrivals. For counts only.',
  );
  const part = section({
    weight: factor().describe('Relative chance of this part. Weights need not add up to 1.'),
    value: z.lazy(() => schema).describe('A plain value or a distribution.'),
  });

  const written = byType([
    section({ type: z.literal('constant'), value: amount.describe('The value of every draw.') }).describe(
      'Always the same. A plain value means this too.',
    ),
    normal('normal', 'A bell curve. Negative draws become 0.'),
    normal('gaussian', 'Another name for `normal`.'),
    section({ type: z.literal('exponential'), mean: amount.describe('Mean.') }).describe('Memoryless.'),
    section({
      type: z.literal('uniform'),
      min: amount.describe('Smallest value.'),
      max: amount.describe('Largest value.'),
    }).describe('Every value between two bounds is equally likely.'),
    section({
      type: z.literal('lognormal'),
      mean: positive.optional().describe('Mean of the value itself, not of its logarithm.'),
      sd: amount.optional().describe('Standard deviation of the value itself.'),
      p50: positive.optional().describe('Median.'),
      p99: positive.optional().describe('99th percentile.'),
    }).describe('Skewed, with a long tail. Give `mean` and `sd`, or `p50` and `p99`.'),
    section({
      type: z.literal('pareto'),
      min: positive.describe('Smallest value.'),
      shape: shape.describe('Tail index. Without `max`, the mean is finite only above 1.'),
      max: positive.optional().describe('Largest value. The distribution is truncated there, not clamped.'),
    }).describe('A power-law tail.'),
    section({
      type: z.literal('weibull'),
      scale: positive.describe('Scale.'),
      shape: shape.describe('Below 1 the tail is heavier than exponential.'),
    }).describe('Exponential at shape 1.'),
    section({ type: z.literal('gamma'), ...gammaKeys }).describe('The sum of `shape` exponential stages.'),
    section({ type: z.literal('erlang'), ...gammaKeys }).describe('Another name for `gamma`.'),
    section({
      type: z.literal('empirical'),
      percentiles: z
        .record(z.string(), amount)
        .describe('The value at each of some percentiles. 0 and 100 must be among them.'),
    }).describe('Measured percentiles, joined by straight lines.'),
    ...(dimension === 'count' ? [poisson] : []),
    section({ type: z.literal('mixture'), of: z.array(part).min(1).max(1000).describe('The parts.') }).describe(
      'Each draw comes from one of several parts, chosen by `weight`; each `value` is a distribution.',
    ),
  ]);

  function normalize(keys: z.output<typeof written>): Distribution | string {
    switch (keys.type) {
      case 'gaussian':
        return { ...keys, type: 'normal' };
      case 'erlang':
        return { ...keys, type: 'gamma' };
      case 'empirical':
        return empiricalFrom(keys.percentiles);
      case 'lognormal':
        return lognormalFrom(keys);
      case 'uniform':
        return keys.max < keys.min ? 'needs a `max` of at least its `min`' : keys;
      case 'pareto':
        return keys.max !== undefined && keys.max <= keys.min ? 'needs a `max` above its `min`' : keys;
      case 'mixture': {
        const total = keys.of.reduce((sum, { weight }) => sum + weight, 0);
        return { ...keys, of: keys.of.map(({ weight, value }) => ({ weight: weight / total, value })) };
      }
      default:
        return keys;
    }
  }

  const schema: z.ZodType<Distribution> = z
    .union([
      amount.transform((value): Distribution => ({ type: 'constant', value })).meta({ dimension }),
      written.transform((keys, context) => {
        const result = normalize(keys);
        if (typeof result !== 'string') return result;
        context.addIssue(result);
        return z.NEVER;
      }),
    ])
    .meta({ distributionOf: dimension });
  return schema;
}

const built = new Map<Dimension, z.ZodType<Distribution>>();

/** The option type for a plain value or a `{type: ...}` distribution. */
export function distribution(dimension: Dimension): z.ZodType<Distribution> {
  const schema = built.get(dimension) ?? build(dimension);
  built.set(dimension, schema);
  return schema;
}

/** Warns of each normal distribution whose mean is moved over 1% by clamping at 0. */
export function clampingWarnings(value: Distribution | undefined, dimension: Dimension, path: Path): Finding[] {
  if (value?.type === 'mixture') {
    return value.of.flatMap((part, index) => clampingWarnings(part.value, dimension, [...path, 'of', index, 'value']));
  }
  if (value?.type !== 'normal' || meanOf(value) <= value.mean * 1.01) return [];
  const [written, real] = [value.mean, meanOf(value)].map((mean) => formatQuantity(dimension, mean, 3));
  const message = `negative draws become 0, which moves the mean from ${written} to ${real}; lower \`sd\` or use \`lognormal\``;
  return [{ severity: 'warning', path, message }];
}
