// nginx's variables, under their own names or the usual short ones. It stamps a request's end, and counts seconds.
import { type Columns, type Dialect, type KnownFormat, timing, type RowVerdict } from '../table';
import { lastServerIn } from '../rows/servers';
import { roughNumber } from '../values/cells';
import { epochUnitOf } from '../values/instant';

const STAMPS = ['msec', 'time_iso8601', 'time_local', 'time', '@timestamp', 'timestamp', 'ts', 'date'];
const TOTALS = ['request_time', 'reqtime', 'req_time', 'rt'];
const OWN = [
  'upstream_response_time',
  'upstream_resp_time',
  'upstream_time',
  'upstream.response_time',
  'apptime',
  'urt',
];

export const UPSTREAM_NAMES = ['proxy_upstream_name', 'upstream_name', 'proxy_host'];
/** What `$upstream_addr` holds. */
export const UPSTREAM_ADDRESS = /^(?:(?:[\d.]+|\[[\da-f:]+\]):\d+|unix:\S+)(?:$|, | : )/i;

/** Another program's `request_time` may be a date, or whole milliseconds. */
function isSeconds({ find, values }: Columns, column: string): boolean {
  const texts = values(column);
  const numbers = texts.flatMap((text) => roughNumber(text.split(/, | : /)[0]) ?? []);
  if (numbers.length * 2 < texts.length || numbers.some(epochUnitOf)) return false;
  return (
    texts.some((text) => /\d[.,]\d/.test(text)) || numbers.every(({ ones }) => ones === 0) || !!find('remote_addr')
  );
}

export function nginxTimes(
  columns: Columns,
): Pick<KnownFormat, 'total' | 'own' | 'before' | 'server' | 'service' | 'path'> {
  const { find, values } = columns;
  const seconds = (...names: string[]): string | undefined =>
    names.map((name) => find(name)).find((column) => column !== undefined && isSeconds(columns, column));
  const total = timing(seconds(...TOTALS), 's');
  // `ua` is the upstream's address in one well-known format, and the user agent in another.
  const addressed = ['upstream', 'ua'].map((name) => find(name));
  return {
    total,
    own: timing(seconds(...OWN, ...(total ? ['response_time'] : [])), 's'),
    before: 'rest',
    service: find(...UPSTREAM_NAMES),
    path: find('request_uri', 'uri', 'request', 'path', 'req'),
    server:
      find('upstream_addr', 'upstream_address') ??
      addressed.find((column) => values(column).some((value) => UPSTREAM_ADDRESS.test(value))),
  };
}

/** With no server alive, nginx answers 502 and logs the name of the upstream group in place of an address. */
export function withUpstreams(known: KnownFormat): KnownFormat {
  const start =
    () =>
    ([tried, status]: string[]): RowVerdict =>
      status === '502' && !UPSTREAM_ADDRESS.test(lastServerIn(tried)) ? 'unserved' : undefined;
  return known.server === undefined ? known : { ...known, judge: { columns: [known.server, known.status], start } };
}

export const nginx: Dialect = (columns) => {
  const stamp = columns.find(...STAMPS);
  const times = nginxTimes(columns);
  if (!stamp || !(times.total ?? times.own)) return undefined;
  return withUpstreams({
    name: 'an nginx log',
    stamp,
    marks: 'end',
    ...times,
    status: columns.find('status', 'status_code'),
  });
};

/** LTSV's labels for Apache, which stamps a request's start. */
export const apacheLabels: Dialect = ({ find }) => {
  const [stamp, total] = [find('time'), timing(find('reqtime_microsec'), 'us')];
  return stamp && total ? { name: 'an Apache log', stamp, marks: 'start', total, status: find('status') } : undefined;
};
