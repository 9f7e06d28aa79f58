// Splits the own time of services that share cores into work on a core, waiting, and what the sharing cost.
import { sum } from 'd3-array';
import type { CpuEvidence } from '../cpu/costs';
import type { CostEstimate } from '../cpu/per-visit';
import { TraceError } from '../error';
import { ALLOWANCES, type CpuModel, type IsKept } from './cpu-model';
import { periodsOn, type SharedHost } from './hosts';
import { timelineOfPart } from './order';
import type { OwnTimes } from './own-times';
import { ANY_SHARE, type Periods, shareBySlope, type ShareEstimate, Timeline } from './sharing';

export interface Tenant {
  own: OwnTimes;
  /** Completed in place. */
  model: CpuModel;
  /** Without the time in the queue for a thread. */
  periods: Periods;
  cost?: CostEstimate;
}

const ROUNDS = 5;

/** For one service with cores of its own, or for all those on one entry of `hosts`. */
export function splitOwnTimes(
  tenants: Tenant[],
  { known: { hostCores = Infinity }, recordedNs }: CpuEvidence,
  isKept: IsKept,
  host?: SharedHost,
): void {
  const machines = host?.machines.length ?? Infinity;
  const isBlurred = tenants.some(({ own }) => own.isBlurred);
  const isHostTight = sum(tenants, ({ own, model }) => own.active.size * model.cores) > hostCores * machines;
  const periodsOf = (own: OwnTimes): Periods => (tenants.find((each) => each.own === own) as Tenant).periods;
  const together = host && isHostTight && !isBlurred ? periodsOn(host, periodsOf) : undefined;
  const ofHost = together ? shareBySlope(timelineOfPart(together, isKept), hostCores) : ANY_SHARE;
  const slopes = tenants.map(({ model, periods }) =>
    isBlurred || ofHost !== ANY_SHARE ? ofHost : shareBySlope(timelineOfPart(periods, isKept), model.cores),
  );
  tenants.forEach((tenant, at) => {
    const { model, periods, cost } = tenant;
    model.aloneNs = periods.takenNs;
    if (cost) return adopt(tenant, cost, 1);
    if (isBlurred) return assumeAllWork(tenant, hostCores, recordedNs);
    const estimate = slopes[at];
    model.basis = estimate === ANY_SHARE ? 'nothing' : 'slope';
    model.share = estimate.share;
    [model.least, model.most] = (['least', 'most'] as const).map((side, end) => ({
      factor: (ALLOWANCES[model.basis][end] * estimate[side]) / estimate.share,
      idle: 0,
    }));
  });
  if (isBlurred) return;

  const timelines = tenants.map(({ periods }) => new Timeline(periods));
  const onHost = together && new Timeline(together);
  const measured = tenants.filter(({ cost }) => cost);
  const factors = tenants.map(() => 1);
  // A share decides the time alone, and that decides which share the known CPU of a visit is.
  const settle = (rounds: number): void => {
    for (let round = 0; round < rounds; round++) {
      const free = hostCores - sum(tenants, ({ own, model }) => model.idle * own.active.meanSize) / machines;
      if (free <= 0) throw new TraceError(['cpu'], 'the services use more CPU than their host has; check its cores');
      takeSharingOut(tenants, timelines, onHost, free);
      tenants.forEach((tenant, at) => tenant.cost && adopt(tenant, tenant.cost, factors[at]));
    }
  };
  settle(measured.length > 0 ? ROUNDS : 1);
  tenants.forEach(({ model, cost }, at) => {
    if (cost) factors[at] = pullOf(slopes[at], ofHost === ANY_SHARE ? model.share : meanShare(tenants, Infinity), cost);
  });
  if (factors.some((factor) => factor !== 1)) settle(2);
  tenants.forEach(({ own, model, cost }, at) => {
    const factor = slopes[at].share / (ofHost === ANY_SHARE ? model.share : meanShare(tenants, Infinity));
    if (!cost || factor * slopes[at].least < DISAGREEING * slopes[at].share) return;
    model.most = { factor: ALLOWANCES.slope[1] * factor * (slopes[at].most / slopes[at].share), idle: 0 };
    model.doubt ??= `requests to \`${own.name}\` slow each other down as if they used ${factor.toFixed(1)} times the CPU that was given; check that it is the sum over all replicas, and not one replica's or their mean`;
  });
}

/** The least CPU that the slope allows may be this many times the given CPU, before one of them must be wrong. */
const DISAGREEING = 1.4;

