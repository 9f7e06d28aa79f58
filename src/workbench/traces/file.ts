// A file on disk, gzipped or not, for the readers of `src/traces`.
import { type FileHandle, open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { createGunzip } from 'node:zlib';
import { TRACE_LIMITS } from '../../engine/trace-options';
import { NOT_UTF8 } from '../../scenario/limits';
import { fileError } from '../../traces/error';
import type { TextPiece, TraceFile } from '../../traces/source';

// A user's pattern that backtracks without end is then matched in linear time.
setFlagsFromString('--enable-experimental-regexp-engine-on-excessive-backtracks');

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

export function fileAt(path: string, name = basename(path)): TraceFile {
  return {
    name,
    size: async () => (await stat(path)).size,
    bytes: (start, end) => bytesOf(path, start, end),
    text: (isStrict = false) => textOf(path, isStrict),
  };
}

/** What messages and lists call a file, or several that are read as one. */
export function nameOf(files: string | readonly string[]): string {
  const [first, ...others] = [files].flat();
  return basename(first) + (others.length > 0 ? ` and ${others.length} more` : '');
}

function explained(error: unknown): unknown {
  const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ''];
  return reason ? fileError(reason) : error;
}

async function opened(path: string): Promise<{ file: FileHandle; size: number }> {
  const status = await stat(path);
  // A pipe could block for ever, and cannot be read twice.
  if (!status.isFile())
    throw fileError(`this is ${status.isDirectory() ? 'a folder' : 'a pipe or device'}; name a file`);
  return { file: await open(path), size: status.size };
}

async function bytesOf(path: string, start: number, end: number): Promise<Uint8Array> {
  const { file, size } = await opened(path).catch((error: unknown) => Promise.reject(explained(error)));
  try {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
    await file.read(bytes, 0, bytes.length, start);
    return bytes;
  } finally {
    await file.close();
  }
}

async function* textOf(path: string, fatal: boolean): AsyncGenerator<TextPiece> {
  const [first, second] = await bytesOf(path, 0, 2);
  const { file, size } = await opened(path);
  const stored = file.createReadStream({ start: 0, highWaterMark: CHUNK_BYTES });
  // The pipeline's errors come out of the loop below.
  const source: Readable =
    first === 0x1f && second === 0x8b ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : stored;
  try {
    const decoder = new TextDecoder('utf-8', { fatal });
    let bytes = 0;
    for await (const chunk of source as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (Math.max(bytes, size) > TRACE_LIMITS.bytes) {
        throw fileError(`the file holds more than the limit of ${TRACE_LIMITS.bytes / 1e9} GB of text; split it`);
      }
      yield { text: decoder.decode(chunk, { stream: true }), share: Math.min(1, stored.bytesRead / size) };
    }
    yield { text: decoder.decode(), share: 1 };
  } catch (error) {
    throw explained(error);
  } finally {
    source.destroy();
    await file.close();
  }
}
