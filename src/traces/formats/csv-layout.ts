// Finds the table in the first rows of a CSV file, below whatever titles and notes it has.
import { greatest, rollup, sum } from 'd3-array';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { isBlank, isPlaceholder, isUnit, kindOfCell, kindOfColumn, type Row, valuesIn } from '../values/cells';

export interface CsvLayout {
  /** Absent when the file starts with its data. */
  header?: Row;
  /** The rows below the header. */
  body: Row[];
  /** How many cells most rows have. */
  width: number;
  /** The columns that hold numbers or dates. */
  valueColumns: number[];
}

/** The last rows of the head show what data looks like. */
const TYPICAL_ROWS = 50;
/** A note above the header may look like data, but not this many in a row. */
const DATA_RUN = 3;

export function layoutOf(head: readonly Row[], hasHeader: boolean): CsvLayout {
  const rows = head.filter(({ cells }) => !cells.every(isBlank));
  const typical = rows.slice(-Math.min(TYPICAL_ROWS, Math.ceil(rows.length / 2)));
  const width = commonest(typical.map(({ cells }) => cells.length));
  const kinds = Array.from({ length: Math.min(width, TRACE_LIMITS.columns) }, (_, column) =>
    kindOfColumn(valuesIn(typical, column)),
  );
  const valueColumns = [...kinds.keys()].filter((column) => kinds[column] !== 'text');
  const isData = ({ cells }: Row): boolean =>
    valueColumns.filter((column) => kindOfCell(cells[column]?.trim() ?? '') === kinds[column]).length * 2 >
    valueColumns.length;

  if (!hasHeader) return { body: rows, width, valueColumns };
  let header: Row | undefined;
  if (valueColumns.length === 0) {
    // Nothing tells names from data, so the header is the first of the fullest rows.
    header = greatest(rows, (row) => nameScore(row, width));
  } else {
    let best = 0;
    let run = 0;
    for (const row of rows) {
      run = isData(row) ? run + 1 : 0;
      if (run === DATA_RUN) break;
      const score = namesValues(row, valueColumns) ? nameScore(row, width) : 0;
      // On a tie the lower row wins, as it is nearer to the data, unless there are already data rows above it.
      const isAmongData = header && rows.slice(rows.indexOf(header), rows.indexOf(row)).some(isData);
      if (score > best || (score > 0 && score === best && !isAmongData)) [header, best] = [row, score];
    }
  }
  return { header, body: rows.slice(header ? rows.indexOf(header) + 1 : 0), width, valueColumns };
}

/** Higher for the layout that the right separator gives. */
export function plausibility({ header, width, valueColumns }: CsvLayout): number {
  const hasValues = valueColumns.length > 0;
  let rank = width > 1 ? 1 : 0;
  if (width === 1 && hasValues) rank = 2;
  if (width > 1 && !header && hasValues) rank = 3;
  if (width > 1 && header && header.cells.length > 1 && Math.abs(header.cells.length - width) <= 1) rank = 4;
  return rank * (TRACE_LIMITS.columns + 1) + valueColumns.length;
}

function commonest(values: readonly number[]): number {
  const counts = rollup(
    values,
    ({ length }) => length,
    (value) => value,
  );
  return [...counts].sort(([a, countOfA], [b, countOfB]) => countOfB - countOfA || b - a)[0]?.[0] ?? 0;
}

function isName(cell: string): boolean {
  return !isPlaceholder(cell) && kindOfCell(cell) === 'text';
}

/** Whether the row has mostly names where the data has numbers and dates. */
function namesValues({ cells }: Row, valueColumns: readonly number[]): boolean {
  const values = valueColumns.map((column) => cells[column]?.trim() ?? '').filter((cell) => !isPlaceholder(cell));
  return values.filter(isName).length * 2 > values.length;
}

/** How many columns a row names. A unit counts for less, so a row of units loses to the header above it. */
function nameScore({ cells }: Row, width: number): number {
  const names = new Set(cells.slice(0, Math.min(width, TRACE_LIMITS.columns)).map((cell) => cell.trim()));
  return sum([...names].filter(isName), (name) => (isUnit(name) ? 0.5 : 1));
}