/**
 * For a recording that does not show which requests met. All of a visit's time is taken as work and as the waiting for a
 * core that this causes, by Sakasegawa's formula for random arrivals. It cannot be more than keeps every core busy.
 */
function assumeAllWork({ own, model, periods }: Tenant, hostCores: number, recordedNs: number): void {
  const cores = Math.min(model.cores, model.limit ?? Infinity, hostCores);
  const held = (own.weight * sum(periods.takenNs)) / (own.coverage * recordedNs * own.active.meanSize * cores);
  const heldAt = (load: number): number => load + load ** Math.sqrt(2 * (cores + 1)) / (cores * (1 - load));
  let [low, high] = [0, 1];
  while (high - low > 1e-4 * high && high > 1e-12) {
    const middle = (low + high) / 2;
    if (heldAt(middle) > held) high = middle;
    else low = middle;
  }
  const workShare = Math.min(1, high / held);
  model.basis = 'nothing';
  model.aloneNs = periods.takenNs.map((ns) => workShare * ns);
  model.least = { factor: 0, idle: 0 };
  model.most = { factor: Math.min(1, 1 / held) / workShare, idle: 0 };
}

/** How far each method is off on real CPUs, beyond its sampling error, as a share. */
const [USE_ERROR, SLOPE_ERROR] = [0.06, 0.09];
/** A range is about this many standard errors wide. */
const RANGE_WIDTH = 4.5;

/**
 * The factor on the measured cost of a visit that weighs it against the slope, by the errors of both. CPU use also
 * counts work that gives way as load rises, and tells idle use apart only roughly.
 */
function pullOf(slope: ShareEstimate, share: number, { least, most, perVisitNs, idle, rate }: CostEstimate): number {
  if (slope === ANY_SHARE) return 1;
  const ofUse = USE_ERROR ** 2 + ((most.perVisitNs - least.perVisitNs) / perVisitNs / RANGE_WIDTH) ** 2;
  const ofSlope = SLOPE_ERROR ** 2 + ((slope.most - slope.least) / slope.share / RANGE_WIDTH) ** 2;
  const floor = (ALLOWANCES.use[0] * least.perVisitNs) / perVisitNs;
  const withNoIdle = 1 + (1e9 * idle) / (perVisitNs * rate);
  return Math.min(withNoIdle, Math.max((1 + floor) / 2, (slope.share / share) ** (ofUse / (ofUse + ofSlope))));
}

/** Takes `factor` times the measured cost of a visit. The rest becomes idle use, so that the mean use is kept. */
function adopt({ own, model }: Tenant, cost: CostEstimate, factor: number): void {
  const { arrivalsNs, active } = own;
  model.basis = cost.isFlat ? 'mean' : 'use';
  model.share = (factor * cost.perVisitNs * arrivalsNs.length * own.coverage) / Math.max(1, sum(model.aloneNs));
  model.idle = Math.max(0, cost.idle + ((1 - factor) * cost.perVisitNs * cost.rate) / 1e9) / active.meanSize;
  [model.least, model.most] = (['least', 'most'] as const).map((side, end) => ({
    factor: (ALLOWANCES[model.basis][end] * cost[side].perVisitNs) / (factor * cost.perVisitNs),
    idle: cost[side].idle / active.meanSize,
  }));
}

function meanShare(tenants: Tenant[], most: number): number {
  const totalsNs = tenants.map(({ model }) => sum(model.aloneNs));
  return sum(tenants, ({ model }, at) => Math.min(most, model.share) * totalsNs[at]) / sum(totalsNs) || 1;
}

/** A period is slowed down by its replica's cores or by its host's, whichever is worse. */
function takeSharingOut(tenants: Tenant[], timelines: Timeline[], onHost: Timeline | undefined, free: number): void {
  const usual = meanShare(tenants, 1);
  const hostNs = onHost?.aloneNs(usual, free);
  let first = 0;
  tenants.forEach(({ model, periods: { takenNs } }, index) => {
    const share = Math.max(1e-4, Math.min(1, model.share));
    model.aloneNs = timelines[index].aloneNs(share, Math.max(0.01, model.cores - model.idle));
    for (let at = 0; hostNs && at < takenNs.length; at++) {
      const lostShare = ((takenNs[at] / hostNs[first + at] - 1) * share) / usual;
      if (lostShare > 0) model.aloneNs[at] = Math.min(model.aloneNs[at], takenNs[at] / (1 + lostShare));
    }
    first += takenNs.length;
  });
}
