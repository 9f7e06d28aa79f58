// The one shape in which every format is read.
import { type TimeUnit, TRACE_LIMITS } from '../engine/trace-options';
import { foldedName, type Row, valuesIn } from './values/cells';
import type { TraceFormat } from './preview';
import { formatCount, fileError } from './error';
import type { Batch } from './lines';

export interface RowSink {
  /** Cells are by column, and not trimmed. */
  row(cells: string[], line: number): void;
  /** A line that should have been a row. */
  malformed(reason: string, line: number, text: string): void;
  /** A line that is no data, such as a totals row. */
  aside(reason: string, line: number): void;
}

export interface Scanner {
  push(batch: Batch): void;
  /** Called after the last batch of the file. */
  end?(): void;
}

/** Sees each row that is kept, and may then add a warning about how the format's rows are replayed. */
export interface Watcher {
  see(cells: string[]): void;
  remark(): string | undefined;
}

export interface TableTimes {
  column: string;
  unit: TimeUnit;
}

/** Why a row is set aside as not being a request to the servers. */
export interface Aside {
  reason: string;
  /** A call that a proxy passed on for its own workload. */
  isOutbound?: true;
}

/** What a format's other columns say of a row. `unserved` is a request that reached no server. */
export type RowVerdict = Aside | 'failed' | 'unserved' | undefined;

/** What the columns of a known program's log mean. */
export interface KnownFormat {
  /** Such as "an HAProxy log". */
  name: string;
  /** Dates, or epoch times in whichever unit their size shows. */
  stamp: string;
  marks: 'start' | 'end';
  total?: TableTimes;
  /** The server's part of `total`. A cell may hold a list, one for each server that was tried. */
  own?: TableTimes;
  /** The parts of `total` that come before `own`, or all the rest of it. */
  before?: TableTimes[] | 'rest';
  /** The part of `before` in which the request waited in the proxy for its server to be free. */
  queue?: string;
  /** The program cuts its times off at whole units. */
  roundsDown?: boolean;
  /** The unit is the usual one, and the program can be set to another. */
  isUnitASetting?: boolean;
  server?: string;
  service?: string;
  /** The plain names of a server and its service, from their cells. */
  place?(server: string, service: string): [server: string, service: string];
  /** A path, a URL or a request line. */
  path?: string;
  status?: string;
  /** The simulated user of a load test. */
  user?: string;
  /** `start` begins a pass, and gives the test of each row's cells in `columns`. */
  judge?: { columns: (string | undefined)[]; start(): (texts: string[]) => RowVerdict };
  /** A warning about something that had to be assumed, as a whole sentence. */
  assumed?: string;
  /** What else the user should know of how its durations are read. */
  remark?: string;
}

/** For a log in which only the rows with one value in a column are requests. */
export function onlyWith(column: string, value: string): KnownFormat['judge'] {
  const other = { reason: NOT_A_REQUEST };
  return {
    columns: [column],
    start:
      () =>
      ([text]) =>
        text === value ? undefined : other,
  };
}

export const ROUNDED_DOWN = {
  roundsDown: true,
  remark: 'this program rounds its times down to whole milliseconds, so half a millisecond is added to each',
};

/** What the file of a model server's benchmark says of itself, beside its rows. */
export interface BenchmarkFacts {
  name: string;
  model?: string;
  /** The most requests that it kept under way. */
  users?: number;
  /** The arrivals have the benchmark's rate, but are not its own. */
  areArrivalsDrawn?: boolean;
  remark?: string;
}

export interface FileTable {
  format: TraceFormat;
  columns: string[];
  /** `1.234` has a decimal point unless a row shows otherwise. */
  presumesPoint: boolean;
  known?: KnownFormat;
  benchmark?: BenchmarkFacts;
  watch?(): Watcher;
}

/** A table whose rows are lines of text. */
export interface LineTable extends FileTable {
  /** Starts a pass over the file. Cells outside the columns `wanted` may be left out. */
  scan(sink: RowSink, wanted: readonly number[]): Scanner;
}

/** Makes a table of a file that starts with `head`, if it is of this format. */
export type LineFormat = (head: string[]) => LineTable | undefined;

export interface SampledTable extends FileTable {
  /** The first well-formed rows. */
  sample: Row[];
  /** One pass over the file, which yields the share of it that has been read. */
  read(sink: RowSink, wanted: readonly number[]): AsyncIterable<number>;
}

/** A table's columns, as a program's format asks about them. */
export interface Columns {
  /** The first of `names` that the table has, in any letter case and punctuation. */
  find(...names: string[]): string | undefined;
  /** The first cells that hold something. */
  values(column: string | undefined): string[];
}

export function columnsOf(names: readonly string[], rows: readonly Row[]): Columns {
  const folds = names.map(foldedName);
  return {
    find: (...wanted) =>
      wanted.map((name) => names[folds.indexOf(foldedName(name))]).find((name) => name !== undefined),
    values: (column) => (column === undefined ? [] : valuesIn(rows, names.indexOf(column))),
  };
}

/** Recognizes a program's log by the names of its columns, in JSON, CSV or any other table. */
export type Dialect = (columns: Columns) => KnownFormat | undefined;

export function timing(column: string | undefined, unit: TimeUnit): TableTimes | undefined {
  return column === undefined ? undefined : { column, unit };
}

export const SAMPLE_ROWS = 200;
export const NOT_A_REQUEST = 'not a request';

export function checkColumnCount(count: number): void {
  if (count > TRACE_LIMITS.columns) {
    throw fileError(`the file has more than the limit of ${formatCount(TRACE_LIMITS.columns)} columns; remove some`);
  }
}
