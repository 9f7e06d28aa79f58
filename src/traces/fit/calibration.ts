// Decides how much of each service's own time is work on a core, and how sure that is.
import { type Costs, costsOf, type CpuEvidence } from '../cpu/costs';
import type { CostEstimate } from '../cpu/per-visit';
import { formatCount } from '../error';
import { ALLOWANCES, type CpuModel, type IsKept } from './cpu-model';
import { hostsOf, type SharedHost } from './hosts';
import { factOf } from './known';
import { hiddenSharing, inOrder, timelineOfPart } from './order';
import type { OwnTimes } from './own-times';
import { splitOwnTimes, type Tenant } from './split';

export interface Calibration extends Pick<Costs, 'matches' | 'notes'> {
  /** For the services whose cores are known. */
  models: Map<string, CpuModel>;
  hosts: SharedHost[];
  hostCores?: number;
}

export function calibrate(all: OwnTimes[], evidence: CpuEvidence, isKept: IsKept): Calibration {
  const { known } = evidence;
  const hosts = known.hostCores ? hostsOf(all) : [];
  const hostOf = (own: OwnTimes): SharedHost | undefined => hosts.find(({ services }) => services.includes(own));
  const notes: string[] = [];
  const coresOf = (own: OwnTimes): number | undefined => {
    const [cores, limit, threads] = (['cores', 'limit', 'threads'] as const).map((fact) =>
      factOf(known, fact, own.name),
    );
    return cores ?? (hostOf(own) && known.hostCores) ?? (limit && Math.ceil(limit)) ?? threads;
  };
  const mostUseOf = (own: OwnTimes): number | undefined => {
    const cores = coresOf(own);
    return cores && own.active.range[1] * Math.min(cores, factOf(known, 'limit', own.name) ?? Infinity);
  };
  const costs = costsOf(all, evidence, mostUseOf, isKept);

  const services = all.flatMap((own): Tenant | [] => {
    const cores = coresOf(own);
    if (!cores) return [];
    const [threads, limit] = [factOf(known, 'threads', own.name), factOf(known, 'limit', own.name)];
    const host = hostOf(own)?.name;
    if (!factOf(known, 'cores', own.name) && !host) {
      const reason = limit ? 'its limit, rounded up' : 'one for each thread';
      notes.push(`the cores of \`${own.name}\` are not given, so a replica is taken to have ${cores}: ${reason}`);
    }
    return serviceOf(own, { cores, threads, limit, host }, costs.byService.get(own.name), isKept);
  });
  const shared = services.filter(({ model }) => model.basis !== 'order');
  for (const service of shared) if (!service.model.host) splitOwnTimes([service], evidence, isKept);
  for (const host of hosts) {
    const tenants = host.services.flatMap((own) => shared.find((service) => service.own === own) ?? []);
    splitOwnTimes(tenants, evidence, isKept, host);
  }
  return {
    models: new Map(services.map(({ own, model }) => [own.name, model])),
    hosts,
    hostCores: known.hostCores,
    matches: costs.matches,
    notes: [...costs.notes, ...notes],
  };
}

/** Takes out the queue for a thread, and finishes the model of a service that works in order. */
function serviceOf(
  own: OwnTimes,
  given: Pick<CpuModel, 'cores' | 'threads' | 'limit' | 'host'>,
  cost: CostEstimate | undefined,
  isKept: IsKept,
): Tenant {
  const { cores, threads, limit, host } = given;
  const [least, most] = ALLOWANCES.order.map((factor) => ({ factor, idle: 0 }));
  const model: CpuModel = { ...given, basis: 'nothing', idle: 0, share: 1, least, most, aloneNs: own.periods.takenNs };
  const service: Tenant = { own, model, periods: own.periods, cost };
  const isOnlyCores = !cost && !limit && !host && (threads ?? cores) === cores;
  const workers = threads ?? cores;
  // A visit keeps its thread during calls, so its periods alone do not show the queue for one.
  if (own.makesCalls && !isOnlyCores) return service;
  if (own.isBlurred && own.weight === 1) return Object.assign(service, isOnlyCores && ordered(model, false));

  const { periods, contradiction, hasQueued } = inOrder(own.periods, workers);
  if (contradiction && threads) {
    model.doubt = `the recording contradicts ${formatCount(threads)} threads: a replica of \`${own.name}\` seems to work on at least ${formatCount(contradiction.cores)} requests at once, so its threads are left unlimited`;
    model.threads = undefined;
  }
  if (contradiction)
    return Object.assign(service, { model: { ...model, overtaking: threads ? undefined : contradiction } });
  if (!isOnlyCores) {
    if (hasQueued) model.threads = workers;
    return { ...service, periods };
  }
  model.aloneNs = periods.takenNs;
  const factor = own.isBlurred ? undefined : hiddenSharing(timelineOfPart(periods, isKept), cores);
  if (factor) {
    model.most = { factor, idle: 0 };
    model.doubt = `requests to \`${own.name}\` are slower in company although each has a core, so its ${formatCount(cores)} cores may be workers that share fewer; if so, give them as \`threads: ${cores}\`, with the real cores`;
  }
  return Object.assign(service, ordered(model, hasQueued));
}

/** Unless requests queued for the cores, their time may as well be waiting, which sets no bound on capacity. */
function ordered(model: CpuModel, hasQueued: boolean): Pick<Tenant, 'model'> {
  return { model: { ...model, basis: 'order', least: hasQueued ? model.least : { factor: 0, idle: 0 } } };
}
