// The time that requests spent in each service itself, in one form for logs and for spans.
import { bisectLeft, range, sum } from 'd3-array';
import { isFailure, serverIn } from '../../engine/trace-options';
import type { Backend } from '../backends';
import type { LogRecording, ServicesRecording } from '../recording';
import { rowsWith } from '../replay';
import type { Rows } from '../rows/collector';
import type { RecordedService } from '../spans/system';
import { ownPeriods } from '../spans/visits';
import { totalWeightOf } from '../spans/weights';
import { type ActiveServers, activeServersOf } from '../together';
import type { Periods } from './sharing';

export interface OwnTimes {
  name: string;
  /** Their places are its replicas. For spans they are in the order of the visits, and of `ownPeriods` in each. */
  periods: Periods;
  /**
   * The periods' time as a share of that of its visits. It is below 1 for a long log, and above 1 where slow requests
   * were likelier to be recorded.
   */
  coverage: number;
  /** For a log: whether the request of each period failed. */
  hasFailed?(period: number): boolean;
  /** Of its visits, in order. */
  arrivalsNs: Float64Array;
  /** How many visits each recorded one stands for. */
  weight: number;
  active: ActiveServers;
  /** By replica, and empty where it is not named. Undefined for a peer that only its callers timed. */
  machines: string[] | undefined;
  makesCalls: boolean;
  /** The recording does not show which requests were in progress together: it is a sample, or has whole seconds. */
  isBlurred: boolean;
}

/** The rows that reached one of the backend's servers. */
export function servedBy({ rows, backends }: LogRecording, { servers, named }: Backend): Rows {
  const own = new Set(servers.slice(0, named));
  return backends.all.length === 1 && !rows.shed
    ? rows.trace
    : rowsWith(rows.trace, (outcome) => own.has(serverIn(outcome)));
}

/** Of a longer log, this many rows are looked at, in stretches from all over it. */
const MOST_ROWS = 300_000;
const STRETCHES = 30;

function ofBackend(recording: LogRecording, backend: Backend, sampled: number): OwnTimes {
  const { arrivalsNs, cpuNs = new Float64Array(), outcomes, leadsNs } = servedBy(recording, backend);
  const all = recording.rows.trace.arrivalsNs;
  const share = MOST_ROWS / all.length;
  const chosen = range(STRETCHES).flatMap((stretch) => {
    const [from, to] = [stretch, stretch + Math.min(1, share)].map((at) =>
      bisectLeft(arrivalsNs, all[Math.floor((at * all.length) / STRETCHES)] ?? Infinity),
    );
    return range(from, to);
  });
  const rows = chosen.length > 0 ? chosen : range(arrivalsNs.length);
  const serverOf = (row: number): number => serverIn(outcomes?.[row] ?? 0);
  const machines: string[] = [];
  for (const server of backend.servers.slice(0, Math.max(1, backend.named))) machines[server] = '';
  return {
    name: backend.name,
    periods: {
      startsNs: Float64Array.from(rows, (row) => arrivalsNs[row] + (leadsNs?.[row] ?? 0)),
      takenNs: Float64Array.from(rows, (row) => cpuNs[row]),
      places: Int32Array.from(rows, serverOf),
      kinds: new Int32Array(rows.length),
    },
    coverage: rows.length / arrivalsNs.length || 1,
    hasFailed: (period) => isFailure(outcomes?.[rows[period]] ?? 0),
    arrivalsNs,
    weight: 1 / sampled,
    active: activeServersOf(arrivalsNs, serverOf),
    machines,
    makesCalls: false,
    isBlurred: sampled < 1 || recording.rows.spreadNs !== undefined,
  };
}

function ofService({ name, visits, replicas, endpoints }: RecordedService, sampled: number): OwnTimes {
  const numbers = new Map([...endpoints.keys()].map((endpoint, at) => [endpoint, at]));
  const [starts, taken, places, kinds]: number[][] = [[], [], [], []];
  const machines: string[] = [];
  let weightedNs = 0;
  for (const visit of visits) {
    const place = replicas.size > 1 ? (replicas.get(visit.instance ?? '') ?? -1) : 0;
    if (place >= 0) machines[place] ||= visit.machine ?? '';
    ownPeriods(visit).forEach(({ fromNs, takenNs }, stage) => {
      starts.push(visit.startNs + fromNs);
      taken.push(takenNs);
      weightedNs += (visit.weight ?? 1) * takenNs;
      places.push(place);
      kinds.push((numbers.get(visit.endpoint) ?? 0) + numbers.size * Math.min(stage, 20));
    });
  }
  const placed = visits.filter(({ instance = '' }) => replicas.has(instance));
  const weight = totalWeightOf(visits) / visits.length / sampled;
  return {
    name,
    periods: {
      startsNs: Float64Array.from(starts),
      takenNs: Float64Array.from(taken),
      places: Int32Array.from(places),
      kinds: Int32Array.from(kinds),
    },
    arrivalsNs: Float64Array.from(visits, ({ startNs }) => startNs),
    coverage: (weight * sampled * sum(taken)) / weightedNs || 1,
    weight,
    active: activeServersOf(
      Float64Array.from(placed, ({ startNs }) => startNs),
      (stay) => replicas.get(placed[stay].instance ?? '') ?? 0,
    ),
    machines: visits.every(({ instance }) => instance === undefined) ? undefined : machines,
    makesCalls: starts.length > visits.length,
    isBlurred: weight > 1,
  };
}

/** In the order of the recording's services. `sampled` is the share of the requests that it holds. */
export function ownTimesOf(recording: ServicesRecording, sampled = 1): OwnTimes[] {
  return recording.kind === 'log'
    ? recording.backends.all.map((backend) => ofBackend(recording, backend, sampled))
    : recording.services.map((service) => ofService(service, sampled));
}
