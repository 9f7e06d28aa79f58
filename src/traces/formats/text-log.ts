// What the text logs share: one request on a line, among lines of other kinds, behind any prefix.
import { checkColumnCount, type KnownFormat, type LineTable, NOT_A_REQUEST } from '../table';
import { isRemark } from '../values/cells';
import { parseJsonLine } from '../values/json';

/** The cells of a request. Undefined for any other line. */
export type LineParser = (line: string) => string[] | undefined;

/** Servers cut what they log far below this, and a pattern could take long over more. */
const LONGEST_REQUEST = 65_536;

/** A quoted field in which `\"` stands for a quote. The group is its text. */
export const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"`;
export const ISO_DATE = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
export const LOG_DATE = String.raw`\d\d/\w{3}/\d{4}:\d\d:\d\d:\d\d(?:\.\d{1,9})?(?: [+-]\d{4})?`;

const STAMP = new RegExp(
  [
    String.raw`\d{4}[-/]\d\d[-/]\d\d(?:[T ]| - )\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d\b)?`,
    LOG_DATE,
    String.raw`\w{3} \w{3} +\d\d? \d\d:\d\d:\d\d(?:\.\d{1,9})? \d{4}`,
  ].join('|'),
);

/** The first date and time on a line. */
export function stampOn(line: string): string | undefined {
  return STAMP.exec(line)?.[0];
}

/** Whether a last line stops short of how the one before it ends, as when the log was copied while it was written. */
function isCut(line: string, before: string): boolean {
  const hasOpenQuote = (text: string): boolean => text.replaceAll('\\"', '').split('"').length % 2 === 0;
  const [words, whole] = [line, before].map((text) =>
    text
      .replace(/"[^"]*"|, | : /g, 'Q')
      .trim()
      .split(/\s+/),
  );
  const [end, wholeEnd] = [words, whole].map((each) => each[each.length - 1]);
  const shapeOf = (word: string): string => word.replace(/(?<![.\d])\d+/g, '0').replace(/\d/g, '0');
  const isShort =
    end !== '-' && shapeOf(end).length < shapeOf(wholeEnd).length && shapeOf(wholeEnd).startsWith(shapeOf(end));
  return (
    (hasOpenQuote(line) && !hasOpenQuote(before)) || (words.length === whole.length && isShort) || line.endsWith('=')
  );
}

/** Docker keeps each line that a container prints in a JSON object. */
export function unwrapped(line: string): string {
  if (!line.startsWith('{"log":')) return line;
  const inner = parseJsonLine(line.trim())?.log;
  return typeof inner === 'string' ? inner.trimEnd() : line;
}

export function byPattern(pattern: RegExp): LineParser {
  return (line) => pattern.exec(line)?.slice(1);
}

/** The cells of the lines of `head` that are requests. */
export function parsedLines(head: readonly string[], parse: LineParser): string[][] {
  return head.flatMap((line) => {
    const cells = line.length > LONGEST_REQUEST ? undefined : parse(unwrapped(line));
    return cells ? [cells] : [];
  });
}

/** A log whose lines name their own fields. `pairsOn` gives names and values, in turn. */
export function labelledLog(head: readonly string[], pairsOn: LineParser): LineTable | undefined {
  const columns = [...new Set(parsedLines(head, pairsOn).flatMap((pairs) => pairs.filter((_, at) => at % 2 === 0)))];
  checkColumnCount(columns.length);
  const places = new Map(columns.map((name, place) => [name, place]));
  return textLog(head, columns, undefined, () => (line) => {
    const pairs = pairsOn(line);
    if (!pairs) return undefined;
    const cells = Array<string>(columns.length);
    for (let at = 0; at < pairs.length; at += 2) cells[places.get(pairs[at]) ?? columns.length] = pairs[at + 1];
    return cells;
  });
}

/** Undefined where no line of `head` is a request. `parser` is called for each pass, so a parser may remember. */
export function textLog(
  head: readonly string[],
  columns: string[],
  known: KnownFormat | undefined,
  parser: () => LineParser,
): LineTable | undefined {
  if (parsedLines(head, parser()).length === 0) return undefined;
  return {
    format: 'log',
    columns,
    presumesPoint: true,
    known,
    scan(sink) {
      const parse = parser();
      let before = { line: '', filled: 0, lines: 0 };
      const filledIn = (cells: string[]): number => columns.findLastIndex((_, column) => cells[column] !== undefined);
      return {
        push({ lines, firstLine, isUnended }) {
          for (let index = 0; index < lines.length; index++) {
            const line = lines[index];
            const cells = line.length > LONGEST_REQUEST ? undefined : parse(unwrapped(line));
            if (
              cells &&
              isUnended &&
              before.lines > 0 &&
              (isCut(line, before.line) || (before.lines >= 10 && filledIn(cells) < before.filled))
            ) {
              sink.aside('the last line is cut short', firstLine + index);
            } else if (cells) {
              const filled = filledIn(cells);
              before = {
                line,
                filled: before.lines > 0 ? Math.min(before.filled, filled) : filled,
                lines: before.lines + 1,
              };
              for (let column = 0; column < columns.length; column++) cells[column] ??= '';
              sink.row(cells, firstLine + index);
            } else if (line.trim() !== '' && !isRemark(line)) sink.aside(NOT_A_REQUEST, firstLine + index);
          }
        },
      };
    },
  };
}
