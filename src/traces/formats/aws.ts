// The logs of AWS's Application and Classic Load Balancers. Times are in seconds, and -1 where a step never ended.
import type { KnownFormat, LineFormat } from '../table';
import { parseDate } from '../values/dates';
import { nsBetween } from '../values/instant';
import { ISO_DATE, type LineParser, parsedLines, QUOTED, textLog } from './text-log';

const COLUMNS = [
  'type',
  'time',
  'elb',
  'target',
  'request_processing_time',
  'target_processing_time',
  'response_processing_time',
  'elb_status_code',
  'target_status_code',
  'received_bytes',
  'sent_bytes',
  'request',
  'total_time',
  'target_group',
];
const SECONDS = String.raw`(-1|\d+(?:\.\d+)?) `;
const LINE = new RegExp(
  String.raw`(?:\b(https?|h2|grpcs|wss?) )?(${ISO_DATE}) (\S+) \S+ (\S+) ${SECONDS.repeat(3)}(\d+|-) (\d+|-) (\d+) (\d+) ${QUOTED}`,
);
const CREATION_TIME = new RegExp(String.raw`" (?:-?\d+|-) (${ISO_DATE}) "`);

/** From `request_creation_time`, which alone tells how long a request took that timed out. */
function secondsSinceCreation(line: string, time: string): number {
  const [start, end] = [CREATION_TIME.exec(line)?.[1] ?? '', time].map((text) => parseDate(text, 'ymd'));
  return start && end ? nsBetween(start, end) / 1e9 : -1;
}

const parse: LineParser = (line) => {
  const cells = LINE.exec(line)?.slice(1);
  if (!cells) return undefined;
  const parts = cells.slice(4, 7).map(Number);
  const total = parts.includes(-1) ? secondsSinceCreation(line, cells[1]) : parts[0] + parts[1] + parts[2];
  cells.push(total < 0 ? '-' : total.toFixed(9), / arn:\S*:targetgroup\/([^/ ]+)/.exec(line)?.[1] ?? '');
  return cells;
};

export const aws: LineFormat = (head) => {
  // Only the Application Load Balancer writes a type first, and it stamps the response where the other stamps the request.
  const isApplication = parsedLines(head, parse).some(([type]) => type);
  const known: KnownFormat = {
    name: `an AWS ${isApplication ? 'Application' : 'Classic'} Load Balancer log`,
    stamp: 'time',
    marks: isApplication ? 'end' : 'start',
    total: { column: 'total_time', unit: 's' },
    own: { column: 'target_processing_time', unit: 's' },
    before: [{ column: 'request_processing_time', unit: 's' }],
    server: 'target',
    service: 'target_group',
    path: 'request',
  };
  return textLog(head, COLUMNS, known, () => parse);
};
