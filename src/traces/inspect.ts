import type { TraceReading } from '../engine/trace-options';
import { benchmarkIn } from './benchmark';
import { SWF_MAPPING } from './formats/swf';
import { openTable } from './open';
import type { TracePreview } from './preview';
import { guessDurationUnit, guessMapping, guessRoles, guessTimeUnit, hasUnnamedUnit, samplesOf } from './rows/guess';
import type { TraceFile } from './source';

const PREVIEW_ROWS = 8;

/** Reads only the start of the file. Bad input throws a `TraceError`. */
export async function inspectTrace(file: TraceFile, reading?: TraceReading): Promise<TracePreview> {
  const table = await openTable(file, reading);
  const { columns, sample, known } = table;
  const samples = samplesOf(table);
  const benchmark = benchmarkIn(table);
  return {
    format: table.format,
    known: benchmark
      ? { name: benchmark, hasDurations: true, isBenchmark: true }
      : known && { name: known.name, hasDurations: (known.total ?? known.own) !== undefined },
    columns,
    rows: sample.slice(0, PREVIEW_ROWS).map(({ cells }) => columns.map((_, column) => cells[column].trim())),
    kinds: samples.map(({ kind }) => kind),
    units: samples.map((column) => ({
      time: column.kind === 'number' ? guessTimeUnit(column) : undefined,
      cpu: guessDurationUnit(samples, column.name),
      isUnnamed: hasUnnamedUnit(samples, column.name),
    })),
    guess: table.format === 'swf' ? SWF_MAPPING : { ...guessMapping(samples), ...guessRoles(samples) },
  };
}
