// The parameters that a sensitivity lowers and raises.
import type { ServicesOptions } from './options';
import { replicaGroupsOf } from './replicas';

const OF_CALLS = 'timeout|deadline|connections';

export const SERVICES_AMOUNTS = new RegExp(
  `^(${[
    `clients/\\*/(rate|gap|users|think|trace/speedup|tokens/(prompt|output|prefix)|${OF_CALLS})`,
    'services/\\*/(replicas|cores|speed|threads|concurrencyLimit|cpu/limit|replicas/\\*/(count|cores|speed))',
    'services/\\*/(queueTimeout|pools/[^/]+|rateLimit/(rate|burst))',
    'services/\\*/batching/(step|perToken|perRequest|perContext|batchTokens|batchRequests|cacheTokens)',
    `services/\\*/callers/(${OF_CALLS})`,
    `services/\\*/(steps|endpoints)/.*/(cpu|wait|cache/size|${OF_CALLS})`,
    'queues/\\*/(partitions|prefetch)',
    'hosts/\\*/(count|cores)',
    'network/(latency|crossZone)',
  ].join('|')})$`,
);

/** A service that names no `cores`, host or limit has one core. */
export function impliedAmounts(options: ServicesOptions): Record<string, number> {
  const plain = options.services.filter(({ cores, host, cpu }) => !cores && host === undefined && !cpu?.limit);
  return Object.fromEntries(
    plain.flatMap((service) =>
      replicaGroupsOf(service, options).every(({ cores }) => cores === 1)
        ? [[`services.${service.name}.cores`, 1]]
        : [],
    ),
  );
}
