import type { TraceReading } from '../engine/trace-options';
import { withoutCopies } from './copies';
import { TraceError, within } from './error';
import { doubtInWords } from './fit/log-waiting';
import { openTable } from './open';
import { replayOf } from './replay';
import type { Learnt } from './rows/row-status';
import { Pass, type TraceResult } from './rows/pass';
import { RowReader } from './rows/reader';
import type { OnProgress, TraceFile } from './source';
import type { SampledTable } from './table';
import type { Timestamp } from './values/instant';
import { Notation } from './values/notation';

export { TraceError } from './error';
export type { TraceResult };

const GATEWAY = "no inbound request is among the rows, so the outbound ones are read, as a gateway's";

/**
 * Reads the files of a trace as one. Bad input throws a `TraceError`. `shared` may return rows that were read before,
 * since each service of a log is a separate trace over the same files.
 */
export async function readTrace(
  files: TraceFile[],
  reading: TraceReading,
  onProgress?: OnProgress,
  shared: (whole: TraceReading, read: () => Promise<TraceResult>) => Promise<TraceResult> = (_, read) => read(),
): Promise<TraceResult> {
  const { cores, keepsFailures, service: { name, ...service } = {}, ...rest } = reading;
  const idle = name === undefined && (reading.service ? 'service' : reading.keepNames && 'keepNames');
  if (idle) throw new TraceError([idle], `\`${idle}\` does nothing here; add \`service: { name: … }\`, or remove it`);
  if (!(cores ?? keepsFailures ?? name ?? reading.time?.skipPauses)) return readRows(files, reading, false, onProgress);
  const read = (): Promise<TraceResult> => readRows(files, reading, true, onProgress);
  const rows = await (name === undefined ? read() : shared({ ...rest, service }, read));
  const { doubt, ...result } = replayOf(rows, reading, name === undefined);
  const doubts = doubt && cores ? [{ key: ['cores'], message: doubtInWords(doubt, cores) }] : [];
  return { ...result, warnings: [...result.warnings, ...doubts] };
}

/**
 * The rows with their times as they were measured.
 *
 * One pass is usually enough. The files are read again when a later row overturns how an ambiguous cell was read, or is
 * earlier than the row from which the window was counted, or when no row names a server. Each can happen only a few times.
 */
export async function readRows(
  given: TraceFile[],
  reading: TraceReading,
  keepsOutcomes: boolean,
  onProgress?: OnProgress,
): Promise<TraceResult> {
  const { files, notes } = await withoutCopies(given);
  const tables: SampledTable[] = [];
  for (const file of files) tables.push(await within(file, () => openTable(file, reading)));
  const notation = new Notation(tables[0], reading);
  let origin: Timestamp | undefined;
  const learnt: Learnt = {};
  let reported = 0;

  async function readAll(pass: Pass): Promise<RowReader[]> {
    const readers: RowReader[] = [];
    const before = reported;
    for (const [index, table] of tables.entries()) {
      await within(files[index], async () => {
        readers.push(new RowReader(table, notation, reading, learnt));
        pass.begin(readers[index], files.length > 1 ? files[index].name : undefined);
        for await (const done of table.read(pass, readers[index].wanted)) {
          if (notation.isStale) return;
          // Progress never goes back: a pass that is known to need another takes half of what is left.
          const share = before + (1 - before) * ((index + done) / files.length) * (pass.missedOrigin ? 0.5 : 1);
          if (share >= reported + 0.005) onProgress?.((reported = share));
        }
      });
    }
    return readers;
  }

  for (;;) {
    const pass = new Pass(reading, keepsOutcomes, origin);
    const readers = await readAll(pass);
    if (notation.isStale) {
      notation.restart();
      origin = undefined;
    } else if (pass.correction) {
      Object.assign(learnt, pass.correction);
      origin = undefined;
    } else if (!origin && pass.missedOrigin) origin = pass.missedOrigin;
    else {
      for (const { clock } of readers) clock.checkDigits();
      notation.checkSettled();
      const result = pass.finish();
      const remarks = [...notes, ...(learnt.isGateway ? [GATEWAY] : [])];
      result.warnings.push(...remarks.map((message) => ({ key: ['file'], message })));
      if (reported < 1) onProgress?.(1);
      return result;
    }
  }
}
