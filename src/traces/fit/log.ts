// A log becomes a service for each of its backends, which replays that backend's arrivals and work.
import { max, sum } from 'd3-array';
import { formatQuantity } from '../../engine/quantities/units';
import { isFailure, serverIn, type TraceReading } from '../../engine/trace-options';
import { type Backend, clientOf } from '../backends';
import { some } from '../error';
import type { LogRecording } from '../recording';
import { replayOf, rowsWith } from '../replay';
import type { Rows } from '../rows/collector';
import { pausesIn, activeServersOf } from '../together';
import { inline, linePerKey } from '../yaml';
import { type ClosedLoop, closedLoopIn } from './closed-loop';
import { rounded, timesLike } from './distribution';
import {
  assumedPolicy,
  type CoresOf,
  type FitDraft,
  type FittedService,
  runLength,
  pauseNote,
  policyNotes,
  serviceSettings,
  serverCountNotes,
  TRAFFIC,
} from './draft';
import { doubtInWords, staysOf } from './log-waiting';
import { steadyPolicy } from './policy';

/** The rows that reached one of the backend's servers. */
function servedBy({ rows, backends }: LogRecording, { servers, named }: Backend): Rows {
  const own = new Set(servers.slice(0, named));
  return backends.all.length === 1 && !rows.shed
    ? rows.trace
    : rowsWith(rows.trace, (outcome) => own.has(serverIn(outcome)));
}

function failuresIn({ outcomes }: Rows): number {
  return sum(outcomes ?? [], (outcome) => Number(isFailure(outcome)));
}

function notesOn({ rows, backends, format }: LogRecording, loop: ClosedLoop | undefined): string[] {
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
      `${some(shed, 'request')} failed before reaching a server, and are turned away in the scenario too; to size for all that arrived, set \`traffic: ${rounded(arrivalsNs.length / served)}\``,
    loop &&
      `the test had ${some(loop.users, 'user')} who each awaited their answers, so it is a closed loop; change \`users\` for more load`,
    !loop &&
      isLoadTest &&
      'the load test shows no one number of users, so the requests arrive as they did, however slow the answers; for a fixed number of users, write `users` in place of the trace',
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
      "if each time is that of a request's end, the cores may be right; give `time: { marks: end }`",
    share > 0.5 &&
      `the slowest 2% of the requests hold ${Math.round(100 * share)}% of the time; if they are long polls or streams, leave them out with \`filter\``,
  ].flatMap((note) => note || []);
}

/** `source` has the trace's `file` and `sha256`, and any reading keys that the user gave. */
export function draftOfLog(recording: LogRecording, coresOf: CoresOf, source: Record<string, unknown>): FitDraft {
  const { rows, keys, backends } = recording;
  const isSplit = backends.all.length > 1;
  const loop = isSplit ? undefined : closedLoopIn(rows.trace);
  const pauses = pausesIn(rows.trace.arrivalsNs);
  const skipPauses = (pauses.after.length > 0 && !loop) || undefined;
  const keepsFailures = failuresIn(rows.trace) > 0 || undefined;
  const { arrivalsNs, cpuNs = new Float64Array() } = rows.trace;
  const endNs = Math.max(1, max(arrivalsNs, (atNs, row) => atNs + cpuNs[row]) ?? 0) + (rows.spreadNs ?? 0);
  const recordedNs = endNs - pauses.pausedNs;

  const parts = backends.all.map((backend) => {
    const { name } = backend;
    const [cores, served] = [coresOf(name), servedBy(recording, backend)];
    const stays = staysOf(served);
    const active = activeServersOf(served.arrivalsNs, stays.serverOf);
    const own: Pick<TraceReading, 'time' | 'service'> = {
      ...(skipPauses && { time: { ...recording.reading.time, skipPauses } }),
      ...(isSplit && { service: { ...recording.reading.service, name } }),
    };
    const { trace, doubt } = replayOf(rows, { ...recording.reading, ...own, cores, keepsFailures });
    const service: FittedService = {
      name,
      active,
      cores,
      policy: rows.spreadNs ? undefined : steadyPolicy(stays, active),
      remark: some(served.arrivalsNs.length, 'request'),
      utilization: cores && sum(trace.cpuNs ?? []) / (recordedNs * active.meanSize * cores),
      doubt: doubt && cores ? doubtInWords(doubt, cores, isSplit ? `a server of \`${name}\`` : undefined) : undefined,
      isContradicted: typeof doubt === 'object',
    };
    // `service` and `keepNames` only select one service of a log, so a log of one service leaves them out.
    const written = { ...source, ...keys, ...own, ...(!isSplit && { service: undefined, keepNames: undefined }) };
    const section = linePerKey(written);
    if (cores)
      section.cores = inline(cores, 'of each server as it was recorded, which takes the waiting out of the durations');
    return { service, trace, section };
  });

  const services = parts.map(({ service }) => service);
  const assumed = assumedPolicy(services.map(({ policy }) => policy));
  const failed = failuresIn(rows.trace) / arrivalsNs.length;
  const steps = loop
    ? [{ cpu: inline(timesLike(parts[0].trace.cpuNs ?? [])) }, ...(failed > 0 ? [{ fail: rounded(failed) }] : [])]
    : [{ cpu: 'trace' }, ...(keepsFailures ? [{ fail: 'trace' }] : [])];
  const clients = parts.map(({ service: { name }, section }) => ({
    name: clientOf(name, backends),
    call: name,
    ...(loop ? { users: loop.users, think: inline(timesLike(loop.thinksNs)) } : { trace: section }),
  }));
  const named = rows.servers.filter(({ name, requests }) => name !== '' && requests > 0).length;
  const servers = named > 0 ? ` to ${some(named, 'server')}` : '';
  const longestNs = max(cpuNs) ?? 0;
  return {
    read: `${some(arrivalsNs.length, 'request')}${servers}${isSplit ? ` of ${some(parts.length, 'service')}` : ''}`,
    settings: {
      ...(loop && runLength(recordedNs / arrivalsNs.length, longestNs, 1)),
      drain: true,
      traffic: loop ? undefined : TRAFFIC,
      clients,
      services: services.map((service) => ({ ...serviceSettings(service, assumed), steps })),
    },
    notes: [
      ...serverCountNotes(services),
      ...policyNotes(services, assumed),
      ...(skipPauses ? [pauseNote(pauses)] : []),
      ...notesOn(recording, loop),
      ...(services.some(({ isContradicted }) => isContradicted) ? otherCauses(recording) : []),
    ],
    services,
    replayed: new Map(parts.map(({ service, trace }) => [isSplit ? service.name : undefined, trace])),
  };
}
