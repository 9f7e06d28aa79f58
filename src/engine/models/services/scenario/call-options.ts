import { z } from 'zod';
import { type PolicyChoice, policyOption } from '../../../balancing/option';
import { liveWaterFill } from '../../../balancing/policies/water-fill';
import type { SharedPolicy } from '../../../balancing/policy';
import { policiesServedBy } from '../../../balancing/table';
import { choice, delay, period, section, wholeNumber } from '../../../options';
import { SERVICES_LIMITS } from '../limits';
import { FAILURE_NAMES } from '../outcome';
import { countOr, share, timeOr } from './forms';

export const POLICIES: Record<string, SharedPolicy> = {
  ...policiesServedBy(['keys', 'probes', 'prefixes']),
  'water-fill': liveWaterFill,
};

function failureList<const Name extends string>(names: readonly Name[]): z.ZodOptional<z.ZodType<Name[], Name[]>> {
  return z.array(choice(names)).min(1, 'needs a kind of failure, such as `[timeout]`').optional();
}

const retry = section({
  attempts: wholeNumber(1, SERVICES_LIMITS.attempts).describe(
    'The maximum number of attempts, counting the first but not hedges.',
  ),
  backoff: delay().prefault(0).describe('The backoff before the first retry, before `jitter` is applied.'),
  factor: z
    .number()
    .min(1)
    .max(1000)
    .default(2)
    .describe('Exponential backoff: each further retry multiplies the backoff by this.'),
  maxBackoff: delay().optional().describe('The longest backoff. Defaults to no limit.'),
  jitter: z
    .union([choice(['none', 'full', 'equal', 'decorrelated']), share()])
    .default('full')
    .describe(
      'Randomizes the backoff. For a backoff of v, `none` waits v, `full` draws from 0 to v, and `equal` from v/2 to v. `decorrelated` draws from `backoff` to 3 times the previous backoff. A share such as `0.2` draws from 0.8 v to 1.2 v, as gRPC does.',
    ),
  on: failureList(FAILURE_NAMES).describe(
    'The failures that are retried, of `timeout`, `rejection`, `error`, `crash` and `breaker`. Whatever fails further down is an `error` to the caller. Defaults to all.',
  ),
  avoid: z
    .union([z.boolean(), z.literal('always', 'must be `true`, `false` or `always`')])
    .optional()
    .describe(
      'With `true` (the default), a retry prefers a replica that the call has not tried. With `false` the policy chooses among all, as in Envoy. With `always` no replica is tried twice, as in nginx.',
    ),
  sameReplica: z
    .boolean()
    .optional()
    .describe(
      'A retry goes to the replica that failed, as in HAProxy without `option redispatch`, unless that is ejected or known to be down.',
    ),
}).refine(({ avoid, sameReplica }) => !sameReplica || avoid === undefined, {
  path: ['avoid'],
  message: 'cannot stand beside `sameReplica`; keep one of them',
});

const percentile = z
  .string()
  .regex(/^p([1-9]\d?(\.\d)?|999)$/, 'must be a time such as `10ms`, or a percentile such as `p95`')
  .transform((text) => ({ share: text === 'p999' ? 0.999 : Number(text.slice(1)) / 100 }))
  .meta({ usual: ['p95', 'p99'] });

const hedge = section({
  after: z
    .union([timeOr('a percentile such as `p95`'), percentile])
    .describe(
      "How long to wait for a success before each copy: a time, or a percentile such as `p95` of this caller's last 1,000 first attempts.",
    ),
  copies: wholeNumber(1, SERVICES_LIMITS.attempts).default(1).describe('The most copies that one call sends.'),
  tied: z
    .boolean()
    .default(false)
    .describe(
      'Tied requests: the first attempt to get a core cancels the copies that are still queued, and no more are sent.',
    ),
});

const tokenBudget = section({
  ratio: z.number().min(0).max(1000).describe('The tokens that each call adds: 0.1 allows one retry in ten calls.'),
  burst: z.number().min(1).max(1e9).default(10).describe('The most tokens that the bucket holds. It starts full.'),
}).describe('Each caller has a token bucket. A retry or hedge costs one token, and is not sent without one.');

const concurrentBudget = section({
  share: share().describe(
    "Instead of `ratio`: the most calls that may be retrying or hedging at once, as a share of the caller's attempts under way.",
  ),
  min: wholeNumber(0, 1e9).default(3).describe('This many calls may always be retrying at once.'),
}).describe("Envoy's rule, which limits each caller's retries under way.");

const budget = z.union([tokenBudget, concurrentBudget]);

