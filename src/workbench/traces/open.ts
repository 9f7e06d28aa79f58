import { quoted } from '../../engine/options';
import { TRACE_LIMITS } from '../../engine/trace-options';
import type { Row } from '../../scenario/traces/cells';
import { formatOf } from '../../scenario/traces/format';
import { csvTable } from './csv-table';
import { fileError } from './error';
import { jsonlTable } from './jsonl-table';
import { batchesOf } from './lines';
import { swfTable } from './swf-table';
import type { RowSink, SampledTable } from './table';

const TABLES = { csv: csvTable, jsonl: jsonlTable, swf: swfTable };
const SAMPLE_ROWS = 200;

/** Learns a file's format and columns from its first lines. */
export async function openTable(path: string): Promise<SampledTable> {
  const head = await headOf(path);
  const found = formatOf(head);
  if ('problem' in found) throw fileError(found.problem);
  const table = TABLES[found.format](head);

  const sample: Row[] = [];
  let firstFault: string | undefined;
  const sink: RowSink = {
    row: (cells, line) => sample.length < SAMPLE_ROWS && sample.push({ cells, line }),
    malformed: (reason, line, text) => (firstFault ??= `line ${line} has ${quoted(text)}: ${reason}`),
    aside: () => {},
  };
  const scanner = table.scan(sink, [...table.columns.keys()]);
  scanner.push({ lines: head, firstLine: 1, share: 0 });
  if (sample.length > 0) return { ...table, sample };
  scanner.end?.();
  throw fileError(
    firstFault
      ? `no row at the start of the file can be read; ${firstFault}; mend the rows, or export the file again`
      : 'the file has no rows of data; export it again',
  );
}

async function headOf(path: string): Promise<string[]> {
  const head: string[] = [];
  let length = 0;
  for await (const { lines } of batchesOf(path)) {
    for (const line of lines) {
      head.push(line);
      length += line.length;
      if (head.length >= TRACE_LIMITS.headLines + SAMPLE_ROWS || length > 2 * TRACE_LIMITS.lineLength) return head;
    }
  }
  return head;
}
