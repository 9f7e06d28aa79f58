// Envoy's and Istio's access logs, as text or JSON. The stamp is the request's start, and times are in milliseconds.
import { type Dialect, type LineFormat, timing, type Aside, ROUNDED_DOWN, type RowVerdict } from '../table';
import { ISO_DATE, textLog } from './text-log';

const COLUMNS = [
  'start_time',
  'request',
  'response_code',
  'response_flags',
  'bytes_received',
  'bytes_sent',
  'duration',
  'upstream_service_time',
  'authority',
  'upstream_host',
  'upstream_cluster',
];
/** Istio puts details after the flags, and the cluster after the host. Neither escapes a quote in the user agent. */
const LINE = new RegExp(
  String.raw`\[(${ISO_DATE})\] "([^"]*)" (\d{1,3}) (\S+) (?:.{1,1000}? )??(\d+) (\d+) (\d+|-) (\d+|-) "[^"]*" ".{0,2000}?" "[^"]*" "([^"]*)" "([^"]*)"(?: ([^\s"]+))?`,
);

function parse(line: string): string[] | undefined {
  const cells = LINE.exec(line)?.slice(1);
  // A TCP connection is logged in the same shape, with no request.
  return cells?.[1] === '- - -' ? undefined : cells;
}

export const envoyText: LineFormat = (head) => textLog(head, COLUMNS, undefined, () => parse);

const OUTBOUND: Aside = { reason: "a call that the sidecar's own workload made", isOutbound: true };
const CONNECTION: Aside = { reason: 'a TCP connection' };
/** No route, no healthy host, or a limit. */
const UNSERVED = /\b(?:NR|NC|UH|UO|RL)\b/;

function verdictOn([cluster, flags, request]: string[], hasRequests: boolean): RowVerdict {
  if (hasRequests && (request === '' || request === '-')) return CONNECTION;
  if (/^(?:outbound[|_]|PassthroughCluster|BlackHoleCluster)/.test(cluster)) return OUTBOUND;
  return UNSERVED.test(flags) ? 'unserved' : undefined;
}

/** Istio's clusters are `inbound|PORT||`, which are all the one workload, and `outbound|PORT|SUBSET|HOST`. */
function place(host: string, cluster: string): [string, string] {
  if (/^inbound/i.test(cluster)) return [host.replace(/:\d+$/, ''), ''];
  return [host, cluster.replace(/^outbound\|.*\|/, '').replace(/\.[^.]+\.svc\.cluster\.local;?$/, '')];
}

export const envoy: Dialect = ({ find, values }) => {
  const stamp = find('start_time', '@timestamp', 'timestamp');
  const total = timing(find('duration'), 'ms');
  const own = timing(find('upstream_service_time', 'x-envoy-upstream-service-time'), 'ms');
  const isEnvoy = own ?? find('response_flags') ?? (find('response_code') && find('upstream_host', 'upstream_cluster'));
  if (!stamp || !isEnvoy || !(total ?? own)) return undefined;
  const [service, request] = [find('upstream_cluster'), find('method', 'protocol')];
  const isWhole = values((total ?? own)?.column).every((text) => !text.includes('.'));
  return {
    name: 'an Envoy or Istio log',
    stamp,
    marks: 'start',
    total,
    own,
    ...(isWhole && ROUNDED_DOWN),
    server: find('upstream_host'),
    service,
    place,
    path: find('path', 'request'),
    status: find('response_code', 'status'),
    judge: {
      columns: [service, find('response_flags'), request],
      start: () => (texts) => verdictOn(texts, request !== undefined),
    },
  };
};
