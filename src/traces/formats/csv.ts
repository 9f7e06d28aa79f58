import { foldedName, isBlank, isRemark, isTotalsRow, isUnitsRow, type Row } from '../values/cells';
import { type CsvLayout, layoutOf, plausibility } from './csv-layout';
import { CsvRecords } from './csv-records';
import { fileError, TraceError } from '../error';
import { checkColumnCount, type RowSink, type Scanner, type LineTable } from '../table';

/** Of equally plausible ones the first wins, since commas also occur in numbers and text. */
const SEPARATORS = ['\t', ';', ','];
const SEPARATOR_LINE = /^"?sep=([^"])"?[,;\t]*$/i;

export function csvTable(head: string[], hasHeader = true): LineTable {
  const declared = SEPARATOR_LINE.exec(head[0])?.[1];
  const [{ separator, layout }] = (declared ? [declared] : SEPARATORS)
    .map((each) => ({ separator: each, layout: layoutOf(rowsIn(head, each).slice(declared ? 1 : 0), hasHeader) }))
    .sort((a, b) => plausibility(b.layout) - plausibility(a.layout));
  checkColumnCount(Math.max(layout.width, layout.header?.cells.length ?? 0));
  const columns = columnsOf(layout);
  return {
    format: 'csv',
    columns,
    presumesPoint: separator === ',',
    scan: (sink, wanted) => scanner(separator, layout, columns, sink, wanted),
  };
}

function rowsIn(head: string[], separator: string): Row[] {
  const rows: Row[] = [];
  try {
    new CsvRecords(separator, (cells, line) => rows.push({ cells, line })).push({
      lines: head,
      firstLine: 1,
      share: 0,
    });
  } catch (error) {
    // Quotes may look broken only because the separator is wrong. If it is right, the scan reports them.
    if (!(error instanceof TraceError)) throw error;
  }
  return rows;
}

/** A column without a name is `column 3`. Those at the right that have no values either are dropped. */
function columnsOf({ header, body, width }: CsvLayout): string[] {
  const names = header?.cells.map((cell) => cell.trim()) ?? Array<string>(width).fill('');
  const last = names.findLastIndex((name, column) => name !== '' || body.some(({ cells }) => cells[column]?.trim()));
  return names.slice(0, last + 1).map((name, column) => name || `column ${column + 1}`);
}

function scanner(
  separator: string,
  layout: CsvLayout,
  columns: string[],
  sink: RowSink,
  wanted: readonly number[],
): Scanner {
  const { header, body, width } = layout;
  const firstLine = header ? header.line + 1 : (body[0]?.line ?? 1);
  const named = header?.cells.length ?? width;
  const names = columns.map(foldedName);
  const [probe = 0] = wanted;

  function isRepeatedHeader(cells: string[], line: number): boolean {
    const found = cells.map(foldedName);
    if (!header || wanted.length === 0 || !wanted.every((column) => found.includes(names[column]))) return false;
    if (wanted.every((column) => found[column] === names[column])) return true;
    throw fileError(`line ${line} is a header with the columns in another order; give the whole file one order`);
  }

  return new CsvRecords(separator, (cells, line) => {
    if (line < firstLine) return;
    const code = cells[probe]?.charCodeAt(0);
    // Nearly every row has a digit there, and so is none of these.
    if (!(code >= 0x30 && code <= 0x39)) {
      if (cells.every(isBlank) || (cells.length === 1 && isRemark(cells[0]) && !/^#\S*$/.test(cells[0]))) return;
      if (line === body[0]?.line && isUnitsRow(cells)) return sink.aside('a row of units', line);
      if (isRepeatedHeader(cells, line)) return sink.aside('a repeated header', line);
    }
    if (isTotalsRow(cells)) return sink.aside('a totals row', line);
    if (cells.length < columns.length) return sink.malformed('too few cells', line, cells.join(separator));
    // Empty cells at the right are harmless if most rows have them. Otherwise a stray separator has shifted the row.
    if (cells.length > named && (cells.length > width || !cells.slice(named).every(isBlank))) {
      return sink.malformed('too many cells', line, cells.join(separator));
    }
    sink.row(cells, line);
  });
}
