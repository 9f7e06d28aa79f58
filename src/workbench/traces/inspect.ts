import { kindOfColumn, valuesIn } from '../../scenario/traces/cells';
import { guessMapping } from '../../scenario/traces/guess';
import type { TracePreview } from '../../scenario/traces/preview';
import { SWF_MAPPING } from '../../scenario/traces/swf';
import { openTable } from './open';

const PREVIEW_ROWS = 8;

/** Reads only the start of the file. Bad input throws a `TraceError`. */
export async function inspectTrace(path: string): Promise<TracePreview> {
  const { format, columns, sample } = await openTable(path);
  const samples = columns.map((name, column) => {
    const values = valuesIn(sample, column);
    return { name, values, kind: kindOfColumn(values) };
  });
  return {
    format,
    columns,
    rows: sample.slice(0, PREVIEW_ROWS).map(({ cells }) => columns.map((_, column) => cells[column].trim())),
    kinds: samples.map(({ kind }) => kind),
    guess: format === 'swf' ? structuredClone(SWF_MAPPING) : guessMapping(samples),
  };
}
