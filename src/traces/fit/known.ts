// What the user tells a fit about the system, beside its recording.
import { z } from 'zod';
import { quoted, suggestion } from '../../engine/options';
import { TraceError } from '../error';

/** Stands for every service that is not named. */
export const OTHERS = '*';
/** In `match`, for a series that belongs to no service. */
export const NO_SERVICE = 'none';

const count = z.number().int().min(1).max(1e6);
const amount = z.number().min(0.001).max(1e6);
const byService = (value: z.ZodNumber): z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodNumber>> =>
  z.record(z.string().max(1000), value).optional();

export const knownSchema = z.strictObject({
  /** These three are of each replica. */
  cores: byService(count),
  threads: byService(count),
  limit: byService(amount),
  /** The mean of the cores in use, over all replicas together. */
  cpu: byService(amount),
  /** CPU use over time. `match` corrects the service of a series, by the series' name. */
  cpuFile: z
    .strictObject({
      file: z.string().max(4096),
      sha256: z.string().max(64),
      match: z.record(z.string().max(1000), z.string().max(1000)).optional(),
    })
    .optional(),
  hostCores: count.optional(),
  /** The share of the requests that were recorded. */
  sampled: z.number().min(1e-6).max(1).optional(),
  /** Values of the scenario, by dotted path. */
  set: z.record(z.string().max(1000), z.unknown()).optional(),
});

export type Known = z.output<typeof knownSchema>;

export const BY_SERVICE = ['cores', 'threads', 'limit', 'cpu'] as const;
export type ServiceFact = (typeof BY_SERVICE)[number];

export function factOf(known: Known, fact: ServiceFact, service: string): number | undefined {
  const given = known[fact] ?? {};
  return given[Object.hasOwn(given, service) ? service : OTHERS];
}

/**
 * With each service called as in the scenario. `nameOf` gives that name for a real one. A service that the recording
 * lacks is an error, unless `dropsStrays`.
 */
export function inScenarioNames(
  known: Known,
  names: string[],
  nameOf: (service: string) => string,
  dropsStrays = false,
): Known {
  const isThere = (service: string, key: string): boolean => {
    if (names.includes(service) || dropsStrays) return names.includes(service);
    throw new TraceError([key], `the recording has no service ${quoted(service)}; ${suggestion(service, names)}`);
  };
  const renamed: Known = { ...known };
  for (const fact of BY_SERVICE) {
    const entries = Object.entries(known[fact] ?? {})
      .map(([service, value]) => [service === OTHERS ? service : nameOf(service), value] as const)
      .filter(([service]) => service === OTHERS || isThere(service, fact));
    renamed[fact] = entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  if (renamed.cpu?.[OTHERS] !== undefined && names.length > 1)
    throw new TraceError(['cpu'], `say whose CPU use it is, as in ${names[0]}=${renamed.cpu[OTHERS]}`);
  if (known.cpuFile?.match) {
    const match = Object.entries(known.cpuFile.match)
      .map(([series, service]) => [series, service === NO_SERVICE ? service : nameOf(service)])
      .filter(([, service]) => service === NO_SERVICE || isThere(service, 'cpu'));
    renamed.cpuFile = { ...known.cpuFile, match: Object.fromEntries(match) as Record<string, string> };
  }
  return renamed;
}
