// Spans become services with endpoints, and a client for each endpoint at which requests enter.
import { max, sum } from 'd3-array';
import { sortStably } from '../../engine/workload/sorting';
import { some } from '../error';
import type { SpanRecording } from '../recording';
import { targetOf, type RecordedVisit } from '../spans/recorded';
import { POOLED, type RecordedService } from '../spans/system';
import { ownPeriods } from '../spans/visits';
import { inProportion, totalWeightOf } from '../spans/weights';
import { pausesIn, activeServersOf } from '../together';
import { inline } from '../yaml';
import { rounded } from './distribution';
import {
  assumedPolicy,
  type CoresOf,
  type FitDraft,
  type FittedService,
  runLength,
  quotedNames,
  pauseNote,
  policyNotes,
  serviceSettings,
  serverCountNotes,
  TRAFFIC,
} from './draft';
import { networkOf } from './network';
import { steadyPolicy } from './policy';
import { stepSettings, stepsOf } from './steps';
import { type Contradiction, contradictionInWords, takeWaitingOut } from './waiting';

interface Work {
  of(visit: RecordedVisit): Float64Array;
  /** Includes the estimated work of the requests that sampling dropped. */
  totalNs: number;
  contradiction?: Contradiction;
}

/** A service's work. Each period of a visit's own time, between its calls, queues for a core separately. */
function workOf({ visits, replicas }: RecordedService, cores: number | undefined): Work {
  const firsts = new Map<RecordedVisit, number>();
  const [starts, taken, servers, weights]: number[][] = [[], [], [], []];
  for (const visit of visits) {
    firsts.set(visit, starts.length);
    for (const { fromNs, takenNs } of ownPeriods(visit)) {
      starts.push(visit.startNs + fromNs);
      taken.push(takenNs);
      weights.push(visit.weight ?? 1);
      servers.push(replicas.size > 1 ? (replicas.get(visit.instance ?? '') ?? -1) : 0);
    }
  }
  const workNs = Float64Array.from(taken);
  let contradiction: Contradiction | undefined;
  if (cores) {
    const order = sortStably(Float64Array.from(starts)) ?? Uint32Array.from(starts.keys());
    const stays = order.filter((period) => servers[period] >= 0 && taken[period] > 0);
    const [arrivalsNs, takenNs] = [starts, taken].map((values) => Float64Array.from(stays, (period) => values[period]));
    contradiction = takeWaitingOut({ arrivalsNs, takenNs, serverOf: (stay) => servers[stays[stay]] }, cores);
    stays.forEach((period, stay) => (workNs[period] = takenNs[stay]));
  }
  return {
    of: (visit) => workNs.subarray(firsts.get(visit)),
    totalNs: sum(workNs, (ns, at) => ns * weights[at]),
    contradiction,
  };
}

function replicasOf({ visits, replicas }: RecordedService): Pick<FittedService, 'active' | 'policy'> {
  const placed = visits.filter(({ instance = '' }) => replicas.has(instance));
  const arrivalsNs = Float64Array.from(placed, ({ startNs }) => startNs);
  const takenNs = Float64Array.from(placed, ({ durationNs }) => durationNs);
  const serverOf = (stay: number): number => replicas.get(placed[stay].instance ?? '') ?? 0;
  const active = activeServersOf(arrivalsNs, serverOf);
  return { active, policy: steadyPolicy({ arrivalsNs, takenNs, serverOf }, active) };
}

function rateNote(requests: RecordedVisit[]): string[] {
  const sampled = requests.length / totalWeightOf(requests);
  if (sampled < 1) {
    const share = `${rounded(100 * sampled)}%`;
    return [
      `the spans say that ${share} of the requests were recorded, so the rates are raised to match; waiting that the others caused stays in the work`,
    ];
  }
  return requests.every(({ weight }) => weight === 1)
    ? []
    : [
        'the rates are those of the recorded traces; if they were sampled, the rates are too low, and `traffic` mends that (100 for 1%)',
      ];
}

export function draftOfSpans(recording: SpanRecording, coresOf: CoresOf): FitDraft {
  const { requests, clients, services } = recording;
  const pauses = pausesIn(requests.map(({ startNs }) => startNs));
  // The time in which the requests arrived, with a mean gap after the last.
  const measuredNs = pauses.gapNs > 0 ? pauses.gapNs * requests.length : undefined;
  const periodNs = measuredNs ?? Math.max(1e9, 10 * requests[0].durationNs) * requests.length;
  const network = networkOf(recording);
  const waitsForNetwork = network === 'for each call';
  const notes = measuredNs
    ? rateNote(requests)
    : ['the recording shows no rate of requests, so a low one is assumed; write the real `rate`'];
  if (pauses.after.length > 0) notes.push(pauseNote(pauses));
  if (waitsForNetwork) notes.push('network time differs from call to call, so it is the `wait` before each');

  const fitted: FittedService[] = [];
  const replicaSets = services.map(replicasOf);
  const assumed = assumedPolicy(replicaSets.map(({ policy }) => policy));
  const written = services.map((service, index) => {
    const { name, visits, endpoints, pooled } = service;
    const cores = coresOf(name);
    const work = workOf(service, cores);
    const isPeer = visits.every(({ instance }) => instance === undefined);
    fitted.push({
      name,
      cores,
      ...replicaSets[index],
      remark: some(visits.length, 'visit') + (isPeer ? ', as its callers timed them' : ''),
      utilization: cores && measuredNs && work.totalNs / (measuredNs * replicaSets[index].active.meanSize * cores),
      doubt: work.contradiction && contradictionInWords(work.contradiction, cores ?? 0, `a replica of \`${name}\``),
      isContradicted: work.contradiction !== undefined,
    });
    const steps = [...endpoints].map(([endpoint, own]) => {
      const rare = endpoint === POOLED && pooled ? ` to ${some(pooled, 'rare operation')}` : '';
      const key = inline(endpoint, some(own.length, 'visit') + rare);
      return [key, stepsOf(inProportion(own), { workOf: work.of, waitsForNetwork }).map(stepSettings)] as const;
    });
    return { ...serviceSettings(fitted[index], assumed), endpoints: new Map(steps) };
  });
  const unseen = services.filter(({ replicas }) => replicas.size === 0).map(({ name }) => name);
  if (unseen.length > 0) notes.push(`the spans name no instances of ${quotedNames(unseen)}, so one replica is assumed`);

  return {
    read: `${some(recording.spans, 'span')} of ${some(requests.length, 'request')} to ${some(services.length, 'service')}`,
    settings: {
      ...runLength(
        periodNs / totalWeightOf(requests),
        max(requests, ({ durationNs }) => durationNs) ?? 0,
        sum(services, ({ visits }) => visits.length) / requests.length,
      ),
      drain: true,
      traffic: TRAFFIC,
      network: network && !waitsForNetwork ? { latency: inline(network) } : undefined,
      clients: [...clients].map(([name, own]) => {
        const rate = `${rounded((totalWeightOf(own) * 1e9) / periodNs, 4)}/s`;
        return inline({ name, rate, call: targetOf(own[0]) }, some(own.length, 'request'));
      }),
      services: written,
    },
    notes: [...notes, ...serverCountNotes(fitted), ...policyNotes(fitted, assumed)],
    services: fitted,
  };
}
