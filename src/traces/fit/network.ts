// The time between a client span and its server span.
import { sum } from 'd3-array';
import type { SpanRecording } from '../recording';
import type { RecordedCall, RecordedVisit } from '../spans/recorded';
import { timesLike, type Written } from './distribution';

/** As a share of a client's mean latency. */
const ALLOWED_ERROR = 0.02;

/** The calls on the critical path: in each stage of calls, the one that ended last. */
function criticalCalls(requests: RecordedVisit[]): RecordedCall[] {
  const found: RecordedCall[] = [];
  const visits = [...requests];
  for (const { calls } of visits) {
    const last: RecordedCall[] = [];
    for (const call of calls)
      if (call.stage >= 0 && call.toNs >= (last[call.stage]?.toNs ?? 0)) last[call.stage] = call;
    for (const call of last) {
      found.push(call);
      visits.push(call.visit);
    }
  }
  return found;
}

/**
 * One latency distribution for all messages, if that preserves each client's mean latency. The model also sends the
 * request and its reply over the network, which the root span does not cover, so the measured time is spread over those
 * messages too.
 */
export function networkOf({ clients }: SpanRecording): Written | 'for each call' | undefined {
  const paths = [...clients.values()].map((requests) => {
    const gapsNs = criticalCalls(requests).map(({ networkNs }) => networkNs);
    const takenNs = sum(requests, ({ durationNs }) => durationNs);
    return { gapsNs, networkNs: sum(gapsNs), trips: gapsNs.length + requests.length, takenNs };
  });
  const gapsNs = paths.flatMap((path) => path.gapsNs);
  const trips = sum(paths, (path) => path.trips);
  const tripNs = sum(gapsNs) / trips;
  if (tripNs === 0) return undefined;
  if (paths.some((path) => Math.abs(path.trips * tripNs - path.networkNs) > ALLOWED_ERROR * path.takenNs))
    return 'for each call';
  return timesLike(gapsNs.map((ns) => (ns * gapsNs.length) / trips / 2));
}
