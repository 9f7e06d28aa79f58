import { z } from 'zod';
import { section } from '../engine/options';
import { formatQuantity, recognizeQuantity } from '../engine/quantities/units';
import { FILE_LIMITS } from './limits';

export const bound = z.union([z.number(), z.string()]);
export const range = section({
  from: bound.describe('The first value.'),
  to: bound.describe('The last value, which is included when a step lands on it.'),
  step: bound.describe('The distance between values.'),
});

/** The values of a range, or what is wrong with it. */
export function expandRange(bounds: z.output<typeof range>): (number | string)[] | string {
  const [from, to, step] = [bounds.from, bounds.to, bounds.step].map((each) =>
    typeof each === 'number' ? { dimension: 'count' as const, value: each } : recognizeQuantity(each),
  );
  if (!from || !to || !step) return 'needs numbers or quantities for `from`, `to` and `step`';
  const { dimension } = step;
  if (step.value === 0) return 'needs a `step` that is not 0';
  if ([from, to].some((end) => end.value !== 0 && end.dimension !== dimension)) {
    return 'needs the same kind of unit on `from`, `to` and `step`';
  }
  const count = Math.floor((to.value - from.value) / step.value + 1e-9) + 1;
  if (count < 1) return 'never reaches `to`; swap `from` and `to`';
  if (count > FILE_LIMITS.runs)
    return `is over the limit of ${FILE_LIMITS.runs.toLocaleString('en')} runs; take a larger \`step\``;
  return Array.from({ length: count }, (_, index) => {
    const value = from.value + index * step.value;
    // Rounding to digits cannot mend a sum that should have cancelled to 0.
    const rounded = Math.abs(value) < Math.abs(step.value) * 1e-9 && index > 0 ? 0 : Number(value.toPrecision(12));
    return dimension === 'count' ? rounded : formatQuantity(dimension, rounded);
  });
}
