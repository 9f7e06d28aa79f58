// How the load and the capacity of a scenario stand to those of the recording that it was fitted to.
import { sum } from 'd3-array';
import { fittedOption, type FittedOptions } from '../engine/models/services/scenario/fitted-options';
import { childOf, type Mapping } from '../scenario/data';
import { checkStored } from '../scenario/point';

/** Rates are requests a second. */
export interface FittedLoad {
  /** Such as "the cores of app". */
  bottleneck: string;
  /** The fit's range, moved by whatever has been edited since. `high` is null where nothing bounds it. */
  capacity: { low: number; estimate: number; high: number | null };
  /** The quieter and the busier rate. */
  recorded: number[];
  /** The rate at `traffic: 1`. Absent where some requests do not follow `traffic`. */
  perTraffic?: number;
  /** The load on the bottleneck, and the highest in the recording, as shares. */
  load: number;
  recordedLoad?: number;
  /** The services whose cores are not known, any of which may saturate sooner. */
  unknown: string[];
}

export const RESOURCES = {
  host: 'cores of the host',
  limit: 'CPU limit of',
  cores: 'cores of',
  threads: 'threads of',
  pool: 'pool of',
  rate: 'rate limit of',
  partitions: 'partitions of',
  prefetch: 'consumers of',
  compute: 'compute of',
  memory: 'memory of',
};

/** What the fit of a model server has seen, and what it could not settle. Empty for any other scenario. */
export function fittedServerOf({ fitted }: Mapping): Pick<FittedOptions, 'batch' | 'unsettled'> {
  return (childOf(fitted, 'batch') !== undefined && fittedOption.safeParse(fitted).data) || {};
}

/** Undefined unless the scenario was fitted, and something limits its traffic. */
export function fittedLoadOf(settings: Mapping): FittedLoad | undefined {
  if (!settings.fitted) return undefined;
  const { scenario, outline } = checkStored(settings).valid ?? {};
  const { bottleneck, clients = [], services = [] } = outline?.graph ?? {};
  if (scenario?.model !== 'services' || !bottleneck) return undefined;
  const { perSecond: estimate, traffic, resource, service } = bottleneck;
  if (!(estimate > 0 && estimate < Infinity)) return undefined;
  const { capacity, rates } = scenario.fitted ?? {};
  if (!capacity) return undefined;
  const moved = estimate / capacity.estimate;
  return {
    bottleneck: `the ${RESOURCES[resource]} ${service}`,
    capacity: { low: capacity.low * moved, estimate, high: capacity.high ? capacity.high * moved : null },
    recorded: [...new Set(rates)],
    perTraffic: traffic && clients.every(({ users }) => !users) ? estimate / traffic : undefined,
    load: sum(clients, ({ perSecond }) => perSecond) / estimate,
    unknown: services.flatMap(({ name, cores }) => (cores === Infinity ? name : [])),
    recordedLoad: rates && rates[1] / capacity.estimate,
  };
}
