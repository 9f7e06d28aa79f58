// Shapes of option and of finding that several parts of this model's scenario have.
import { z } from 'zod';
import { error, type Finding, type Path } from '../../../findings';
import { delay, type Quantity, wholeNumber } from '../../../options';

export function share(): z.ZodNumber {
  return z.number().min(0).max(1);
}

/** A whole number from 1, or a word that stands for Infinity. */
export function countOr<const Word extends string>(
  word: Word,
  max: number,
  forFraction?: string,
): z.ZodType<number, number | Word> {
  const isFraction = (count: number): boolean => count > 0 && !Number.isInteger(count);
  const whole = forFraction
    ? z
        .number()
        .refine((count) => !isFraction(count), { message: `must be a whole number; ${forFraction}`, abort: true })
        .int()
        .min(1)
        .max(max)
    : wholeNumber(1, max);
  return z
    .union([whole, z.literal(word, `must be a whole number or \`${word}\``)])
    .transform((value) => (typeof value === 'number' ? value : Infinity));
}

/** The first form of a union of a time and a word. It speaks for both when it is given a word that neither takes. */
export function timeOr(other: string): Quantity {
  return z
    .union([z.string(), z.number()])
    .refine((value) => !/^\s*\p{L}/u.test(String(value)), `must be a time such as \`10ms\`, or ${other}`)
    .pipe(delay())
    .meta({ dimension: 'time' });
}

/** The arguments of `superRefine` for a section in which exactly one of `keys` must stand, or none beside `unless`. */
export function exactlyOne(
  keys: readonly string[],
  whenMissing: string,
  unless?: string,
): [
  (section: Record<string, unknown>, context: z.RefinementCtx) => void,
  { when: (seen: { value: unknown }) => boolean },
] {
  return [
    (section, context) => {
      const given = keys.filter((key) => section[key] !== undefined);
      if (given.length === 0 && !(unless && section[unless])) context.addIssue(whenMissing);
      for (const key of given.slice(1)) {
        context.addIssue({
          code: 'custom',
          path: [key],
          message: `cannot stand beside \`${given[0]}\`; keep one of them`,
        });
      }
    },
    // Also when other keys have errors, so that all are reported at once.
    { when: ({ value }) => typeof value === 'object' && value !== null && !Array.isArray(value) },
  ];
}

export function overLimit(path: Path, count: number, limit: number, what: string): Finding[] {
  const [found, most] = [count, limit].map((each) => each.toLocaleString('en'));
  return count > limit ? [error(path, `${found} ${what} are over the limit of ${most}; use fewer`)] : [];
}

export function percent(part: number): string {
  return part === Infinity ? 'unbounded' : `${Math.round(part * 100).toLocaleString('en')}%`;
}
