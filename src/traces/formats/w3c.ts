// The W3C extended format, as IIS and CloudFront write it. A `#Fields:` line names the columns, and may come again.
import { checkColumnCount, type KnownFormat, type LineFormat, timing } from '../table';
import { type LineParser, parsedLines, textLog } from './text-log';

const STAMP = 'date-time';
const CLIENT_LEFT = '64';

function fieldsOn(line: string): string[] | undefined {
  return /^#fields:/i.test(line) ? line.slice(8).trim().toLowerCase().split(/\s+/) : undefined;
}

function parserFor(columns: string[]): LineParser {
  const [date, time] = [columns.indexOf('date'), columns.indexOf('time')];
  let places: number[] = [];
  return (line) => {
    if (line.startsWith('#')) {
      places = fieldsOn(line)?.map((name) => columns.indexOf(name)) ?? places;
      return undefined;
    }
    const values = line.trim().split(line.includes('\t') ? '\t' : ' ');
    if (values.length !== places.length) return undefined;
    const cells = Array<string>(columns.length).fill('');
    for (let at = 0; at < places.length; at++) if (places[at] >= 0) cells[places[at]] = values[at];
    cells[0] = `${cells[date]} ${cells[time]}`;
    return cells;
  };
}

export const w3c: LineFormat = (head) => {
  const columns = [...new Set([STAMP, ...head.flatMap((line) => fieldsOn(line) ?? [])])];
  if (!columns.includes('date') || !columns.includes('time')) return undefined;
  checkColumnCount(columns.length);
  const find = (...names: string[]): string | undefined => names.find((name) => columns.includes(name));
  // The standard counts seconds, with a fraction. IIS counts whole milliseconds.
  const taken = columns.indexOf('time-taken');
  const isSeconds = parsedLines(head, parserFor(columns)).some((cells) => cells[taken]?.includes('.'));
  const known: KnownFormat = {
    name: 'a W3C (IIS) log',
    stamp: STAMP,
    marks: 'end',
    total: timing(find('time-taken'), isSeconds ? 's' : 'ms'),
    // One machine may have several addresses, so `s-ip` tells no replicas apart.
    server: find('s-computername'),
    judge: {
      columns: [find('sc-win32-status')],
      start:
        () =>
        ([code]) =>
          code === CLIENT_LEFT ? 'failed' : undefined,
    },
    status: find('sc-status'),
  };
  return textLog(head, columns, known, () => parserFor(columns));
};
