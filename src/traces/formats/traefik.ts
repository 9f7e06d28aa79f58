// Traefik's access log. The stamp is the request's start. Its text counts milliseconds, and its JSON nanoseconds.
import { type Dialect, type KnownFormat, type LineFormat, timing, ROUNDED_DOWN } from '../table';
import { byPattern, LOG_DATE, QUOTED, textLog } from './text-log';

const COLUMNS = ['time', 'request', 'status', 'size', 'referer', 'user_agent', 'router', 'server', 'duration'];
const LINE = new RegExp(
  String.raw`\[(${LOG_DATE})\] ${QUOTED} (\d+|-) (\d+|-) ${QUOTED} ${QUOTED} \d+ (?:${QUOTED}|-) (?:${QUOTED}|-) (\d+)ms\s*$`,
);
const NAME = 'a Traefik log';
const KNOWN: KnownFormat = {
  name: NAME,
  stamp: 'time',
  marks: 'start',
  total: { column: 'duration', unit: 'ms' },
  ...ROUNDED_DOWN,
  server: 'server',
  service: 'router',
  place,
  status: 'status',
};

/** A name ends in that of its provider, as in `shop@docker`. */
function place(server: string, service: string): [string, string] {
  return [server, service.replace(/@\w+$/, '')];
}

export const traefikText: LineFormat = (head) => textLog(head, COLUMNS, KNOWN, () => byPattern(LINE));

export const traefik: Dialect = ({ find }) => {
  const stamp = find('StartUTC', 'StartLocal');
  const total = timing(find('Duration'), 'ns');
  if (!stamp || !total) return undefined;
  return {
    name: NAME,
    stamp,
    marks: 'start',
    total,
    own: timing(find('OriginDuration'), 'ns'),
    server: find('ServiceAddr', 'BackendAddr', 'ServiceURL.Host', 'ServiceURL'),
    service: find('ServiceName', 'BackendName', 'RouterName'),
    place,
    path: find('RequestPath'),
    status: find('DownstreamStatus'),
  };
};
