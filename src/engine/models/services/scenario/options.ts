import { z } from 'zod';
import {
  byType,
  commonOptions,
  factor,
  groupList,
  label,
  positiveQuantity,
  section,
  wholeNumber,
} from '../../../options';
import { distribution } from '../../../quantities/distribution-options';
import { traceOption } from '../../../traces';
import { faultTimes } from '../../../workload/fault-options';
import { profileOption } from '../../../workload/profile';
import { SERVICES_LIMITS } from '../limits';
import { tokensOption } from '../serving/options';
import { callKeys } from './call-options';
import { hostOption } from './cpu-options';
import { fittedOption } from './fitted-options';
import { deployOption } from './deploy-options';
import { exactlyOne, share } from './forms';
import { queueOption } from './queue-options';
import { serviceOption } from './service-options';
import { callTarget } from './step-options';

export const ARRIVAL_KEYS = ['rate', 'gap', 'trace', 'users'] as const;
const KEY_SOURCES = ['count', 'column'] as const;

const key = section({
  count: wholeNumber(1, 1e9).optional().describe('How many keys there are. They are numbered from 1.'),
  skew: z
    .number()
    .min(0)
    .max(10)
    .default(0)
    .describe('The Zipf exponent: key k has a probability proportional to 1 / k^`skew`.'),
  column: label().optional().describe("Instead of `count`: the column of the client's trace that holds the key."),
})
  .superRefine(...exactlyOne(KEY_SOURCES, 'needs `count`, such as `count: 1000`, or the `column` of a trace'))
  .meta({ exclusive: KEY_SOURCES });

const client = section({
  name: label().prefault('client').describe('Each client is a class of request, with its own results.'),
  call: callTarget.describe('What each request calls: `service` or `service.endpoint`.'),
  rate: positiveQuantity('rate').optional().describe('Poisson arrivals at this rate.'),
  gap: distribution('time').optional().describe('Time between arrivals. The first request comes after one gap.'),
  trace: traceOption.optional().describe('Replays the arrivals in a file. Its `cpu` is the work of `cpu: trace`.'),
  users: wholeNumber(1, SERVICES_LIMITS.users)
    .optional()
    .describe('A closed loop: each user thinks for `think`, makes a request, awaits its end, and starts again.'),
  think: distribution('time').optional().describe('With `users`: the pause before each request. Defaults to 0.'),
  profile: profileOption
    .optional()
    .describe('Scales `rate` or `gap` over time, in steps and ramps. The factor starts at 1.'),
  count: wholeNumber(1, SERVICES_LIMITS.callers)
    .default(1)
    .describe('Separate callers, each with its own policy state. A request comes from a random one.'),
  priority: wholeNumber(-1e6, 1e6)
    .default(0)
    .describe('Lower goes first, under the discipline `priority`. Every call of the request inherits it.'),
  key: key
    .optional()
    .describe(
      'Gives each request a key, for caches, prefixes, `consistent-hash`, partitions and `perKey`. Every call and message inherits it.',
    ),
  tokens: tokensOption
    .optional()
    .describe('The size of each request, for a model server. A trace with the usual columns of tokens needs none.'),
  ...callKeys,
})
  .superRefine(
    ...exactlyOne(ARRIVAL_KEYS, `needs arrivals; add one of ${ARRIVAL_KEYS.join(', ')}, such as \`rate: 100/s\``),
  )
  .meta({ exclusive: ARRIVAL_KEYS, onlyBeside: { users: ['think'] } });

const placeAndTime = {
  node: label()
    .optional()
    .describe('A replica such as `web-0`, or a service for all its replicas. Give this, `zone` or `host`.'),
  zone: label().optional().describe('One of `zones`, for its replicas of every service.'),
  host: label()
    .optional()
    .describe(
      'A machine such as `node-1`, or an entry of `hosts` for all its machines. It strikes the replicas that are there.',
    ),
  ...faultTimes,
  every: faultTimes.every.describe(
    "Repeats the fault, with this time from one start to the next. A service's replicas each draw their own times, and a zone's share theirs.",
  ),
};

const fault = byType([
  section({
    type: z.literal('crash'),
    ...placeAndTime,
    silent: z.boolean().default(false).describe('Nothing answers, so only a `timeout` or `deadline` ends an attempt.'),
  }).describe(
    "Ends the replica's visits and empties its caches. Its attempts fail, as do those that reach it while it is down.",
  ),
  section({
    type: z.literal('slowdown'),
    ...placeAndTime,
    factor: z.number().min(0.001).max(1e6).describe('What `speed` is divided by: 2 makes work take twice as long.'),
  }).describe("Divides the replica's `speed`, for running steps too. Its `weight` stays, so policies are not told."),
  section({
    type: z.literal('errors'),
    ...placeAndTime,
    share: share().default(1).describe('The share of the visits that fail.'),
  }).describe('Visits fail on arrival, at no cost. Health checks do not notice.'),
]);

export const servicesOptions = section({
  ...commonOptions,
  model: z.literal('services').describe('Clients call services, and services call one another.'),
  window: commonOptions.window.describe(
    'Also measures latency and failures in the worst sliding window of this length, as `worstP99` and the like. With faults, deploys or a `profile` it defaults to `1s`, or to a tenth of a shorter run.',
  ),
  traffic: factor().default(1).describe("Multiplies every open-loop client's rate, and speeds up traces."),
  zones: z
    .array(label())
    .min(1)
    .max(100)
    .optional()
    .describe(
      'Names of zones. Replicas and callers are assigned to them in turn: with `[a, b]`, numbers 0 and 2 are in `a`.',
    ),
  network: section({
    latency: distribution('time').prefault(0).describe('The one-way delay of each attempt, reply and cancellation.'),
    crossZone: distribution('time').optional().describe('Takes the place of `latency` between two zones.'),
  })
    .prefault({})
    .describe('The network between all callers and replicas.'),
  hosts: z
    .array(hostOption)
    .max(SERVICES_LIMITS.hosts)
    .optional()
    .describe('Groups of machines, whose cores the replicas on them share.'),
  queues: z
    .array(queueOption)
    .max(SERVICES_LIMITS.queues)
    .optional()
    .describe(
      'Message queues. A step adds a message with `publish`, and the queue keeps it until its consumer has handled it.',
    ),
  clients: groupList(client, 'client').describe(
    `The sources of requests. Give \`call\`, and one of ${ARRIVAL_KEYS.join(', ')}.`,
  ),
  services: z
    .array(serviceOption)
    .min(1)
    .max(SERVICES_LIMITS.services)
    .describe('The services that clients and other services call.'),
  faults: z.array(fault).max(10_000).optional().describe('Crashes, slowdowns and errors of replicas.'),
  deploys: z
    .array(deployOption)
    .max(1000)
    .optional()
    .describe('Rolling updates, as a Kubernetes Deployment makes them.'),
  fitted: fittedOption.optional(),
});

export type ServicesOptions = z.output<typeof servicesOptions>;
export type ClientOptions = z.output<typeof client>;
export type FaultOptions = z.output<typeof fault>;
