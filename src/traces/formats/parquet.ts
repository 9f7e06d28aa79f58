// A Parquet table, read one row group at a time. A row's number stands for its line.
import { sum } from 'd3-array';
import { type AsyncBuffer, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { formatCount, fileError, TraceError } from '../error';
import type { TraceFile } from '../source';
import { SAMPLE_ROWS, type SampledTable } from '../table';
import { JsonColumns, type JsonObject } from '../values/json';

/** As text, since a `Date` would cut a stamp at milliseconds. */
function stampOf(count: bigint | null, perSecond: bigint): string {
  if (count === null) return '';
  const part = ((count % perSecond) + perSecond) % perSecond;
  const whole = new Date(Number((count - part) / perSecond) * 1000).toJSON()?.slice(0, -5);
  return whole ? `${whole}.${String(part + perSecond).slice(1)}Z` : String(count);
}

const parsers = {
  timestampFromMilliseconds: (count: bigint) => stampOf(count, 1000n),
  timestampFromMicroseconds: (count: bigint) => stampOf(count, 1_000_000n),
  timestampFromNanoseconds: (count: bigint) => stampOf(count, 1_000_000_000n),
  dateFromDays: (days: number) => stampOf(BigInt(days) * 86_400_000n, 1000n),
};

function explained(error: unknown): never {
  if (error instanceof TraceError) throw error;
  throw fileError(
    `the Parquet file cannot be read (${String((error as Error).message).slice(0, 100)}); export it again, or as CSV`,
  );
}

export async function parquet(source: TraceFile): Promise<SampledTable> {
  const byteLength = await source.size();
  const file: AsyncBuffer = {
    byteLength,
    slice: async (start, end = byteLength) => (await source.bytes(start, end)).buffer as ArrayBuffer,
  };
  const metadata = await parquetMetadataAsync(file).catch(explained);
  const rowsBetween = (rowStart: number, rowEnd: number, columns?: string[]): Promise<JsonObject[]> =>
    parquetReadObjects({ file, metadata, compressors, parsers, columns, rowStart, rowEnd }).catch(explained);

  const groups = metadata.row_groups.map((group) => Number(group.num_rows));
  const total = sum(groups);
  if (total === 0) throw fileError('the file has no rows of data; export it again');
  if (groups.some((rows) => rows > TRACE_LIMITS.groupRows)) {
    throw fileError(
      `a row group is over the limit of ${formatCount(TRACE_LIMITS.groupRows)} rows; write the file with smaller ones`,
    );
  }
  const head = await rowsBetween(0, Math.min(total, SAMPLE_ROWS));
  const columns = new JsonColumns(head);
  const stored = parquetSchema(metadata).children.map(({ element }) => element.name);
  return {
    format: 'parquet',
    columns: columns.names,
    presumesPoint: true,
    sample: head.map((row, index) => ({ cells: columns.cellsOf(row), line: index + 1 })),
    async *read(sink, wanted) {
      const names = wanted.map((column) => columns.names[column]);
      const needed = stored.filter((top) => names.some((name) => name === top || name.startsWith(`${top}.`)));
      let line = 0;
      for (const rows of groups) {
        for (const row of await rowsBetween(line, line + rows, needed)) sink.row(columns.cellsOf(row, wanted), ++line);
        yield line / total;
      }
    },
  };
}