const breaker = section({
  failures: wholeNumber(1, 1e6)
    .default(5)
    .describe(
      'The number of failures after which a caller ejects a replica. They must be in a row, except with `within`.',
    ),
  within: period()
    .optional()
    .describe(
      "nginx's rule: failures count in a row or not, until an attempt succeeds that was sent this long after the last of them. A replica that returns gets one attempt, and no more until that has succeeded.",
    ),
  on: failureList(FAILURE_NAMES.filter((name) => name !== 'breaker')).describe(
    'The failures that count, of `timeout`, `rejection`, `error` and `crash`. Any other is taken for a success. Defaults to all.',
  ),
  for: period()
    .prefault('30s')
    .describe('How long a replica stays ejected. If its first result afterwards is a failure, it is ejected again.'),
  maxShare: share().default(1).describe("The largest share of the service's replicas that may be ejected at once."),
  panic: z
    .number()
    .gt(0)
    .lt(1)
    .optional()
    .describe(
      "While more than this share of the replicas that seem up are ejected, the policy chooses among all of them, as in Envoy's panic mode.",
    ),
});

/** None has a default in the schema, since a call's own keys override those of `callers` one by one. */
export const callKeys = {
  policy: policyOption(POLICIES, 'dispatcher')
    .optional()
    .describe('Picks the replica for each attempt. Every caller has its own state. Defaults to `round-robin`.'),
  view: choice(['live', 'own'])
    .optional()
    .describe(
      "What the policy counts at a replica: `live` (the default) is its visits and the attempts on their way to it, and `own` is this caller's unanswered attempts.",
    ),
  connections: countOr('unlimited', 1e9)
    .optional()
    .describe(
      'The most attempts that one caller has in flight to the service. Further attempts queue at the caller, in order. Defaults to `unlimited`.',
    ),
  timeout: period()
    .optional()
    .describe('The caller abandons an attempt after this long. A reply exactly at the limit is in time.'),
  timeoutFrom: choice(['start', 'connection'])
    .optional()
    .describe(
      "When an attempt's `timeout` begins: at its `start` (the default), or once it has one of the `connections`, as in Envoy.",
    ),
  deadline: period().optional().describe('The whole call fails after this long, whatever retries are left.'),
  cancel: choice(['never', 'waiting', 'always'])
    .optional()
    .describe(
      'Whether a visit is cancelled when its caller gives up. `never` (the default): it runs to the end. `waiting`: it is dropped if it has not yet had a core. `always`: it stops, and abandons its downstream calls.',
    ),
  retry: retry
    .optional()
    .describe('Retries after a failure, rejection or timeout, once no other attempt is in flight.'),
  hedge: hedge
    .optional()
    .describe('Sends copies of a slow attempt to other replicas. The first success abandons the rest.'),
  redraw: z
    .boolean()
    .optional()
    .describe(
      'Whether a retry or hedge samples its work, chances and counts again. With `false`, a slow request is slow on every replica. Defaults to `true`.',
    ),
  budget: budget
    .optional()
    .describe(
      "A retry budget, which limits each caller's retries and hedges: by tokens with `ratio`, or to those under way with `share`.",
    ),
  breaker: breaker.optional().describe('A circuit breaker: each caller ejects a replica whose attempts keep failing.'),
  sticky: z
    .union([timeOr('`true`'), z.boolean()])
    .optional()
    .describe(
      "One long-lived connection, as gRPC's. Each caller keeps the replica that its policy chose until that one leaves or crashes (`true`), or at most for this time.",
    ),
  slowStart: period()
    .optional()
    .describe(
      "A replica's weight grows in a straight line from a tenth over this time after it starts. It needs a policy that reads weights.",
    ),
  locality: choice(['any', 'zone'])
    .optional()
    .describe("`zone` keeps calls in the caller's zone as long as a replica is available there. Defaults to `any`."),
};

export type CallKeys = z.output<z.ZodObject<typeof callKeys>>;
export type RetryOptions = z.output<typeof retry>;
export type HedgeOptions = z.output<typeof hedge>;
export type BudgetOptions = z.output<typeof budget>;
export type BreakerOptions = z.output<typeof breaker>;

const DEFAULTS = {
  policy: { type: 'round-robin' } as PolicyChoice,
  view: 'live',
  connections: Infinity,
  cancel: 'never',
  redraw: true,
  locality: 'any',
} satisfies CallKeys;

export type CallOptions = CallKeys & Required<Pick<CallKeys, keyof typeof DEFAULTS>>;

export const CALL_KEYS = Object.keys(callKeys) as (keyof CallKeys)[];

/** For a key of a call, the same key among the `callers` of the service that it calls. */
export function inheritedFromCallers(path: string, parameters: Record<string, unknown>): string | undefined {
  const steps = path.split('.');
  const at = steps.findLastIndex((_, index) => `${steps.slice(0, index).join('.')}.call` in parameters);
  const called = String(parameters[`${steps.slice(0, at).join('.')}.call`]);
  return at > 0 ? `services.${called.split('.')[0]}.callers.${steps.slice(at).join('.')}` : undefined;
}

/** What holds for one call: its own keys, else those of the service's `callers`, else the defaults. */
export function callOptionsOf(own: CallKeys, callers: CallKeys = {}): CallOptions {
  const defaults: CallKeys = DEFAULTS;
  return Object.fromEntries(CALL_KEYS.map((key) => [key, own[key] ?? callers[key] ?? defaults[key]])) as CallOptions;
}
