// The parameters that a sensitivity lowers and raises.
import type { ServicesOptions } from './options';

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

/** A service that names no `cores`, host, limit or `batching` has one core. */
export function impliedAmounts({ services = [] }: Partial<ServicesOptions>): Record<string, number> {
  const plain = services.filter(
    ({ cores, host, cpu, batching, replicas }) =>
      !(cores ?? host ?? cpu?.limit ?? batching) &&
      !(Array.isArray(replicas) && replicas.some((group) => (group.cores ?? 1) !== 1)),
  );
  return Object.fromEntries(plain.map(({ name }) => [`services.${name}.cores`, 1]));
}
