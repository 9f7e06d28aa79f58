// Gatling's simulation.log, up to 3.11. Versions differ in their first fields, but all end a request in the same way.
import type { KnownFormat, LineFormat } from '../table';
import { textLog } from './text-log';

const COLUMNS = ['name', 'start', 'elapsed', 'status'];
/** The oldest versions write two more stamps between the start and the end. */
const LINE = /\t([^\t]*)\t(\d{13})\t(?:\d{13}\t\d{13}\t)?(\d{13})\t(OK|KO)\b/;
const KNOWN: KnownFormat = {
  name: 'a Gatling log',
  stamp: 'start',
  marks: 'start',
  total: { column: 'elapsed', unit: 'ms' },
  status: 'status',
};

function parse(line: string): string[] | undefined {
  const match = line.includes('REQUEST\t') ? LINE.exec(line) : null;
  if (!match) return undefined;
  const [, name, start, end, status] = match;
  return [name, start, String(Number(end) - Number(start)), status];
}

export const gatling: LineFormat = (head) => textLog(head, COLUMNS, KNOWN, () => parse);
