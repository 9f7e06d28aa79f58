// A column that the mapping names, and the values in its cells.
import { quoted, suggestion } from '../../engine/options';
import { folded, foldedName } from '../values/cells';
import { type DateTime, isDateLike } from '../values/dates';
import { amountWithUnit, type Decimal, scaledDecimal } from '../values/numbers';
import { SWF_MISSING } from '../formats/swf';
import { TraceError } from '../error';
import type { Notation } from '../values/notation';
import type { FileTable } from '../table';

/** Why a cell has no usable value. It is returned rather than thrown, as a file may have millions. */
export class CellFault {
  constructor(
    readonly column: MappedColumn,
    readonly reason: string,
    /** The cell is sound, and shows that its row is not to be replayed. */
    readonly isAside = false,
  ) {}
}

export class MappedColumn {
  readonly index: number;
  readonly name: string;
  private readonly faults = new Map<string, CellFault>();

  /** `key` is where the mapping names the column. */
  constructor(
    private readonly table: FileTable,
    private readonly notation: Notation,
    name: string,
    readonly key: string[],
  ) {
    this.index = indexOf(table, name, key);
    this.name = table.columns[this.index];
  }

  text(cells: string[]): string {
    return cells[this.index].trim();
  }

  number(cells: string[], line: number): Decimal | CellFault {
    const text = this.text(cells);
    if (text === '') return this.fault('is empty');
    return this.notation.numbers.read(text, line) ?? this.fault('is not a number');
  }

  /** A number that is not negative. */
  amount(cells: string[], line: number): Decimal | CellFault {
    const number = this.number(cells, line);
    if (number instanceof CellFault || !number.isNegative) return number;
    const isMissing = this.table.format === 'swf' && SWF_MISSING.test(this.text(cells));
    return this.fault(isMissing ? 'is missing (-1)' : 'is negative');
  }

  /** Nanoseconds or bytes. A cell without a unit of its own counts `factor` for each, and needs one. */
  quantity(cells: string[], line: number, dimension: 'time' | 'size', factor: number | undefined): number | CellFault {
    const amount = this.amount(cells, line);
    if (amount instanceof CellFault) {
      return (
        amountWithUnit(this.text(cells), dimension, (digits) => this.notation.numbers.read(digits, line)) ?? amount
      );
    }
    return factor === undefined && scaledDecimal(amount, 1) > 0
      ? this.fault('has no unit')
      : scaledDecimal(amount, factor ?? 0);
  }

  date(cells: string[], line: number): DateTime | CellFault {
    const text = this.text(cells);
    if (text === '') return this.fault('is empty');
    return (
      this.notation.dates.read(text, line) ?? this.fault(isDateLike(text) ? 'is an impossible date' : 'is not a date')
    );
  }

  fault(complaint: string): CellFault {
    const fault = this.faults.get(complaint) ?? new CellFault(this, `${quoted(this.name)} ${complaint}`);
    this.faults.set(complaint, fault);
    return fault;
  }
}

function indexOf({ columns, format }: FileTable, name: string, key: string[]): number {
  // The closest spelling wins, so `time` and `Time` can both be named.
  for (const spelling of [(text: string): string => text, folded, foldedName]) {
    const wanted = spelling(name);
    const matches = [...columns.keys()].filter((index) => wanted !== '' && spelling(columns[index]) === wanted);
    if (matches.length === 1) return matches[0];
    if (matches.length > 1) {
      const [first, second] = matches.map((index) => index + 1);
      throw new TraceError(
        key,
        `columns ${first} and ${second} are both called ${quoted(name)}; rename one in the file`,
      );
    }
  }
  if (/^[1-9]\d*$/.test(name) && Number(name) <= columns.length) return Number(name) - 1;
  const isUnsplit = format === 'csv' && columns.length === 1 && /[\s|]/.test(columns[0]);
  const fix = isUnsplit
    ? `its only column is ${quoted(columns[0])}; separate columns by commas, semicolons or tabs`
    : suggestion(name, shortNames(columns));
  throw new TraceError(key, `the file has no column ${quoted(name)}; ${fix}`);
}

/** Names that are fit for a message. */
export function shortNames(columns: readonly string[]): string[] {
  return columns.map((name) => quoted(name).slice(1, -1));
}
