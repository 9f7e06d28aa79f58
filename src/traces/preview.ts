// What the import dialog shows of a trace file.
import type { TimeUnit } from '../engine/trace-options';

export type TraceFormat = 'csv' | 'jsonl' | 'json' | 'log' | 'parquet' | 'swf';
export type ColumnKind = 'date' | 'number' | 'text';

/** The keys of a trace as they would be written in YAML. A key is absent where no column suits it. */
export interface TraceGuess {
  time?: { column: string; unit?: TimeUnit; marks?: 'start' | 'end' };
  cpu?:
    | { column: string; unit?: TimeUnit }
    | { from: string; to: string; unit?: TimeUnit }
    | { perUnit: Record<string, string> };
  server?: { column: string };
  service?: { column: string };
  status?: { column: string };
}

export interface TracePreview {
  format: TraceFormat;
  /** For the log of a known program, which needs no mapping. */
  known?: { name: string; hasDurations: boolean; isBenchmark?: true };
  /** Whether it counts the tokens of prompts and outputs, for a model server. */
  hasTokens?: true;
  columns: string[];
  /** The first rows, with one cell for each column. */
  rows: string[][];
  kinds: ColumnKind[];
  /** The likeliest unit of each column, as one of times and as one of durations, and whether the file leaves it unnamed. */
  units: { time?: TimeUnit; cpu?: TimeUnit; isUnnamed: boolean }[];
  guess: TraceGuess;
}

/** The rows that were left out for one reason. */
export interface SkippedRows {
  /** A phrase such as "`elapsed` is empty" or "outside the window". */
  reason: string;
  count: number;
  firstLine: number;
  /** Where several files were read: the one that has that line. */
  firstFile?: string;
  /** The window or the filter left them out, and nothing is wrong with them. */
  isChosen?: true;
}
