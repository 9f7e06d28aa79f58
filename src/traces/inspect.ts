import type { TimeUnit, TraceReading } from '../engine/trace-options';
import { benchmarkIn } from './benchmark';
import { SWF_MAPPING } from './formats/swf';
import { openTable } from './open';
import type { TracePreview } from './preview';
import {
  type ColumnSample,
  guessDurationUnit,
  guessMapping,
  guessRoles,
  guessTimeUnit,
  hasUnnamedUnit,
  samplesOf,
} from './rows/guess';
import { tokenClockOf } from './rows/mapping';
import { countColumnsIn } from './rows/tokens';
import type { TraceFile } from './source';

const PREVIEW_ROWS = 8;

/** Reads only the start of the file. Bad input throws a `TraceError`. */
export async function inspectTrace(file: TraceFile, reading?: TraceReading): Promise<TracePreview> {
  const table = await openTable(file, reading);
  const { columns, sample, known } = table;
  const samples = samplesOf(table);
  const benchmark = benchmarkIn(table);
  const hasTokens = Object.values(countColumnsIn(table)).every(Boolean);
  const timeUnitOf = (column: ColumnSample): TimeUnit | undefined =>
    hasTokens ? tokenClockOf(table, { column: column.name }).time.unit : guessTimeUnit(column);
  return {
    ...(hasTokens && { hasTokens }),
    format: table.format,
    known: benchmark
      ? { name: benchmark, hasDurations: true, isBenchmark: true }
      : known && { name: known.name, hasDurations: (known.total ?? known.own) !== undefined },
    columns,
    rows: sample.slice(0, PREVIEW_ROWS).map(({ cells }) => columns.map((_, column) => cells[column].trim())),
    kinds: samples.map(({ kind }) => kind),
    units: samples.map((column) => ({
      time: column.kind === 'number' ? timeUnitOf(column) : undefined,
      cpu: guessDurationUnit(samples, column.name),
      isUnnamed: hasUnnamedUnit(samples, column.name),
    })),
    guess: table.format === 'swf' ? SWF_MAPPING : { ...guessMapping(samples), ...guessRoles(samples) },
  };
}
