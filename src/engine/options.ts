// Building blocks for declaring scenario options. Error messages complete a sentence that starts with the key's name.
import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { RUN_LIMITS } from './limits';
import { type Dimension, formatQuantity, parseQuantity } from './quantities/units';

/** Users' text in backticks, kept to one short line. */
export function quoted(text: unknown): string {
  const line = String(text).replace(/\p{Cc}/gu, ' ');
  return `\`${line.length > 60 ? `${line.slice(0, 60)}…` : line}\``;
}

/** The fix for a word that is not among `known`. */
export function suggestion(word: string, known: readonly string[]): string {
  const lower = word.slice(0, 60).toLowerCase();
  const folded = known.map((candidate) => candidate.toLowerCase());
  const begun = folded.filter((candidate) => lower.length >= 3 && candidate.startsWith(lower));
  const nearest = folded.length > 0 ? closest(lower, begun.length === 1 ? begun : folded) : '';
  return nearest && (begun.length === 1 || distance(lower, nearest) <= Math.max(2, nearest.length / 3))
    ? `did you mean ${quoted(known[folded.indexOf(nearest)])}?`
    : `use one of ${known.slice(0, 20).join(', ')}`;
}

/** What vLLM calls some of our keys. */
const OTHER_NAMES: [RegExp, string][] = [
  [/^ttft/i, 'firstToken'],
  [/^(tpot|itl)/i, 'tokenGap'],
  [/^max.?num.?seqs$/i, 'batchRequests'],
  [/^max.?num.?batched.?tokens$/i, 'batchTokens'],
];

/** Suggests a replacement for an unknown key. A key that is already present is suggested only if one letter differs. */
export function keySuggestion(key: string, known: readonly string[], written: object): string {
  const others = known.filter((name) => !Object.hasOwn(written, name) || distance(key.slice(0, 60), name) < 2);
  const meant = OTHER_NAMES.reduce((word, [theirs, ours]) => word.replace(theirs, ours), key);
  return others.length > 0 ? suggestion(meant, others) : 'remove it';
}

/** A mapping that refuses unknown keys. Its message for them has one line for each. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== 'unrecognized_keys') return undefined;
      return issue.keys
        .map((key) => `unknown key ${quoted(key)}; ${keySuggestion(key, known, issue.input as object)}`)
        .join('\n');
    },
  });
}

export function choice<const Name extends string>(names: readonly Name[]): z.ZodEnum<{ [Key in Name]: Key }> {
  return z.enum(names, { error: ({ input }) => notAmong(input, names) });
}

function notAmong(input: unknown, names: readonly string[]): string {
  if (input === undefined) return `is missing; use one of ${names.join(', ')}`;
  if (typeof input !== 'string') return `must be one of ${names.join(', ')}`;
  return `cannot be ${quoted(input)}; ${suggestion(input, names)}`;
}

type Variant = z.ZodObject<{ type: z.ZodLiteral<string> }, z.core.$strict>;

/** One of several sections, told apart by their `type`. */
export function byType<const Variants extends readonly [Variant, ...Variant[]]>(
  variants: Variants,
): z.ZodDiscriminatedUnion<Variants, 'type'> {
  const names = variants.flatMap((variant) => [...variant.shape.type.values]);
  return z.discriminatedUnion('type', variants, {
    error: (issue) =>
      issue.code === 'invalid_union' ? notAmong((issue.input as { type?: unknown }).type, names) : undefined,
  });
}

export type Quantity = z.ZodType<number, string | number>;

const LARGEST: Record<Dimension, number> = {
  time: RUN_LIMITS.durationNs,
  size: 1e15,
  bandwidth: 1e18,
  rate: 1e9,
  count: 1e9,
};

export function quantity(dimension: Dimension): Quantity {
  const largest = dimension === 'time' ? '100d' : formatQuantity(dimension, LARGEST[dimension]);
  return z
    .union([z.string(), z.number()])
    .transform((input, context) => {
      const parsed = parseQuantity(dimension, input);
      if ('value' in parsed && parsed.value <= LARGEST[dimension]) return parsed.value;
      context.addIssue('problem' in parsed ? parsed.problem : `is over the limit of ${largest}`);
      return z.NEVER;
    })
    .meta({ dimension });
}

export function positiveQuantity(dimension: Dimension): Quantity {
  return quantity(dimension)
    .refine((value) => value > 0, 'must be above 0')
    .meta({ dimension });
}

/** A time in whole nanoseconds, 0 included. */
export function delay(): Quantity {
  return quantity('time').transform(Math.round).meta({ dimension: 'time' });
}

/** A time in whole nanoseconds, above 0. */
export function period(): Quantity {
  return quantity('time')
    .refine((ns) => ns >= 1, 'must be at least `1ns`')
    .transform(Math.round)
    .meta({ dimension: 'time' });
}

export function wholeNumber(min: number, max: number): z.ZodNumber {
  return z.number().int().min(min).max(max);
}

/** A factor such as a speed or a weight. */
export function factor(): z.ZodNumber {
  return z.number().gt(0, { abort: true }).min(1e-9).max(1e12);
}

/** What something costs for an hour, in any unit. */
export function price(): z.ZodOptional<z.ZodNumber> {
  return z.number().min(0).max(1e12).optional();
}

/** One line of text. YAML reads `2024` as a number, which is a fine name too. */
export function label(): z.ZodType<string, string | number> {
  return z
    .union([z.string(), z.number()])
    .transform((value) => String(value).trim())
    .refine((text) => /^\P{Cc}{1,200}$/u.test(text), 'must be one line of 1 to 200 characters');
}

/** A list of named groups. Where several keep the default name, each gets its index too: `node0`, `node1`. */
export function groupList<Group extends { name: string }>(
  entry: z.ZodType<Group>,
  defaultName: string,
): z.ZodType<Group[]> {
  return z
    .array(entry)
    .min(1)
    .transform((groups) => {
      if (groups.filter(({ name }) => name === defaultName).length < 2) return groups;
      return groups.map((group, index) =>
        group.name === defaultName ? { ...group, name: defaultName + index } : group,
      );
    });
}

/** The keys that every model's scenario has. */
export const commonOptions = {
  version: z
    .literal(1, 'must be 1; a higher one needs a newer Rackbench')
    .default(1)
    .describe('Version of the scenario format.'),
  name: label().optional().describe('Label in lists and legends. Defaults to the name of the file.'),
  description: z.string().optional().describe('What the scenario is for.'),
  duration: period().describe("Simulated time, warm-up included. With a trace, it defaults to the trace's span."),
  warmup: delay().prefault(0).describe('The warm-up period at the start of the run, which statistics leave out.'),
  drain: z.boolean().default(false).describe('At `duration`, stop new work and go on until every task has ended.'),
  window: period()
    .optional()
    .describe(
      'Also measures latency and failures in the worst sliding window of this length, as `worstP99` and the like.',
    ),
  seed: wholeNumber(0, Number.MAX_SAFE_INTEGER)
    .default(1)
    .describe('With the replication number, decides every random draw.'),
};

export type CommonOptions = z.output<z.ZodObject<typeof commonOptions>>;
