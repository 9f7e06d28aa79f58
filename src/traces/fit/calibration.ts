// Decides how much of each service's own time is work on a core, and how sure that is.
import { sum } from 'd3-array';
import { type Costs, costsOf, type CpuEvidence } from '../cpu/costs';
import type { CostEstimate } from '../cpu/per-visit';
import { formatCount, TraceError } from '../error';
import { hostsOf, periodsOn, type SharedHost } from './hosts';
import { factOf } from './known';
import { hiddenSharing, inOrder, timelineOfPart } from './order';
import type { OwnTimes } from './own-times';
import { ANY_SHARE, type Periods, shareBySlope, type ShareEstimate, Timeline } from './sharing';
import type { Contradiction } from './waiting';

/** Whether a stretch of the recording may be used. */
export type IsKept = (fromNs: number, toNs: number) => boolean;

/**
 * What a service's CPU time rests on. `order`: the recording agrees with as many workers as cores, so all its own time
 * is work. `use` and `mean`: its CPU use, over a changing load or not. `slope`: how requests slow each other down.
 */
export type Basis = 'order' | 'use' | 'mean' | 'slope' | 'nothing';

/** The CPU of a visit, as a multiple of the estimate, and the idle use of a replica that goes with it. */
export interface Bound {
  factor: number;
  idle: number;
}

export interface CpuModel {
  basis: Basis;
  cores: number;
  threads?: number;
  limit?: number;
  host?: string;
  /** Of one replica. */
  idle: number;
  /** Of the time that a visit takes alone. Over 1 where CPU is also used outside the recorded times. */
  share: number;
  least: Bound;
  most: Bound;
  /** How long each of its periods would have taken alone. */
  aloneNs: Float64Array;
  /** Why what was given looks wrong. */
  doubt?: string;
  /** How the recording shows that its cores are shared. */
  overtaking?: Contradiction;
}

export interface Calibration extends Pick<Costs, 'matches' | 'notes'> {
  /** For the services whose cores are known. */
  models: Map<string, CpuModel>;
  hosts: SharedHost[];
  hostCores?: number;
}

/**
 * What the method itself may miss, as factors on the least and the most CPU. Real visits get cheaper as the load rises,
 * so the first is further from 1.
 */
export const ALLOWANCES: Record<Basis, [least: number, most: number]> = {
  order: [0.95, 1.05],
  use: [0.87, 1.05],
  mean: [0.87, 1.05],
  slope: [0.85, 1.12],
  nothing: [0, 1],
};
/** With nothing to go by, the CPU is taken to have been at most this busy. */
const FULLEST = 0.8;
const ROUNDS = 8;

interface Service {
  own: OwnTimes;
  model: CpuModel;
  /** Without the time in the queue for a thread. */
  periods: Periods;
  cost?: CostEstimate;
  estimate: ShareEstimate;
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

