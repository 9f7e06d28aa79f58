// Cuts lines into cells. Quotes are left to csv-parse; lines without any need only a split, which is much faster.
import { parse } from 'csv-parse/sync';
import { sum } from 'd3-array';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { fileError, type TraceError } from '../error';
import type { Batch } from '../lines';
import type { Scanner } from '../table';

export class CsvRecords implements Scanner {
  /** The lines of a record whose quote is still open. */
  private pending: string[] = [];
  private line = 1;

  constructor(
    private readonly separator: string,
    private readonly onRecord: (cells: string[], line: number) => void,
  ) {}

  push({ lines, firstLine }: Batch): void {
    let start = 0;
    if (this.pending.length === 0) {
      while (start < lines.length && !lines[start].includes('"')) {
        this.onRecord(cut(lines[start], this.separator), firstLine + start++);
      }
      this.line = firstLine + start;
    }
    if (start < lines.length) this.parseQuoted(this.pending.concat(lines.slice(start)));
  }

  end(): void {
    if (this.pending.length > 0) throw this.unclosedQuote();
  }

  private parseQuoted(lines: string[]): void {
    let done = 0;
    for (const cells of this.parse(lines, true)) {
      const broken = cells.filter((cell) => cell.includes('\n'));
      const span = 1 + sum(broken, (cell) => cell.split('\n').length - 1);
      // A stray quote is harmless within a line, but across lines it would swallow the rows up to the next quote.
      const isSuspect = broken.some((cell) => cell.startsWith('"'));
      if (isSuspect && this.parse(lines.slice(done, done + span), false).length !== 1) throw this.unclosedQuote();
      this.onRecord(cells, this.line);
      this.line += span;
      done += span;
    }
    this.pending = lines.slice(done);
    if (sum(this.pending, (line) => line.length + 1) > TRACE_LIMITS.lineLength) {
      throw this.unclosedQuote();
    }
  }

  /** Leaves out a last record whose quote is open, and without `allowsStrayQuotes` any record with one. */
  private parse(lines: string[], allowsStrayQuotes: boolean): string[][] {
    return parse(`${lines.join('\n')}\n`, {
      delimiter: this.separator,
      record_delimiter: '\n',
      ltrim: true,
      relax_column_count: true,
      relax_quotes: allowsStrayQuotes,
      skip_records_with_error: true,
    });
  }

  private unclosedQuote(): TraceError {
    return fileError(`line ${this.line} opens a quote that is not closed; close it or remove it`);
  }
}

/** The same as `line.split(separator)`, which is slower on short lines. */
function cut(line: string, separator: string): string[] {
  const cells: string[] = [];
  let start = 0;
  for (let end = line.indexOf(separator); end >= 0; end = line.indexOf(separator, start)) {
    cells.push(line.slice(start, end));
    start = end + 1;
  }
  cells.push(line.slice(start));
  return cells;
}
