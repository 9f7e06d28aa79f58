import type { Bottleneck } from '../../../call-graph';
import { sumOf } from '../results/tally';
import type { Demand, OfferedWork } from './demand';
import type { ServicesOptions } from './options';
import { initialReplicas, mostReplicas, replicaGroupsOf } from './replicas';
import type { ServiceOptions } from './service-options';

type Candidate = Pick<Bottleneck, 'service' | 'resource' | 'pool'> & { load: number };

/** A queue whose consumers only compute is as full as their cores, give or take rounding. The cores are then to blame. */
const ROUNDING = 1 + 1e-9;

function isLimitTightest(service: ServiceOptions, options: ServicesOptions): boolean {
  return replicaGroupsOf(service, options).every(
    ({ capacity, cores }) => capacity === service.cpu?.limit && capacity < cores,
  );
}

function candidatesOf(options: ServicesOptions, offer: OfferedWork): Candidate[] {
  const { hosts = [], services, queues = [] } = options;
  return [
    ...hosts.map(({ name }, index): Candidate => {
      // An autoscaler's new replicas fill the emptiest machines first.
      const scales = services.some(({ host, autoscale }) => host === name && autoscale);
      const machines = offer.hostLoads[index];
      const load = scales ? sumOf(machines, (each) => each) / machines.length : Math.max(...machines);
      return { service: name, resource: 'host', load };
    }),
    ...services.flatMap((own, index): Candidate[] => {
      const [service, growth] = [own.name, mostReplicas(own) / initialReplicas(own)];
      return [
        { service, resource: isLimitTightest(own, options) ? 'limit' : 'cores', load: offer.loads[index] / growth },
        {
          service,
          resource: offer.batchLoads[index]?.isOfMemory ? 'memory' : 'compute',
          load: (offer.batchLoads[index]?.load ?? 0) / growth,
        },
        { service, resource: 'threads', load: offer.threadLoads[index] / growth },
        { service, resource: 'rate', load: offer.rateLimits[index]?.atMost ?? 0 },
        ...offer.pools[index].map(({ name, atMost }): Candidate => ({
          service,
          resource: 'pool',
          pool: name,
          load: atMost / ROUNDING,
        })),
      ];
    }),
    ...queues.map(({ name, partitions }, index): Candidate => ({
      service: name,
      resource: partitions === undefined ? 'prefetch' : 'partitions',
      load: offer.queues[index].atMost / ROUNDING,
    })),
  ];
}

/** Closed loops give way as open traffic rises, so they count only where there is none. */
export function bottleneckOf(
  options: ServicesOptions,
  { unlimited: { open, closed } }: Demand,
): Bottleneck | undefined {
  for (const offer of [open, closed]) {
    const { load, ...fullest } = candidatesOf(options, offer).reduce((most, each) =>
      each.load > most.load ? each : most,
    );
    if (load === 0) continue;
    const perSecond = sumOf(offer.rates, (rate) => rate) / load;
    return { ...fullest, ...(offer === open && { traffic: options.traffic / load }), perSecond };
  }
  return undefined;
}
