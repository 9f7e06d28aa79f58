// Decides how much of each service's own time is work on a core, and how sure that is.
import { max, sum } from 'd3-array';
import { type Costs, costsOf, type CpuEvidence } from '../cpu/costs';
import type { CostEstimate } from '../cpu/per-visit';
import { formatCount, some, TraceError } from '../error';
import { ALLOWANCES, type CpuModel, type IsKept } from './cpu-model';
import { hiddenHostOf } from './hidden-host';
import { hostsOf, type SharedHost } from './hosts';
import { factOf } from './known';
import { hiddenSharing, inOrder, timelineOfPart } from './order';
import type { OwnTimes } from './own-times';
import type { Periods } from './sharing';
import { splitOwnTimes, type Tenant } from './split';

export interface Calibration extends Pick<Costs, 'matches' | 'notes'> {
  /** For the services whose cores are known. */
  models: Map<string, CpuModel>;
  hosts: SharedHost[];
  hostCores?: number;
  /** The highest CPU use of each service for which it was given. */
  peaks: Map<string, number>;
}

/** A limit of this many cores is likelier to be one in thousandths. */
const MOST_LIMIT = 100;
/** An inferred host is less sure than a given one by this factor. */
const HOST_ALLOWANCE = 1.15;

export function calibrate(all: OwnTimes[], evidence: CpuEvidence, isKept: IsKept): Calibration {
  const first = calibrateWith(all, evidence, isKept);
  const [host, other] = hostsOf(all);
  const modelOf = ({ name }: OwnTimes): CpuModel | undefined => first.models.get(name);
  const isOneMachine = !other && host?.machines.length === 1 && host.services.length > 1;
  if (first.hostCores || !isOneMachine || host.services.some((own) => own.isBlurred || !modelOf(own))) return first;
  // A queue for a service's own workers is no sign of a shared machine.
  const periodsOf = (own: OwnTimes): Periods => {
    const model = modelOf(own);
    return model?.basis === 'order' ? inOrder(own.periods, model.cores).periods : own.periods;
  };
  const ownCores = sum(host.services, (own) => own.active.size * (modelOf(own)?.cores ?? 0));
  const hidden = hiddenHostOf(host, periodsOf, ownCores, isKept);
  const used = sum(host.services, (own) => first.peaks.get(own.name));
  const busiestNs = max(host.services, (own) => {
    const { share, aloneNs, cores } = modelOf(own) as CpuModel;
    return (share * sum(aloneNs)) / (cores * own.active.meanSize);
  });
  // Weaker evidence than a service's own must never raise the capacity.
  if (!hidden || used > hidden.cores || hidden.busyNs < HOST_ALLOWANCE * (busiestNs ?? 0)) return first;

  const { cores, loads } = hidden;
  const second = calibrateWith(all, { ...evidence, known: { ...evidence.known, hostCores: cores } }, isKept);
  for (const model of second.models.values()) {
    if (!model.host) continue;
    model.least = { ...model.least, factor: (model.least.factor * loads[0]) / HOST_ALLOWANCE };
    model.most = { ...model.most, factor: model.most.factor * loads[1] * HOST_ALLOWANCE };
  }
  const note = `the services slow each other down as if they shared a machine of ${some(cores, 'core')}, so they do in the scenario; give its real cores, as in \`hostCores: ${cores}\``;
  return { ...second, notes: [...second.notes, note] };
}

function calibrateWith(all: OwnTimes[], evidence: CpuEvidence, isKept: IsKept): Calibration {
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
      if ((limit ?? 0) >= MOST_LIMIT)
        throw new TraceError(
          ['limit'],
          `a limit of ${limit} is that many cores; write ${limit}m, or give the cores too`,
        );
      const reason = limit ? 'its limit, rounded up' : 'one for each thread';
      notes.push(`the cores of \`${own.name}\` are not given, so a replica is taken to have ${cores}: ${reason}`);
    }
    const areCoresGuessed = !factOf(known, 'cores', own.name) && !host && !limit;
    return serviceOf(own, { cores, areCoresGuessed, threads, limit, host }, costs.byService.get(own.name), isKept);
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
    peaks: new Map([...costs.byService].map(([name, { peak }]) => [name, peak])),
    matches: costs.matches,
    notes: [...costs.notes, ...notes],
  };
}

/** Takes out the queue for a thread, and finishes the model of a service that works in order. */
function serviceOf(
  own: OwnTimes,
  given: Pick<CpuModel, 'cores' | 'areCoresGuessed' | 'threads' | 'limit' | 'host'>,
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
  if (own.isBlurred) return Object.assign(service, isOnlyCores && own.weight === 1 && ordered(model, false));

  const { periods, contradiction, hasQueued, isTooQuick } = inOrder(own.periods, workers);
  if (contradiction && threads) {
    model.doubt = `the recording contradicts ${formatCount(threads)} threads: a replica of \`${own.name}\` seems to work on at least ${formatCount(contradiction.cores)} requests at once, so its threads are left unlimited`;
    model.threads = undefined;
  }
  if (contradiction)
    return Object.assign(service, { model: { ...model, overtaking: threads ? undefined : contradiction } });
  if (isTooQuick) return service;
  if (!isOnlyCores) {
    if (hasQueued) model.threads = workers;
    return { ...service, periods };
  }
  model.aloneNs = periods.takenNs;
  const factor = hiddenSharing(timelineOfPart(periods, isKept), cores);
  if (factor) {
    model.most = { factor: ALLOWANCES.slope[1] * factor, idle: 0 };
    const fix = threads ? 'give the real cores' : `if so, give them as \`threads: ${cores}\`, with the real cores`;
    model.doubt = `requests to \`${own.name}\` are slower in company although each has a core, so its ${formatCount(cores)} cores may be workers that share fewer; ${fix}`;
  }
  return Object.assign(service, ordered(model, hasQueued));
}

/** Unless requests queued for the cores, their time may as well be waiting, which sets no bound on capacity. */
function ordered(model: CpuModel, hasQueued: boolean): Pick<Tenant, 'model'> {
  return { model: { ...model, basis: 'order', least: hasQueued ? model.least : { factor: 0, idle: 0 } } };
}
