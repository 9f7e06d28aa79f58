import { z } from 'zod';
import { delay, factor, label, section, wholeNumber } from '../../../options';
import { SERVICES_LIMITS } from '../limits';

const countOrPercent = z
  .union([
    wholeNumber(0, SERVICES_LIMITS.replicas),
    z
      .string()
      .regex(/^(100|\d{1,2}(\.\d+)?) ?%$/, 'must be a whole number, or a percentage such as `25%`')
      .transform((text) => ({ share: parseFloat(text) / 100 }))
      .meta({ usual: ['25%'] }),
  ])
  .prefault('25%');

export const deployOption = section({
  service: label().describe('The service whose replicas are all replaced.'),
  at: delay().describe('When the rolling update begins.'),
  surge: countOrPercent.describe(
    'How many replicas there may be above the present number: a count, or a percentage that is rounded up.',
  ),
  unavailable: countOrPercent.describe(
    'How far the ready replicas may fall below the present number: a count, or a percentage that is rounded down.',
  ),
  startup: delay().prefault('30s').describe('How long a new replica takes before it gets traffic.'),
  preStop: delay()
    .prefault(0)
    .describe('How long an old replica still takes visits after it is told to leave. Then it refuses them.'),
  grace: delay()
    .prefault('30s')
    .describe('Visits that an old replica still holds this long after it was told to leave end as in a crash.'),
  speed: factor().default(1).describe("Multiplies the service's `speed` on the new replicas: 0.8 is a slower version."),
});

export type DeployOptions = z.output<typeof deployOption>;

/** As counts, for a service of `replicas`. Where rounding makes both 0, one may be unavailable, as in Kubernetes. */
export function boundsOf(
  { surge, unavailable }: DeployOptions,
  replicas: number,
): { surge: number; unavailable: number } {
  const above = typeof surge === 'number' ? surge : Math.ceil(surge.share * replicas - 1e-9);
  const below = typeof unavailable === 'number' ? unavailable : Math.floor(unavailable.share * replicas + 1e-9);
  return { surge: above, unavailable: above + below === 0 ? 1 : below };
}
