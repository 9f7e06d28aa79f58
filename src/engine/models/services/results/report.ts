import type { Level } from '../../../recording/level';
import { usageOf } from '../../../resources';
import type { Account, LatencySummary, ModelReport, TaskCounts } from '../../../result';
import type { Fleet } from '../fleet/fleet';
import type { Service } from '../fleet/service';
import { Outcome } from '../outcome';
import { batchCounters, type BatchSummary, batchSummary, batchValues } from '../serving/report';
import type { Meters } from './meters';
import { messageAccount, queueAccount, type QueueSummary, queueSummary, withBacklogs } from './queue-report';
import type { ServiceMeters } from './service-meters';
import { countersOf, failuresOf, sumOf } from './tally';

export interface ClientSummary {
  name: string;
  tasks: TaskCounts;
  /** The requests that `latency` covers. */
  measured: number;
  latency: LatencySummary;
  throughput: number;
  /** Its failed requests, by what lay at their root. */
  failures: Record<string, number>;
}

export interface ServiceSummary extends Partial<BatchSummary> {
  name: string;
  measured: number;
  latency: LatencySummary;
  cpuUtilization: number | null;
  cpuSeconds: number;
  wastedCpuSeconds: number;
  /** Provisioned, whether busy or not. */
  coreSeconds: number | null;
  cacheHitShare: number | null;
  /** With a CPU limit: the share of periods with work in which it ran out. */
  throttledShare?: number | null;
  pausedShare?: number | null;
  visits: Record<'arrived' | 'completed' | 'failed' | 'rejected' | 'cancelled' | 'inSystem', number>;
  replicas: { mean: number; max: number; final: number };
  /** The failed attempts that were meant for it, by cause. */
  failures: Record<string, number>;
}

export interface ServicesReport extends ModelReport {
  clients: ClientSummary[];
  services: ServiceSummary[];
  hosts?: { name: string; cpuUtilization: number | null }[];
  queues?: QueueSummary[];
}

const shareOf = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

/** Of some services together. */
function workValues(
  services: readonly ServiceMeters[],
): Record<'coreSeconds' | 'wastedCpu' | 'cacheHits', number | null> {
  const limited = services.filter(({ isLimited }) => isLimited);
  return {
    coreSeconds: limited.length > 0 ? sumOf(limited, (each) => each.coreNs()) / 1e9 : null,
    wastedCpu: shareOf(
      sumOf(services, ({ wastedNs }) => wastedNs),
      sumOf(services, (each) => each.cpuNs()),
    ),
    cacheHits: shareOf(
      sumOf(services, ({ cache }) => cache.measuredHits),
      sumOf(services, ({ cache }) => cache.measuredLookups),
    ),
  };
}

/** Only where some of the services have a limit, or pauses. */
function stopValues(
  services: readonly ServiceMeters[],
  paused: Level | null,
): Pick<ServiceSummary, 'throttledShare' | 'pausedShare'> {
  const periods = (what: 'worked' | 'throttled'): number =>
    sumOf(services, ({ measuredPeriods }) => measuredPeriods[what]);
  return {
    ...(services.some(({ traits }) => traits.throttles) && {
      throttledShare: shareOf(periods('throttled'), periods('worked')),
    }),
    ...(paused && { pausedShare: paused.summary(paused.total)?.mean ?? null }),
  };
}

/** The cores of hosts count once, in place of those of the replicas on them. */
function systemValues({ services, hosts, paused }: Meters, fleet: Fleet, nowNs: number): Account['values'] {
  const unhosted = fleet.services.flatMap(({ options, meters }) => (options.host === undefined ? meters : []));
  const hostSeconds = (sumOf(hosts, ({ cores }) => cores) * nowNs) / 1e9;
  return {
    ...workValues(services),
    ...(hosts.length > 0 && { coreSeconds: (workValues(unhosted).coreSeconds ?? 0) + hostSeconds }),
    ...stopValues(services, paused),
    cost: sumOf(services, ({ cost }) => cost.mean()) + sumOf(hosts, ({ price }) => price),
  };
}

