// Streams a file, gzipped or not, as lines.
import { type FileHandle, open, stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { NOT_UTF8 } from '../../scenario/limits';
import { signatureProblem } from '../../scenario/traces/format';
import { counted, fileError } from './error';

/** Whole lines, without their ends. */
export interface Batch {
  lines: string[];
  firstLine: number;
  /** How much of the file has been read, from 0 to 1. */
  share: number;
}

const CHUNK_BYTES = 1 << 16;

const REASONS: Record<string, string | undefined> = {
  ENOENT: 'there is no such file; check its path',
  ENOTDIR: 'there is no such file; check its path',
  ENAMETOOLONG: 'there is no such file; check its path',
  ERR_INVALID_ARG_VALUE: 'there is no such file; check its path',
  ELOOP: 'the path is a loop of links; name the file itself',
  EACCES: 'you may not read this file; change its permissions',
  EPERM: 'you may not read this file; change its permissions',
  EBUSY: 'another program has locked the file; close it there',
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF8,
  Z_BUF_ERROR: 'the gzip file is cut short; download or compress it again',
  Z_DATA_ERROR: 'the gzip file is damaged; download or compress it again',
};

export async function* batchesOf(path: string): AsyncGenerator<Batch> {
  let firstLine = 1;
  let rest = '';
  let endedInReturn = false;
  for await (const { text, share } of textOf(path)) {
    if (text === '') continue;
    const fresh: string = endedInReturn && text.startsWith('\n') ? text.slice(1) : text;
    endedInReturn = fresh.endsWith('\r');
    const lines = fresh.split(fresh.includes('\r') ? /\r\n?|\n/ : '\n');
    lines[0] = rest + lines[0];
    if (lines[0].length > TRACE_LIMITS.lineLength) {
      throw fileError(
        `line ${firstLine} is over the limit of ${counted(TRACE_LIMITS.lineLength)} characters; write one row on each line`,
      );
    }
    rest = lines.pop() as string;
    if (lines.length > 0) yield { lines, firstLine, share };
    firstLine += lines.length;
  }
  if (rest !== '') yield { lines: [rest], firstLine, share: 1 };
}

async function* textOf(path: string): AsyncGenerator<{ text: string; share: number }> {
  let file: FileHandle | undefined;
  let source: Readable | undefined;
  try {
    const status = await stat(path);
    // A pipe could block for ever, and cannot be read twice.
    if (!status.isFile())
      throw fileError(`this is ${status.isDirectory() ? 'a folder' : 'a pipe or device'}; name a file`);
    file = await open(path);
    const start = (await file.read(Buffer.alloc(8), 0, 8, 0)).buffer.toString('latin1');
    const problem = signatureProblem(start);
    if (problem) throw fileError(problem);

    const stored = file.createReadStream({ start: 0, highWaterMark: CHUNK_BYTES });
    // The pipeline's errors come out of the loop below.
    source = start.startsWith('\x1f\x8b')
      ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
      : stored;
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let bytes = 0;
    for await (const chunk of source as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (Math.max(bytes, status.size) > TRACE_LIMITS.bytes) {
        throw fileError(`the file holds more than the limit of ${TRACE_LIMITS.bytes / 1e9} GB of text; split it`);
      }
      yield { text: decoder.decode(chunk, { stream: true }), share: Math.min(1, stored.bytesRead / status.size) };
    }
    yield { text: decoder.decode(), share: 1 };
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ''];
    throw reason ? fileError(reason) : error;
  } finally {
    source?.destroy();
    await file?.close();
  }
}
