// A log becomes a service for each of its backends, and a client for each.
import { max, mean, sum } from 'd3-array';
import { formatQuantity } from '../../engine/quantities/units';
import { isFailure, type Trace, type TraceReading } from '../../engine/trace-options';
import { clientOf } from '../backends';
import { some } from '../error';
import type { LogRecording } from '../recording';
import { replayOf } from '../replay';
import type { Rows } from '../rows/collector';
import { pausesIn } from '../together';
import { inline, linePerKey } from '../yaml';
import type { IsKept } from './cpu-model';
import { type ClosedLoop, closedLoopIn } from './closed-loop';
import { rounded, scaleLike, timesLike } from './distribution';
import {
  assumedPolicy,
  type DraftSource,
  hostSettings,
  splitOf,
  utilizationOf,
  type FitDraft,
  type FittedService,
  runLength,
  pauseNote,
  policyNotes,
  serviceSettings,
  serverCountNotes,
  TRAFFIC,
} from './draft';
import { staysOf } from './log-waiting';
import { type OwnTimes, servedBy } from './own-times';
import { steadyPolicy } from './policy';
import { type FittedStep, scaled, stepSettings, withSplit } from './steps';

function failuresIn({ outcomes }: Rows): number {
  return sum(outcomes ?? [], (outcome) => Number(isFailure(outcome)));
}

function notesOn({ rows, backends, format }: LogRecording, loop: ClosedLoop | undefined, replays: boolean): string[] {
  const { arrivalsNs, cpuNs = new Float64Array() } = rows.trace;
  const shed = rows.shed?.count ?? 0;
  const [served, failed] = [arrivalsNs.length - shed, failuresIn(rows.trace) - shed];
  const restNs = (rows.meanTotalNs ?? 0) - (sum(cpuNs) + sum(rows.trace.queuedNs ?? [])) / served;
  const isLoadTest = /k6|Gatling|JMeter/.test(format);
  return [
    rows.servers.every(({ name }) => name === '') &&
      'the log names no servers, so a service is taken to have one replica',
    backends.areToldByPaths &&
      'the servers serve different paths, and so are taken as different services; `service: { column: none }` makes them one',
    restNs > 0.1 * (rows.meanTotalNs ?? Infinity) &&
      `only the servers' own time is used; whole requests took ${formatQuantity('time', restNs, 3)} more on average, in the proxy or on the way to clients`,
    rows.retried > 0 &&
      `${some(rows.retried, 'request')} went to another server first; only the time on the last one counts`,
    failed > 0 && `${some(failed, 'request')} failed on a server; in the scenario they do their work and fail too`,
    shed > 0 &&
      `${some(shed, 'request')} failed before reaching a server, and are ${replays ? 'turned away in the scenario too' : 'left out of the scenario'}; to size for all that arrived, set \`traffic: ${rounded(arrivalsNs.length / served)}\``,
    loop &&
      `the test had ${some(loop.users, 'user')} who each awaited their answers, so it is a closed loop; change \`users\` for more load`,
    !loop &&
      isLoadTest &&
      'the load test shows no one number of users, so the requests keep arriving, however slow the answers; for a fixed number of users, give the client `users`',
  ].flatMap((note) => note || []);
}

const LONG_SHARE = 0.02;

/** Reasons other than too few cores why a recording may contradict the given cores. */
function otherCauses({ rows, keys }: LogRecording): string[] {
  const sorted = (rows.trace.cpuNs ?? new Float64Array()).slice(0, 200_000).sort();
  const long = sorted.subarray(Math.ceil((1 - LONG_SHARE) * sorted.length));
  const share = sum(long) / sum(sorted);
  return [
    keys.time &&
      !keys.time.marks &&
      !/start|begin|arriv/i.test(keys.time.column ?? '') &&
      "if each time is that of a request's end, the cores may be right; give `time: { marks: end }`",
    share > 0.5 &&
      `the slowest 2% of the requests hold ${Math.round(100 * share)}% of the time; if they are long polls or streams, leave them out with \`filter\``,
  ].flatMap((note) => note || []);
}

/** Steps that need no trace: the times of the requests that succeeded, and the share of those that failed. */
function standingSteps(
  served: Rows,
  { periods: { startsNs }, hasFailed }: OwnTimes,
  aloneNs: Float64Array,
  isScaled: boolean,
  isKept: IsKept,
): FittedStep[] {
  const { arrivalsNs } = served;
  const kept = aloneNs.filter((_, at) => !hasFailed?.(at) && isKept(startsNs[at], startsNs[at]));
  const timesNs = kept.length > 0 ? kept : aloneNs;
  const failed = failuresIn(served) / arrivalsNs.length;
  const own = isScaled
    ? scaled([{ keys: {}, ownNs: mean(timesNs) ?? 0 }], scaleLike(timesNs))
    : [{ keys: { cpu: timesLike(timesNs) } }];
  return failed > 0 ? [...own, { keys: { fail: rounded(failed) } }] : own;
}

/**
 * `file` has the trace's `file` and `sha256`, and any reading keys that the user gave. The scenario replays the log,
 * unless a service is calibrated or `standsAlone`: it then has rates and distributions.
 */
