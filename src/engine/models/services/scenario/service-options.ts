import { z } from 'zod';
import {
  byType,
  choice,
  delay,
  factor,
  label,
  period,
  positiveQuantity,
  price,
  section,
  wholeNumber,
} from '../../../options';
import { SERVICES_LIMITS } from '../limits';
import { DISCIPLINE_SCHEMAS } from '../replicas/disciplines/table';
import { batchingOption } from '../serving/options';
import { callKeys } from './call-options';
import { cpuOption, pausesOption } from './cpu-options';
import { countOr, exactlyOne, timeOr } from './forms';
import { stepList } from './step-options';

const disciplineWithOptions = byType(DISCIPLINE_SCHEMAS);
const disciplineNames = DISCIPLINE_SCHEMAS.map(({ shape }) => shape.type.value);

const discipline = z
  .union([
    z
      .string()
      .pipe(choice(disciplineNames))
      .transform((type, context) => {
        const { data } = disciplineWithOptions.safeParse({ type });
        if (!data) context.addIssue(`needs its options; write \`{ type: ${type}, quantum: 1ms }\``);
        return data ?? z.NEVER;
      })
      .meta({ enum: disciplineNames }),
    disciplineWithOptions,
  ])
  .meta({ policyOf: 'cores' });

const adaptive = section({
  type: z.literal('adaptive', 'must be `adaptive`').default('adaptive').describe('The rule.'),
  min: wholeNumber(1, 1e6)
    .default(3)
    .describe('The lowest limit. It also applies while the ideal (unloaded) latency is measured.'),
  max: wholeNumber(1, 1e6).default(1000).describe('The highest limit.'),
  window: period()
    .prefault('100ms')
    .describe('How often the limit is updated, from the median latency since the last update.'),
  every: period().prefault('60s').describe('How often the ideal latency is measured again, plus up to 15% at random.'),
  samples: wholeNumber(1, 100_000)
    .default(50)
    .describe('How many visits are sampled to measure the ideal latency, which is their median.'),
  buffer: z.number().min(0).max(100).default(0.25).describe('The share above the ideal latency that is tolerated.'),
})
  .refine(({ min, max }) => max >= min, { path: ['max'], message: 'must be at least `min`' })
  .describe(
    "Envoy's gradient rule: each window multiplies the limit by ideal latency × (1 + `buffer`) / median latency, and adds its square root.",
  );

const codel = section({
  type: z.literal('codel', 'must be `codel`').default('codel').describe('The rule.'),
  target: period().prefault('5ms').describe('The wait that is tolerated. Under overload the limit is twice this.'),
  interval: period().prefault('100ms').describe('An interval whose shortest wait was above `target` means overload.'),
}).describe(
  "Folly's CoDel: after an interval of overload, visits that wait over twice `target` are rejected. Otherwise none are.",
);

const concurrencyLimit = z.union([
  wholeNumber(1, 1e9),
  z
    .string()
    .pipe(z.literal('adaptive', 'must be a whole number or `adaptive`'))
    .transform(() => adaptive.parse({}))
    .meta({ enum: ['adaptive'] }),
  adaptive,
]);

const maxWait = z.union([timeOr('`codel`'), codel, z.literal('codel').transform(() => codel.parse({}))]);

const rateLimit = section({
  rate: positiveQuantity('rate').describe('How fast tokens come in. Each visit takes one.'),
  burst: wholeNumber(1, 1e9).default(1).describe('The most tokens that the bucket holds. It starts full.'),
  per: choice(['service', 'replica'])
    .default('service')
    .describe('Whether all replicas share one bucket, or each has its own.'),
});

const pools = z
  .record(z.string().regex(/^\P{Cc}{1,200}$/u), wholeNumber(1, 1e9))
  .refine(
    (sizes) => Object.keys(sizes).length > 0 && Object.keys(sizes).length <= SERVICES_LIMITS.pools,
    `needs 1 to ${SERVICES_LIMITS.pools} names, each with its size, such as \`db: 10\``,
  );

const SCALING_KEYS = ['target', 'backlog', 'waiting'] as const;

const autoscale = section({
  min: wholeNumber(1, SERVICES_LIMITS.replicas).default(1).describe('The minimum number of replicas.'),
  max: wholeNumber(1, SERVICES_LIMITS.replicas).describe('The maximum number of replicas.'),
  target: z
    .number()
    .gt(0)
    .max(100)
    .optional()
    .describe(
      'The target CPU utilization, such as `0.6`. With `cpu.request` it is a share of the request, and may be above 1.',
    ),
  backlog: wholeNumber(1, 1e9)
    .optional()
    .describe(
      "Instead of `target`, for a queue's consumer: it wants one replica for every so many messages of backlog, as KEDA does, and no more than there are partitions.",
    ),
  waiting: z
    .number()
    .gt(0)
    .max(1e9)
    .optional()
    .describe(
      'Instead of `target`: it wants one replica for every so many visits that waited on its replicas, on average since the last decision.',
    ),
  every: period().prefault('15s').describe('Time between decisions.'),
  startup: delay().prefault('30s').describe('How long a new replica takes before it gets traffic.'),
  downAfter: delay()
    .prefault('5min')
    .describe(
      'The scale-down stabilization window. With `5min`, a service that needed ten replicas at 12:00 keeps ten until 12:05.',
    ),
})
  .refine(({ min, max }) => max >= min, { path: ['max'], message: 'must be at least `min`' })
  .superRefine(
    ...exactlyOne(SCALING_KEYS, 'needs a `target`, such as `target: 0.6`, a `backlog` or a number of `waiting` visits'),
  )
  .meta({ exclusive: SCALING_KEYS });

