// A text log of no known format: by the user's pattern, or else cut at its spaces.
import { mode } from 'd3-array';
import { quoted } from '../../engine/options';
import { TraceError } from '../error';
import { checkColumnCount, type LineFormat, type LineTable } from '../table';
import { type LineParser, parsedLines, QUOTED, stampOn, textLog } from './text-log';

export function isPattern(format: string): boolean {
  return /\(\?P?<[a-z_]/i.test(format);
}

/** Each named group is a column. */
export function patternLog(head: string[], format: string): LineTable {
  let pattern: RegExp;
  try {
    pattern = new RegExp(format.trim().replaceAll('(?P<', '(?<'));
  } catch (error) {
    const reason = (error as Error).message.split(': ').at(-1);
    throw new TraceError(['format'], `the pattern is not a valid regular expression: ${reason}; mend it`);
  }
  const columns = Object.keys(new RegExp(`|${pattern.source}`).exec('')?.groups ?? {});
  const table = textLog(head, columns, undefined, () => (line) => {
    const groups = pattern.exec(line)?.groups;
    return groups && columns.map((name) => groups[name]);
  });
  if (table) return table;
  const first = head.find((each) => each.trim() !== '');
  throw new TraceError(['format'], `no line matches the pattern; the first is ${quoted(first)}; mend the pattern`);
}

/** Something in quotes, a number with a unit of time, or a word. The brackets around them are passed over. */
const FIELD = new RegExp(
  String.raw`(?:${QUOTED}|(\d[\d.]* (?:[nuµm]?s|[mu]?secs?|seconds|micros|millis))(?![^\s)\],'])|([^\s()[\]']\S*))`,
  'g',
);
const BRACKETS = /(?<![(['\])])[(['\])]+$/;

const fieldsOn: LineParser = (line) => {
  const stamp = stampOn(line);
  if (stamp === undefined) return undefined;
  const fields = [...line.replace(stamp, ' ').matchAll(FIELD)].map(
    (match) => match[1] ?? match[2] ?? match[3].replace(BRACKETS, ''),
  );
  return [stamp, ...fields];
};

/**
 * Splits lines at spaces. The requests are the lines with the most common number of fields, and with an HTTP method if
 * any line has one.
 */
export const spacedLog: LineFormat = (head) => {
  const lines = head.filter((line) => line.trim() !== '');
  const isSpaced = (line: string): boolean =>
    /^[^,;\t]*(?: [^,;\t ]+){3}/.test(
      line
        .slice(0, 1000)
        .replace(stampOn(line) ?? '', 'T')
        .replace(/"[^"]*"/g, 'Q'),
    );
  if (lines.filter((line) => stampOn(line) && isSpaced(line)).length * 2 <= lines.length) return undefined;
  const namesMethod = (line: string): boolean => /\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) /.test(line);
  const requests = lines.some(namesMethod) ? lines.filter(namesMethod) : lines;
  const lengths = parsedLines(requests, fieldsOn).map(({ length }) => length);
  const width = mode(lengths) as number | undefined;
  if (width === undefined) return undefined;
  checkColumnCount(width);
  const columns = Array.from({ length: width }, (_, at) => (at === 0 ? 'time' : `field ${at}`));
  const isRequest = requests === lines ? () => true : (line: string) => /\b[A-Z]{3,7} +\S*\//.test(line);
  const table = textLog(head, columns, undefined, () => (line) => (isRequest(line) ? fieldsOn(line) : undefined));
  return (
    table && {
      ...table,
      scan: (sink, wanted) =>
        table.scan(
          {
            aside: (reason, line) => sink.aside(reason, line),
            malformed: (reason, line, text) => sink.malformed(reason, line, text),
            row: (cells, line) =>
              cells.length === width && cells[width - 1] !== ''
                ? sink.row(cells, line)
                : sink.malformed(
                    'another number of fields than most lines, which a pattern as `format` could read',
                    line,
                    cells.join(' '),
                  ),
          },
          wanted,
        ),
    }
  );
};
