import { z } from 'zod';
import { choice, factor, label, section, wholeNumber } from '../../../options';
import type { Distribution } from '../../../quantities/distribution';
import { distribution } from '../../../quantities/distribution-options';
import { SERVICES_LIMITS } from '../limits';
import { CALL_KEYS, type CallKeys, callKeys } from './call-options';
import { countOr, exactlyOne, share } from './forms';

export const STEP_KINDS = [
  'cpu',
  'wait',
  'generate',
  'call',
  'publish',
  'fail',
  'steps',
  'parallel',
  'oneOf',
  'cache',
] as const;

/** Exactly one of `STEP_KINDS` is present. */
export interface StepOptions extends CallKeys {
  cpu?: Distribution | 'trace';
  wait?: Distribution;
  generate?: true;
  call?: string;
  publish?: string;
  fail?: number | 'trace';
  steps?: StepOptions[];
  parallel?: StepOptions[];
  oneOf?: StepOptions[];
  cache?: { size: number; miss: StepOptions[] };
  hold?: string;
  perKey?: boolean;
  to?: 'all';
  await?: boolean;
  scale?: Distribution;
  chance?: number;
  times?: Distribution;
  atOnce?: number;
  need?: number;
  optional?: boolean;
  weight?: number;
}

/** Long enough for a service's name, a dot and an endpoint's name. */
export const callTarget = z.union([z.string().max(401), z.number()]).transform((value) => String(value).trim());

export const stepList = (): z.ZodArray<z.ZodType<StepOptions>> =>
  z.array(z.lazy(() => step)).max(SERVICES_LIMITS.steps);

const step: z.ZodType<StepOptions> = section({
  cpu: z
    .union([distribution('time'), z.literal('trace')])
    .optional()
    .describe("Needs a core for this time / `speed`. `trace` is the request's own `cpu`, from its client's trace."),
  wait: distribution('time').optional().describe('Waits for this time without using a core.'),
  generate: z
    .literal(true, 'must be `true`')
    .optional()
    .describe("Generates the request's tokens, by the service's `batching`. It holds a thread, and no core."),
  call: callTarget.optional().describe('Calls `service` or `service.endpoint`, and awaits the reply.'),
  publish: label()
    .optional()
    .describe("Adds a message with the request's key to this entry of `queues`. It takes no time."),
  fail: z
    .union([share(), z.literal('trace')])
    .optional()
    .describe(
      "Fails with this chance. `trace` fails the requests that failed in their client's trace; those that reached no server there are then turned away at once.",
    ),
  steps: stepList().optional().describe('A list of steps as one step.'),
  parallel: stepList().min(1).optional().describe('Starts all these steps at once.'),
  oneOf: stepList().min(1).optional().describe("Runs one of these steps, drawn by each one's `weight`."),
  cache: section({
    size: wholeNumber(1, 1e9).describe("How many keys this step's cache holds, on each replica."),
    miss: stepList().describe('The steps to run on a cache miss. The key is stored if they succeed.'),
  })
    .optional()
    .describe("Looks the request's key up in a least-recently-used cache."),
  hold: label()
    .optional()
    .describe(
      "Waits in order for one of this entry of the service's `pools`, and keeps it while the step or its `steps` run.",
    ),
  perKey: z
    .boolean()
    .optional()
    .describe('With `hold`: each key has a pool of its own, like row locks. Defaults to `false`.'),
  scale: distribution('count')
    .optional()
    .describe(
      'Multiplies every `cpu` and `wait` in this step by one number, drawn once for each visit. So a long request is long in all its steps.',
    ),
  chance: share().optional().describe('The chance that the step runs. Otherwise it is skipped. Defaults to 1.'),
  times: distribution('count')
    .optional()
    .describe(
      'Repeats the step. `uniform` includes both its ends, and a fraction is rounded up or down at random. Defaults to 1.',
    ),
  atOnce: countOr('all', SERVICES_LIMITS.times)
    .optional()
    .describe('With `times`: how many repetitions run concurrently, or `all`. Defaults to 1.'),
  need: wholeNumber(1, 1e9)
    .optional()
    .describe(
      'With `times`, `parallel` or `to: all`: a quorum. The step ends once this many have succeeded, or once that is impossible. The rest are abandoned. Defaults to all.',
    ),
  optional: z
    .boolean()
    .optional()
    .describe('Whether the failure of the step as a whole is ignored. Defaults to `false`.'),
  weight: factor().optional().describe('In `oneOf`: the relative chance of this step. Defaults to 1.'),
  to: choice(['all']).optional().describe('With `call`: calls every replica once, all at once, crashed ones too.'),
  await: z
    .boolean()
    .optional()
    .describe(
      'With `call`: `false` continues without waiting for the reply. The work is lost if the call fails, which `publish` avoids. Defaults to `true`.',
    ),
  ...callKeys,
})
  .superRefine(
    ...exactlyOne(STEP_KINDS, `needs something to do; add one of ${STEP_KINDS.join(', ')}, such as \`cpu: 2ms\``),
  )
  .meta({
    title: 'step',
    exclusive: STEP_KINDS,
    onlyBeside: { call: [...CALL_KEYS, 'to', 'await'], times: ['atOnce'], hold: ['perKey'] },
  });
