import { z } from 'zod';
import { byType, choice, section } from '../../options';
import { acceptRatio } from './accept-ratio';
import { cooperative } from './cooperative';
import { idleQueue } from './idle-queue';
import { leastRequest } from './least-request';
import { malcolm } from './malcolm/policy';
import { none } from './none';
import { peakEwma } from './peak-ewma';
import type { PolicyDefinition, Role } from './policy';
import { powerOfD } from './power-of-d';
import { random } from './random';
import { roundRobin } from './round-robin';
import { script } from './script/policy';
import { shortestDelay } from './shortest-delay';
import { shortestQueue } from './shortest-queue';
import { waterFill } from './water-fill';
import { weightedRandom } from './weighted-random';
import { weightedRoundRobin } from './weighted-round-robin';

export const POLICIES: Record<string, PolicyDefinition> = {
  none,
  'round-robin': roundRobin,
  random,
  'weighted-round-robin': weightedRoundRobin,
  'weighted-random': weightedRandom,
  'shortest-queue': shortestQueue,
  'power-of-d': powerOfD,
  'shortest-delay': shortestDelay,
  'idle-queue': idleQueue,
  'least-request': leastRequest,
  'peak-ewma': peakEwma,
  'water-fill': waterFill,
  'accept-ratio': acceptRatio,
  malcolm,
  cooperative,
  script,
};

export type PolicyChoice = { type: string } & Record<string, unknown>;

/** The option type for a policy of a role, written as its name or as `{type: NAME, ...options}`. */
export function policyOption(role: Role): z.ZodType<PolicyChoice> {
  const names = Object.keys(POLICIES).filter((name) => POLICIES[name].roles.includes(role));
  const [first, ...others] = names.map((name) =>
    section({ type: z.literal(name), ...POLICIES[name].options }).describe(POLICIES[name].help),
  );
  const withOptions = byType([first, ...others]);
  const byName = z
    .string()
    .pipe(choice(names))
    .transform((type, context) => {
      const { data } = withOptions.safeParse({ type });
      if (!data)
        context.addIssue(
          `needs its options; write \`{ type: ${type}, ${Object.keys(POLICIES[type].options)[0]}: … }\``,
        );
      return data ?? z.NEVER;
    })
    .meta({ enum: names, markdownEnumDescriptions: names.map((name) => POLICIES[name].help) });
  return z.union([byName, withOptions]).meta({ policyOf: role });
}