export function draftOfLog(
  recording: LogRecording,
  { ownTimes, calibration, isKept, sampled }: DraftSource,
  file: Record<string, unknown>,
  standsAlone: boolean,
): FitDraft {
  const { rows, keys, backends } = recording;
  const isSplit = backends.all.length > 1;
  const loop = isSplit ? undefined : closedLoopIn(rows.trace);
  const isCalibrated = [...calibration.models.values()].some(({ basis }) => basis !== 'order');
  const replays = !loop && !standsAlone && !isCalibrated && sampled === 1;
  const pauses = pausesIn(rows.trace.arrivalsNs);
  const skipPauses = (pauses.after.length > 0 && !loop) || undefined;
  const keepsFailures = failuresIn(rows.trace) > 0 || undefined;
  const { arrivalsNs, cpuNs = new Float64Array() } = rows.trace;
  const endNs = Math.max(1, max(arrivalsNs, (atNs, row) => atNs + cpuNs[row]) ?? 0) + (rows.spreadNs ?? 0);
  const recordedNs = endNs - pauses.pausedNs;
  const estimates = new Set<string>();

  const parts = backends.all.map((backend, index) => {
    const { name } = backend;
    const [model, served, { active }] = [calibration.models.get(name), servedBy(recording, backend), ownTimes[index]];
    const isScaled = (model?.basis ?? 'order') !== 'order';
    const cores = isScaled ? undefined : model?.cores;
    const own: Pick<TraceReading, 'time' | 'service'> = {
      ...(skipPauses && { time: { ...recording.reading.time, skipPauses } }),
      ...(isSplit && { service: { ...recording.reading.service, name } }),
    };
    // Whole seconds need the estimate of the work that a replay makes.
    const replay =
      replays || (cores && rows.spreadNs)
        ? replayOf(rows, { ...recording.reading, ...own, cores, keepsFailures: replays ? keepsFailures : undefined })
        : undefined;
    if (typeof replay?.doubt === 'string') estimates.add(replay.doubt);
    const { periods, coverage } = ownTimes[index];
    const measuredNs = model?.aloneNs ?? periods.takenNs;
    const totalNs = replay ? sum(replay.trace.cpuNs ?? []) : sum(measuredNs) / coverage;
    const workShare = replay && !replays ? (totalNs * coverage) / sum(measuredNs) || 1 : 1;
    const service: FittedService = {
      name,
      active,
      model,
      policy: rows.spreadNs ? undefined : steadyPolicy(staysOf(served), active),
      remark: some(served.arrivalsNs.length, 'request'),
      utilization: model && utilizationOf(model, active, totalNs / sampled, recordedNs),
    };
    if (!replays) {
      const aloneNs = measuredNs.map((ns) => workShare * ns);
      const rate = `${rounded((1e9 * served.arrivalsNs.length) / (sampled * recordedNs), 4)}/s`;
      const arrivals = loop ? { users: loop.users, think: inline(timesLike(loop.thinksNs)) } : { rate };
      return { service, arrivals, steps: standingSteps(served, ownTimes[index], aloneNs, isScaled, isKept) };
    }
    // `service` and `keepNames` only select one service of a log, so a log of one service leaves them out.
    const written = { ...file, ...keys, ...own, ...(!isSplit && { service: undefined, keepNames: undefined }) };
    const section = linePerKey(written);
    if (cores)
      section.cores = inline(cores, 'of each server as it was recorded, which takes the waiting out of the durations');
    const steps = [{ keys: { cpu: 'trace' } }, ...(keepsFailures ? [{ keys: { fail: 'trace' } }] : [])];
    return { service, arrivals: { trace: section }, steps, trace: replay?.trace };
  });

  const services = parts.map(({ service }) => service);
  const assumed = assumedPolicy(services.map(({ policy }) => policy));
  const named = rows.servers.filter(({ name, requests }) => name !== '' && requests > 0).length;
  const servers = named > 0 ? ` to ${some(named, 'server')}` : '';
  const longestNs = max(cpuNs) ?? 0;
  return {
    read: `${some(arrivalsNs.length, 'request')}${servers}${isSplit ? ` of ${some(parts.length, 'service')}` : ''}`,
    settingsWith: (stretch) => ({
      ...(!replays && runLength((sampled * recordedNs) / arrivalsNs.length, longestNs, 1)),
      drain: true,
      traffic: loop ? undefined : TRAFFIC,
      hosts: hostSettings(calibration),
      clients: parts.map(({ service: { name }, arrivals }) => ({
        name: clientOf(name, backends),
        call: name,
        ...arrivals,
      })),
      services: parts.map(({ service, steps }) => ({
        ...serviceSettings(service, assumed),
        steps: withSplit(steps, splitOf(service.model, stretch)).map(stepSettings),
      })),
    }),
    notes: [
      ...serverCountNotes(services),
      ...policyNotes(services, assumed),
      ...(skipPauses ? [pauseNote(pauses)] : []),
      ...notesOn(recording, loop, replays),
      ...(services.some(({ model }) => model?.overtaking && model.basis === 'slope') ? otherCauses(recording) : []),
      ...estimates,
    ],
    services,
    replayed: replays
      ? new Map(parts.map(({ service, trace }) => [isSplit ? service.name : undefined, trace as Trace]))
      : undefined,
  };
}
