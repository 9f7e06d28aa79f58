import { z } from 'zod';
import { byType, choice, section } from '../../options';
import { acceptRatio } from './accept-ratio';
import { none } from './none';
import type { PolicyDefinition, Role } from './policy';
import { random } from './random';
import { roundRobin } from './round-robin';

export const POLICIES: Record<string, PolicyDefinition> = {
  none,
  'round-robin': roundRobin,
  random,
  'accept-ratio': acceptRatio,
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
    .transform((type) => withOptions.parse({ type }))
    .meta({ enum: names, markdownEnumDescriptions: names.map((name) => POLICIES[name].help) });
  return z.union([byName, withOptions]).meta({ policyOf: role });
}
