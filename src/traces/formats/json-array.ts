// A JSON array of rows, or objects that each take several lines. A row's number stands for its line.
import { quoted } from '../../engine/options';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { fileError } from '../error';
import { jsonValues } from '../json-stream';
import type { TraceFile } from '../source';
import { SAMPLE_ROWS, type SampledTable } from '../table';
import { isObject, JsonColumns } from '../values/json';

const WRAPPED_ROWS = /^\{(?:[^[{]{0,2000},)?\s*"(\w+)"\s*:\s*\[\s*\{/;

/** Where Elasticsearch and OpenSearch put the documents that they found. */
export const SEARCH_HITS = '$.hits.hits.*._source';

export function isSearchReply(start: string): boolean {
  return /^\{[^[]{0,2000}"hits"\s*:\s*\{[^[]{0,500}"hits"\s*:\s*\[/.test(start);
}

/** The path to the rows, where a file that starts like this is one JSON document. */
export function pathOfRows(start: string): string | undefined {
  if (/^\[\s*(?:\{\s*["}]|\[\s*[{"\d]|\]\s*$)/.test(start)) return '$.*';
  if (isSearchReply(start)) return SEARCH_HITS;
  const isOneValue = /^\{\s*\n/.test(start) || (start.startsWith('{') && !start.trimEnd().includes('\n'));
  const key = isOneValue ? WRAPPED_ROWS.exec(start)?.[1] : undefined;
  if (key) return `$.${key}.*`;
  return /^\{\s*\n/.test(start) ? '$' : undefined;
}

export async function jsonArray(file: TraceFile, path: string): Promise<SampledTable> {
  const rows = (onRow: (row: unknown, line: number) => void): AsyncGenerator<number> => {
    let line = 0;
    return jsonValues(file, [path], 2 * TRACE_LIMITS.lineLength, (row) => onRow(row, ++line));
  };
  const head: unknown[] = [];
  const start = rows((row) => head.push(row));
  while (head.length < TRACE_LIMITS.headLines && !(await start.next()).done);
  await start.return(undefined);
  const objects = head.filter(isObject);
  if (objects.length === 0) {
    const found = head.length > 0 ? `its first is ${quoted(JSON.stringify(head[0]))}` : 'it has none';
    throw fileError(
      `each row of a JSON array must be an object with named fields, and ${found}; export it so, or as CSV`,
    );
  }
  const columns = new JsonColumns(objects);
  return {
    format: 'json',
    columns: columns.names,
    presumesPoint: true,
    sample: objects.slice(0, SAMPLE_ROWS).map((row) => ({ cells: columns.cellsOf(row), line: head.indexOf(row) + 1 })),
    read: (sink, wanted) =>
      rows((row, line) =>
        isObject(row)
          ? sink.row(columns.cellsOf(row, wanted), line)
          : sink.malformed('not a JSON object', line, JSON.stringify(row)),
      ),
  };
}
