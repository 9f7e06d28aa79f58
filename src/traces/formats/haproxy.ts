// HAProxy's `option httplog`. The stamp is the request's start, and the timers are in milliseconds.
import type { KnownFormat, LineFormat, RowVerdict } from '../table';
import { LOG_DATE, textLog } from './text-log';

const COLUMNS = [
  'date',
  'frontend',
  'server',
  'TR',
  'Tw',
  'Tc',
  'Tr',
  'Ta',
  'status',
  'bytes',
  'termination',
  'request',
  'backend',
];
const TIMER = String.raw`(-?\d+)/`;
const LINE = new RegExp(
  String.raw`\[(${LOG_DATE})\] (\S+) ([^\s/]+/\S+) ${TIMER.repeat(4)}\+?(\d+) (-?\d+) \+?(\d+)(?: \S+ \S+ (\S{4})[^"]*(?:"([^"]*))?)?`,
);

const KNOWN: KnownFormat = {
  name: 'an HAProxy log',
  stamp: 'date',
  marks: 'start',
  total: { column: 'Ta', unit: 'ms' },
  own: { column: 'Tr', unit: 'ms' },
  before: ['TR', 'Tw', 'Tc'].map((column) => ({ column, unit: 'ms' })),
  queue: 'Tw',
  server: 'server',
  service: 'backend',
  status: 'status',
  judge: { columns: ['termination'], start: () => verdictOn },
};

/** The first letter of the termination state says who ended the session, and the second at which stage. */
function verdictOn([termination]: string[]): RowVerdict {
  if (termination[1] === 'Q') return 'unserved';
  // A client that leaves during the data has had its answer from the server.
  return /^(?:[Cc]H|[Ss][HD])/.test(termination) ? 'failed' : undefined;
}

function parse(line: string): string[] | undefined {
  const cells = LINE.exec(line)?.slice(1);
  if (cells) cells[COLUMNS.length - 1] = cells[2].split('/', 1)[0];
  // `<NOSRV>`, `<STATS>` and `<CACHE>` stand where the proxy itself answered.
  if (cells?.[2].endsWith('>')) cells[2] = '-';
  return cells;
}

export const haproxy: LineFormat = (head) => textLog(head, COLUMNS, KNOWN, () => parse);
