// Learns a file's format and columns from its start.
import { quoted } from '../engine/options';
import { TRACE_LIMITS, type TraceReading } from '../engine/trace-options';
import { fileError } from './error';
import { DIALECTS, LINE_FORMATS } from './formats';
import { isPattern, patternLog, spacedLog } from './formats/any-text';
import { csvTable } from './formats/csv';
import { jsonArray, pathOfRows } from './formats/json-array';
import { ownFormat } from './formats/own-format';
import { logProblem, signatureProblem, startProblem, tableProblem, textProblem } from './formats/refusals';
import { isVllmResult, vllmResult } from './formats/vllm';
import { batchesOf } from './lines';
import { startOf, type TraceFile } from './source';
import { spanFormatOf } from './spans/formats';
import { columnsOf, type LineTable, type RowSink, SAMPLE_ROWS, type SampledTable } from './table';
import type { Row } from './values/cells';

/**
 * If `reading` names a time column, the first format that has this column is used, and no known program's meanings
 * apply.
 */
export async function openTable(file: TraceFile, reading: TraceReading = {}): Promise<SampledTable> {
  const table = await tableIn(file, reading);
  if (reading.time?.column !== undefined) return { ...table, known: undefined };
  const columns = columnsOf(table.columns, table.sample);
  const known = DIALECTS.reduce((found, dialect) => found ?? dialect(columns), table.known);
  const problem = known ? undefined : tableProblem(table);
  if (problem) throw fileError(problem);
  return { ...table, known };
}

async function tableIn(file: TraceFile, { time, format, header }: TraceReading): Promise<SampledTable> {
  const signature = String.fromCharCode(...(await file.bytes(0, 8)));
  if (signature.startsWith('PAR1')) return (await import('./formats/parquet')).parquet(file);
  const wrongKind = signatureProblem(signature);
  if (wrongKind) throw fileError(wrongKind);

  const start = await startOf(file);
  const unreadable = startProblem(start);
  if (unreadable) throw fileError(unreadable);
  if (isVllmResult(start)) return vllmResult(file);
  const spans = time?.column === undefined ? spanFormatOf(start) : undefined;
  if (spans) throw fileError(`the file holds ${spans.name}, not a log; \`rackbench fit\` makes a scenario of them`);
  const path = format === undefined ? pathOfRows(start) : undefined;
  if (path) return jsonArray(file, path);

  const head = await headOf(file);
  const problem = textProblem(head);
  if (problem) throw fileError(problem);
  if (format !== undefined) return sampled(file, head, (isPattern(format) ? patternLog : ownFormat)(head, format));
  for (const lineFormat of LINE_FORMATS) {
    const table = lineFormat(head);
    const lacksTime = time?.column !== undefined && !columnsOf(table?.columns ?? [], []).find(time.column);
    if (table && !(table.format === 'log' && lacksTime && head.some((line) => /^\{|[,;\t]/.test(line)))) {
      return sampled(file, head, table);
    }
  }
  const unknownLog = time?.column === undefined ? logProblem(head, spacedLog(head) !== undefined) : undefined;
  if (unknownLog) throw fileError(unknownLog);
  return sampled(file, head, spacedLog(head) ?? csvTable(head, header));
}

function sampled(file: TraceFile, head: string[], table: LineTable): SampledTable {
  const sample: Row[] = [];
  let firstFault: string | undefined;
  const sink: RowSink = {
    row: (cells, line) => sample.length < SAMPLE_ROWS && sample.push({ cells, line }),
    malformed: (reason, line, text) => (firstFault ??= `line ${line} has ${quoted(text)}: ${reason}`),
    aside: () => {},
  };
  const scanner = table.scan(sink, [...table.columns.keys()]);
  scanner.push({ lines: head, firstLine: 1, share: 0 });
  if (sample.length === 0) {
    scanner.end?.();
    throw fileError(
      firstFault
        ? `no row at the start of the file can be read; ${firstFault}; mend the rows, or export the file again`
        : 'the file has no rows of data; export it again',
    );
  }
  return {
    ...table,
    sample,
    async *read(rows, wanted) {
      const pass = table.scan(rows, wanted);
      // A log holds whatever bytes its clients sent, but in a table they mean that it was saved in another encoding.
      for await (const batch of batchesOf(file.text(table.format === 'csv'))) {
        pass.push(batch);
        yield batch.share;
      }
      pass.end?.();
    },
  };
}

async function headOf(file: TraceFile): Promise<string[]> {
  const head: string[] = [];
  let length = 0;
  for await (const { lines } of batchesOf(file.text())) {
    for (const line of lines) {
      head.push(line);
      length += line.length;
      if (head.length >= TRACE_LIMITS.headLines + SAMPLE_ROWS || length > 2 * TRACE_LIMITS.lineLength) return head;
    }
  }
  return head;
}