  const services = all.flatMap((own): Service | [] => {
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
  for (const service of shared) if (!service.model.host) share([service], evidence, isKept);
  for (const host of hosts) {
    const tenants = host.services.flatMap((own) => shared.find((service) => service.own === own) ?? []);
    share(tenants, evidence, isKept, host);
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
): Service {
  const { cores, threads, limit, host } = given;
  const [least, most] = ALLOWANCES.order.map((factor) => ({ factor, idle: 0 }));
  const model: CpuModel = { ...given, basis: 'nothing', idle: 0, share: 1, least, most, aloneNs: own.periods.takenNs };
  const service: Service = { own, model, periods: own.periods, cost, estimate: ANY_SHARE };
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
function ordered(model: CpuModel, hasQueued: boolean): Pick<Service, 'model'> {
  return { model: { ...model, basis: 'order', least: hasQueued ? model.least : { factor: 0, idle: 0 } } };
}

/** Fits one service with cores of its own, or all those on one entry of `hosts`. */
function share(services: Service[], { known, recordedNs }: CpuEvidence, isKept: IsKept, host?: SharedHost): void {
  const periodsOf = (own: OwnTimes): Periods => (services.find((each) => each.own === own) as Service).periods;
  const together = host && periodsOn(host, periodsOf);
  const isBlurred = services.some(({ own }) => own.isBlurred);
  const hostCores = known.hostCores ?? Infinity;
  const wanted = sum(services, ({ own, model }) => own.active.size * model.cores);
  const isHostTight = together !== undefined && wanted > hostCores * (host?.machines.length ?? 0);

  const inferred = services.filter(({ cost }) => !cost);
  const ofHost =
    isHostTight && inferred.length > 0 && !isBlurred && shareBySlope(timelineOfPart(together, isKept), hostCores);
  for (const service of inferred) {
    const { own, model, periods } = service;
    const capacityNs = recordedNs * own.active.meanSize * Math.min(model.cores, model.limit ?? Infinity, hostCores);
    const fullest = Math.min(1, (FULLEST * capacityNs) / (own.weight * sum(periods.takenNs)));
    if (isBlurred) service.estimate = { share: fullest, least: 0, most: Math.min(1, fullest / FULLEST) };
    else if (ofHost && ofHost !== ANY_SHARE) service.estimate = ofHost;
    else service.estimate = shareBySlope(timelineOfPart(periods, isKept), model.cores);
    model.basis = isBlurred || service.estimate === ANY_SHARE ? 'nothing' : 'slope';
    model.share = service.estimate.share;
  }
  for (const { own, model, cost, periods } of services) {
    model.aloneNs = periods.takenNs;
    if (!cost) continue;
    model.basis = cost.isFlat ? 'mean' : 'use';
    model.idle = cost.idle / own.active.meanSize;
  }
  const timelines = isBlurred ? [] : services.map(({ periods }) => new Timeline(periods));
  const onHost = isHostTight && !isBlurred ? new Timeline(together) : undefined;
  const freeOnHost = hostCores - sum(services, ({ cost }) => cost?.idle ?? 0) / (host?.machines.length ?? 1);
  if (freeOnHost <= 0) throw new TraceError(['cpu'], 'the services use more CPU than their host has; check its cores');
  // A share decides the time alone, and that decides which share the known CPU of a visit is.
  for (let round = inferred.length === services.length ? ROUNDS : 0; round <= ROUNDS; round++) {
    setShares(services);
    if (!isBlurred) takeSharingOut(services, timelines, onHost, freeOnHost);
  }
  setShares(services);
  services.forEach(setBounds);
}

function setShares(services: Service[]): void {
  for (const { own, model, cost } of services)
    if (cost) model.share = (cost.perVisitNs * own.arrivalsNs.length) / Math.max(1, sum(model.aloneNs));
}

/** A period is slowed down by its replica's cores or by its host's, whichever is worse. */
function takeSharingOut(services: Service[], timelines: Timeline[], onHost: Timeline | undefined, free: number): void {
  const shareOf = ({ model }: Service): number => Math.max(1e-4, Math.min(1, model.share));
  const totals = services.map(({ model }) => sum(model.aloneNs));
  const usual = sum(services, (service, at) => shareOf(service) * totals[at]) / sum(totals) || 1;
  const hostNs = onHost?.aloneNs(usual, free);
  let first = 0;
  services.forEach((service, index) => {
    const { model, periods } = service;
    const [own, { takenNs }] = [shareOf(service), periods];
    model.aloneNs = timelines[index].aloneNs(own, Math.max(0.01, model.cores - model.idle));
    for (let at = 0; hostNs && at < takenNs.length; at++) {
      const lostShare = ((takenNs[at] / hostNs[first + at] - 1) * own) / usual;
      if (lostShare > 0) model.aloneNs[at] = Math.min(model.aloneNs[at], takenNs[at] / (1 + lostShare));
    }
    first += takenNs.length;
  });
}

function setBounds({ own, model, cost, estimate }: Service): void {
  [model.least, model.most] = (['least', 'most'] as const).map((side, at) => ({
    factor:
      ALLOWANCES[model.basis][at] * (cost ? cost[side].perVisitNs / cost.perVisitNs : estimate[side] / estimate.share),
    idle: (cost?.[side].idle ?? 0) / own.active.meanSize,
  }));
}