function serviceSummary({ name, meters, replicas }: Service): ServiceSummary {
  const { ledger, ended, running, ready } = meters;
  const { mean = 0, max = 0, final = 0 } = ready.summary(ready.total) ?? {};
  const { coreSeconds, cacheHits } = workValues([meters]);
  return {
    name,
    measured: ledger.tasks.measured.completed,
    latency: ledger.figures().latency,
    cpuUtilization: running.summary(running.total)?.mean ?? null,
    cpuSeconds: meters.cpuNs() / 1e9,
    wastedCpuSeconds: meters.wastedNs / 1e9,
    coreSeconds,
    cacheHitShare: cacheHits,
    ...stopValues([meters], meters.paused),
    visits: {
      arrived: ledger.tasks.all.arrived + ended[Outcome.Cancelled],
      completed: ended[Outcome.Success],
      failed: ended[Outcome.Error] + ended[Outcome.Crash],
      rejected: ended[Outcome.Rejection],
      cancelled: ended[Outcome.Cancelled],
      inSystem: sumOf(replicas, ({ visitCount }) => visitCount),
    },
    replicas: { mean, max, final },
    ...(meters.batch && batchSummary(meters.batch)),
    failures: failuresOf(meters.tally),
  };
}

function serviceAccount({ meters }: Service): Account {
  return {
    counters: {
      ...countersOf([meters.tally]),
      crashes: meters.crashes,
      ...(meters.batch && batchCounters(meters.batch.signals)),
    },
    cluster: usageOf(meters.running.total, { cpu: meters }),
    values: {
      ...workValues([meters]),
      ...stopValues([meters], meters.paused),
      ...(meters.batch && batchValues(meters.batch.signals)),
      cost: meters.cost.mean(),
      replicas: meters.ready.summary(meters.ready.total)?.mean ?? null,
    },
  };
}

/** Call once, when the run has ended. */
export function reportOf(meters: Meters, fleet: Fleet, nowNs: number): ServicesReport {
  const hostAccounts = meters.hosts.map((host) => ({
    counters: {},
    cluster: usageOf(host.running.total, { cpu: host }),
    values: { cost: host.price },
  }));
  const { queues, queued, batches } = meters;
  const ofMessages = queued && messageAccount(queues, queued);
  const ofRequests = meters.requests.recovery?.values() ?? {};
  return {
    fingerprint: meters.fingerprint.toString(),
    counters: {
      crashes: sumOf(meters.services, ({ crashes }) => crashes),
      messages: meters.messages,
      ...countersOf(meters.requests.tallies),
      ...ofMessages?.counters,
      ...(batches && batchCounters(batches)),
    },
    cluster: usageOf(meters.running.total, { cpu: meters }),
    values: {
      ...systemValues(meters, fleet, nowNs),
      replicas: meters.ready.summary(meters.ready.total)?.mean ?? null,
      ...ofMessages?.values,
      ...(batches && batchValues(batches)),
      ...withBacklogs(ofRequests, queues),
    },
    nodes: fleet.replicas.map(({ name, id }) => meters.visits.nodeSummary(id, name, usageOf(id, { cpu: meters }))),
    clients: meters.clients.map(({ ledger, tallies }) => {
      const [name] = ledger.nodes.names;
      const { tasks, measuredTasks, latency, throughput } = ledger.figures();
      return { name, tasks, measured: measuredTasks.completed, latency, throughput, failures: failuresOf(tallies[0]) };
    }),
    services: fleet.services.map(serviceSummary),
    ...(meters.hosts.length > 0 && {
      hosts: meters.hosts.map(({ ledger }, index) => ({
        name: ledger.nodes.names[0],
        cpuUtilization: hostAccounts[index].cluster.cpuUtilization,
      })),
    }),
    ...(queued && { queues: queues.map(queueSummary) }),
    scopes: [
      ...meters.clients.map(({ tallies, recovery }) => ({
        counters: countersOf(tallies),
        cluster: usageOf(0),
        values: { ...recovery?.values() },
      })),
      ...fleet.services.map(serviceAccount),
      ...hostAccounts,
      ...queues.map((queue) => queueAccount(queue, ofRequests)),
    ],
  };
}