const cores = countOr('unlimited', 1_000_000, 'for part of a core, use `cpu: { limit: 0.5 }`');

const replicaGroup = section({
  count: wholeNumber(1, SERVICES_LIMITS.replicas).default(1).describe('How many replicas are like this one.'),
  cores: cores.optional().describe("Defaults to the service's `cores`."),
  speed: factor().optional().describe("Defaults to the service's `speed`."),
  weight: factor().optional().describe("Defaults to the service's `weight`, or else to `cores` × `speed`."),
});

const WORK_KEYS = ['steps', 'endpoints'] as const;

export const serviceOption = section({
  name: label().describe('The name that calls use. Its replicas are `name-0`, `name-1` and so on.'),
  replicas: z
    .union([wholeNumber(1, SERVICES_LIMITS.replicas), z.array(replicaGroup).min(1).max(SERVICES_LIMITS.replicas)])
    .prefault(1)
    .describe('The initial number of replicas. A list of `{ count, cores, speed, weight }` makes them unequal.'),
  cores: cores
    .optional()
    .describe(
      "How many `cpu` steps of one replica can run at once, or `unlimited`. Defaults to 1. With a `host` the default is the host's cores, and with only a `cpu.limit` or `batching` it is `unlimited`.",
    ),
  host: label().optional().describe('The entry of `hosts` whose machines its replicas share with others.'),
  cpu: cpuOption.optional().describe("Each replica's CPU request and limit, as in Kubernetes."),
  pauses: pausesOption
    .optional()
    .describe("Stops all of a replica's `cpu` steps now and then, as a garbage collector does."),
  coldStart: section({
    speed: z.number().min(0.001).max(1).describe('The share of its speed that it has meanwhile.'),
    for: period().describe('How long it stays slow.'),
  })
    .optional()
    .describe('A replica is slow for a while after scaling up, a deploy or a crash. Those of time 0 are warm.'),
  price: price().describe(
    'What one replica costs for an hour, in any unit. Defaults to its `cpu.request`, or else its `cpu.limit`, or else `cores` × `speed`. For a model server it defaults to `speed`.',
  ),
  speed: factor().default(1).describe('Divides the time of each `cpu` step, and of each step of a batch.'),
  weight: factor()
    .optional()
    .describe(
      'The capacity that policies assume. Defaults to `speed` × the cores that a replica can use, or to `speed` where those are unlimited.',
    ),
  threads: countOr('unlimited', 1e9)
    .prefault('unlimited')
    .describe(
      "The size of each replica's thread pool. A visit keeps its thread while it waits for a core or a call. Further visits queue for a thread.",
    ),
  pools: pools
    .optional()
    .describe('What steps can `hold`, such as `db: 10` for ten connections on each replica. A lock is a pool of 1.'),
  batching: batchingOption
    .optional()
    .describe(
      'Makes it a model server, whose replicas work on many requests at once, a token at a time. Without `steps`, a visit only generates.',
    ),
  discipline: discipline.prefault('fifo').describe('The queue discipline: which waiting `cpu` step gets a core next.'),
  steps: stepList().optional().describe('What a visit does, in order. A step that fails ends the visit as a failure.'),
  endpoints: z
    .record(z.string().regex(/^\P{Cc}{1,200}$/u), stepList())
    .refine((endpoints) => Object.keys(endpoints).length > 0, 'needs an endpoint, such as `get: [{ cpu: 2ms }]`')
    .optional()
    .describe('Instead of `steps`: a list of steps for each name, which is called as `service.name`.'),
  callers: section(callKeys)
    .optional()
    .describe('Default call options for every call to this service. A call overrides them key by key.'),
  concurrencyLimit: concurrencyLimit
    .optional()
    .describe(
      "Load shedding: a replica that holds this many visits, waiting or running, rejects new ones at once. `adaptive` finds the limit from latency, by Envoy's gradient rule.",
    ),
  rateLimit: rateLimit.optional().describe('A token bucket. A visit that finds no whole token is rejected at once.'),
  maxWait: maxWait
    .optional()
    .describe(
      "A visit that has waited longer than this for its thread and first core is rejected when that core comes free. `codel` sets the limit by Folly's rule.",
    ),
  queueTimeout: period()
    .optional()
    .describe(
      "A visit that still waits for one of the `threads` after this long is rejected at that moment, as by HAProxy's `timeout queue`.",
    ),
  healthCheck: delay()
    .prefault(0)
    .describe('Callers notice a crash or a recovery once it has lasted this long. They never notice `errors`.'),
  autoscale: autoscale.optional().describe("Adds and removes replicas, after Kubernetes' horizontal autoscaler."),
})
  .superRefine(
    ...exactlyOne(
      WORK_KEYS,
      'needs something to do; add `steps: [{ cpu: 2ms }]`, `endpoints` or `batching`',
      'batching',
    ),
  )
  .meta({ exclusive: WORK_KEYS });

export type ServiceOptions = z.output<typeof serviceOption>;
export type AdaptiveOptions = z.output<typeof adaptive>;
export type CodelOptions = z.output<typeof codel>;
export type RateLimitOptions = z.output<typeof rateLimit>;
export type AutoscaleOptions = z.output<typeof autoscale>;
