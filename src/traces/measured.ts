// Turns a recording into the rows of a measured run. They hold only times and numbers, and no names or paths.
import { sum } from 'd3-array';
import { isFailure, outcomeOf, serverIn, type Trace } from '../engine/trace-options';
import { placeOf, type Recorded } from '../engine/traces';
import { clientOf } from './backends';
import { BENCHMARK_CLIENT, BENCHMARK_SERVICE } from './fit/server-facts';
import {
  type BenchmarkRecording,
  type LogRecording,
  realNamesOf,
  type Recording,
  type SpanRecording,
} from './recording';
import { NumberList, releaseRows, sortedTrace } from './rows/collector';
import type { TraceResult } from './rows/pass';
import { visitsUnder } from './spans/variants';
import { areEvenlySampled, thinned } from './spans/weights';

export type MeasuredRows = Pick<TraceResult, 'rowsRead' | 'skipped' | 'warnings' | 'spreadNs'> & {
  trace: Trace;
  recorded: Recorded;
};

/** A log's rows are changed in place, so the recording cannot be used afterwards. */
export function measuredRows(recording: Recording): MeasuredRows {
  if (recording.kind === 'benchmark') return rowsOfBenchmark(recording);
  const rows = recording.kind === 'spans' ? rowsOfSpans(recording) : rowsOfLog(recording);
  const named = realNamesOf(recording).map(([name, real]) => ({
    key: ['file'],
    message: `\`${name}\` stands for ${real}`,
  }));
  return { ...rows, warnings: [...rows.warnings, ...named] };
}

/** Of several runs, the last is the one that the fitted scenario replays. */
function rowsOfBenchmark({ runs }: BenchmarkRecording): MeasuredRows {
  const { read, file } = runs[runs.length - 1];
  const message = `each file is a run of its own, and only the last, ${file}, is kept; import the others one by one`;
  return {
    ...read,
    warnings: [...read.warnings, ...(runs.length > 1 ? [{ key: ['file'], message }] : [])],
    recorded: {
      requests: read.trace.arrivalsNs.length,
      clients: [BENCHMARK_CLIENT],
      services: [{ name: BENCHMARK_SERVICE, replicas: 1 }],
    },
  };
}

/** A request that reached no server counts for the first. */
function rowsOfLog({ rows, backends }: LogRecording): MeasuredRows {
  const { leadsNs, users, queuedNs, ...trace } = rows.trace;
  // Time in the proxy's queue counts as latency, since a simulation has the same wait at the server.
  if (queuedNs) trace.cpuNs?.forEach((ns, row, all) => (all[row] = ns + queuedNs[row]));
  releaseRows({ leadsNs, users, queuedNs });
  const services = backends.all.map(({ name, named }) => ({ name, replicas: named }));
  const total = sum(services, ({ replicas }) => replicas);
  const places: number[] = [];
  let first = 0;
  backends.all.forEach(({ servers, named }, client) => {
    servers.forEach((server, at) => (places[server] = placeOf(first + (at < named ? at : 0), total, client)));
    first += named;
  });
  trace.outcomes?.forEach((outcome, row, all) => (all[row] = outcomeOf(places[serverIn(outcome)], isFailure(outcome))));
  const clients = services.map(({ name }) => clientOf(name, backends));
  return { ...rows, trace, recorded: { requests: trace.arrivalsNs.length, clients, services } };
}

function rowsOfSpans({ requests, clients, services, notes }: SpanRecording): MeasuredRows {
  const even = areEvenlySampled(requests) ? undefined : thinned(requests);
  const counted = even && new Set(even.flatMap(visitsUnder));
  const remarks = even
    ? [
        ...notes,
        'some traces were likelier to be recorded than others, so only as many of those count as restore the proportions',
      ]
    : notes;
  const sizes = services.map(({ name, replicas }) => ({ name, replicas: Math.max(1, replicas.size) }));
  const total = sum(sizes, ({ replicas }) => replicas);
  const numbers = new Map([...clients.values()].flatMap((own, client) => own.map((visit) => [visit, client] as const)));
  const [arrivals, durations, outcomes] = [new NumberList(), new NumberList(), new NumberList()];
  let first = 0;
  services.forEach(({ visits, replicas }, index) => {
    for (const visit of counted ? visits.filter((each) => counted.has(each)) : visits) {
      const replica = first + (replicas.get(visit.instance ?? '') ?? 0);
      arrivals.push(visit.startNs);
      durations.push(visit.durationNs);
      outcomes.push(outcomeOf(placeOf(replica, total, numbers.get(visit) ?? clients.size), visit.hasFailed));
    }
    first += sizes[index].replicas;
  });
  return {
    trace: sortedTrace(arrivals, [
      ['cpuNs', durations],
      ['outcomes', outcomes],
    ]),
    rowsRead: arrivals.length,
    skipped: [],
    warnings: remarks.map((message) => ({ key: ['file'], message })),
    recorded: { requests: (even ?? requests).length, clients: [...clients.keys()], services: sizes },
  };
}

/** The requests alone, for a picture of their arrivals and durations. */
export function requestRows(recording: Recording): Trace {
  if (recording.kind === 'log') return recording.rows.trace;
  if (recording.kind === 'benchmark') return recording.runs[recording.runs.length - 1].read.trace;
  const { requests } = recording;
  return {
    arrivalsNs: Float64Array.from(requests, ({ startNs }) => startNs - requests[0].startNs),
    cpuNs: Float64Array.from(requests, ({ durationNs }) => durationNs),
  };
}
