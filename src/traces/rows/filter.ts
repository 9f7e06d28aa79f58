import { quoted } from '../../engine/options';
import type { FilterCondition, TraceReading } from '../../engine/trace-options';
import { folded } from '../values/cells';
import { parseDate } from '../values/dates';
import { nsBetween } from '../values/instant';
import { compareNumbers, type Decimal, parseNumber } from '../values/numbers';
import { MappedColumn, CellFault } from './column';
import { TraceError } from '../error';
import type { Notation } from '../values/notation';
import { columnsOf, type FileTable } from '../table';
import { pathIn } from './servers';

type Test = (cells: string[], line: number) => boolean | CellFault;
type Value = string | number | boolean;

/** One thing that a row must meet to be kept. */
export interface Requirement {
  column: MappedColumn;
  /** What the rows that fail it are counted as. */
  reason: string;
  test: Test;
  isExclusion: boolean;
}

/** The path in a request line or a URL, without its query. */
class PathColumn extends MappedColumn {
  override text(cells: string[]): string {
    return pathIn(super.text(cells)) ?? '';
  }
}

function columnFor(table: FileTable, notation: Notation, name: string): MappedColumn {
  const { find } = columnsOf(table.columns, []);
  const line = name === 'path' && !find('path') ? (table.known?.path ?? find('request')) : undefined;
  return new (line === undefined ? MappedColumn : PathColumn)(table, notation, line ?? name, ['filter', name]);
}

export function requirementsOf(table: FileTable, notation: Notation, { filter = {} }: TraceReading): Requirement[] {
  return Object.entries(filter).flatMap(([name, condition]) => {
    const column = columnFor(table, notation, name);
    const reason = `left out by the filter on ${quoted(column instanceof PathColumn ? name : column.name)}`;
    const isExclusion = typeof condition === 'object' && 'not' in condition;
    return testsOf(column, condition).map((test) => ({ column, reason, test, isExclusion }));
  });
}

function testsOf(column: MappedColumn, condition: FilterCondition): Test[] {
  if (typeof condition !== 'object' || Array.isArray(condition)) return [among(column, [condition].flat())];
  const { not, min, max } = condition;
  const tests: Test[] = [];
  if (not !== undefined) {
    const isAmong = among(column, [not].flat());
    tests.push((cells, line) => !isAmong(cells, line));
  }
  if (min !== undefined) tests.push(within(column, 'min', min));
  if (max !== undefined) tests.push(within(column, 'max', max));
  return tests;
}

function among(column: MappedColumn, values: Value[]): Test {
  const spelled = ({ isNegative, billions, ones, fraction }: Decimal): string =>
    `${isNegative} ${billions} ${ones} ${fraction}`;
  const texts = new Set(values.filter((value) => typeof value !== 'number').map((value) => folded(String(value))));
  const numbers = new Set(
    values.flatMap((value) => (typeof value === 'number' && parseNumber(String(value), 'point')) || []).map(spelled),
  );
  const starts = [...texts].flatMap((text) => (/^\/.*\*$/.test(text) ? text.slice(0, -1) : []));
  return (cells, line) => {
    if (starts.some((start) => folded(column.text(cells)).startsWith(start))) return true;
    if (texts.size > 0 && texts.has(folded(column.text(cells)))) return true;
    if (numbers.size === 0) return false;
    const number = column.number(cells, line);
    return !(number instanceof CellFault) && numbers.has(spelled(number));
  };
}

/** An empty cell is within no bound, so a bound also serves to leave out the rows that lack a value. */
function within(column: MappedColumn, side: 'min' | 'max', bound: string | number): Test {
  const text = String(bound).trim();
  const sign = side === 'min' ? 1 : -1;
  const number = text.includes(',') ? undefined : parseNumber(text, 'point');
  const date = parseDate(text, 'ymd');
  const unlessEmpty = (fault: CellFault, cells: string[]): CellFault | false => column.text(cells) !== '' && fault;
  if (number) {
    return (cells, line) => {
      const value = column.number(cells, line);
      return value instanceof CellFault ? unlessEmpty(value, cells) : sign * compareNumbers(value, number) >= 0;
    };
  }
  if (date?.isPlain) {
    return (cells, line) => {
      const value = column.date(cells, line);
      return value instanceof CellFault ? unlessEmpty(value, cells) : sign * nsBetween(date, value) >= 0;
    };
  }
  const fix = "write a number in the column's own unit, or a date such as `2024-01-31 12:00:00`";
  throw new TraceError([...column.key, side], `\`${side}\` cannot be ${quoted(text)}; ${fix}`);
}
