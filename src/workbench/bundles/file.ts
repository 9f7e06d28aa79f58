// Records to and from a bundle's bytes. gzip's checksum is what finds damage.
import { createReadStream, statSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import type { OnProgress } from '../../traces/source';
import { toFailure, WorkbenchError } from '../errors';
import { BUNDLE_FORMAT, BUNDLE_LIMITS, BUNDLE_VERSION, type BundleRecord, header, record } from './records';

const NEWLINE = 10;
/** Up to here, any amount of compression is allowed. */
const SMALL_BYTES = 100e6;
const NOT_A_BUNDLE = 'is not a Rackbench bundle';

/** Its message completes a sentence that starts with the file's name. */
export class BundleProblem extends Error {}

export function damaged(what: string): BundleProblem {
  return new BundleProblem(`is damaged: ${what}`);
}

export function packed(records: Iterable<BundleRecord>): Readable {
  function* lines(): Generator<string> {
    const asBase64 = function (this: Record<string, unknown>, key: string, value: unknown): unknown {
      return this[key] instanceof Uint8Array ? Buffer.from(this[key]).toString('base64') : value;
    };
    let count = 0;
    yield `${JSON.stringify({ format: BUNDLE_FORMAT, version: BUNDLE_VERSION })}\n`;
    for (const each of records) {
      count++;
      yield `${JSON.stringify(each, asBase64)}\n`;
    }
    yield `${JSON.stringify({ is: 'end', records: count })}\n`;
  }
  return Readable.from(lines(), { objectMode: false }).compose(createGzip({ level: 1 }));
}

async function* linesOf(path: string, onProgress?: OnProgress): AsyncGenerator<string> {
  const { size } = statSync(path);
  const file = createReadStream(path);
  let [parts, held, total]: [Buffer[], number, number] = [[], 0, 0];
  for await (const chunk of pipeline(
    file,
    createGunzip({ chunkSize: 1 << 18 }),
    () => undefined,
  ) as AsyncIterable<Buffer>) {
    total += chunk.length;
    if (total > Math.min(BUNDLE_LIMITS.bytes, SMALL_BYTES + file.bytesRead * BUNDLE_LIMITS.compression))
      throw new BundleProblem('unpacks to more than a bundle can hold');
    onProgress?.(file.bytesRead / size);
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      yield Buffer.concat([...parts, chunk.subarray(start, end)]).toString();
      [parts, held] = [[], 0];
    }
    parts.push(chunk.subarray(start));
    held += chunk.length - start;
    if (held > BUNDLE_LIMITS.recordBytes)
      throw new BundleProblem(`has a record of over ${BUNDLE_LIMITS.recordBytes / 1e6} MB`);
  }
}

/** Yields every record but the `end` marker. The file is known to be undamaged only once it has been read to its end. */
export async function* recordsOf(path: string, onProgress?: OnProgress): AsyncGenerator<BundleRecord> {
  let count = -1;
  let isEnded = false;
  try {
    for await (const line of linesOf(path, onProgress)) {
      if (count < 0) {
        const { version } = header.parse(JSON.parse(line));
        if (version > BUNDLE_VERSION) throw new BundleProblem('is from a newer Rackbench. Update Rackbench to open it');
        count = 0;
        continue;
      }
      const parsed = record.parse(JSON.parse(line));
      if (isEnded || (parsed.is === 'end' && parsed.records !== count))
        throw damaged('records are missing or left over');
      isEnded = parsed.is === 'end';
      count++;
      if (!isEnded) yield parsed;
    }
  } catch (error) {
    if (error instanceof BundleProblem) throw error;
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) throw new BundleProblem(code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`);
    if (code === 'Z_BUF_ERROR') throw damaged('it is cut short');
    if (code.startsWith('Z_') && message !== 'incorrect header check') throw damaged('its checksum does not hold');
    throw count < 0
      ? new BundleProblem(NOT_A_BUNDLE)
      : damaged(`record ${count + 1}: ${toFailure(error).message.slice(0, 200)}`);
  }
  if (!isEnded) throw count < 0 ? new BundleProblem(NOT_A_BUNDLE) : damaged('it is cut short');
}

/** Turns a `BundleProblem` from `work` into an input error that starts with the file's name. */
export async function withBundleName<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof BundleProblem ? new WorkbenchError('input', `${name} ${error.message}.`) : error;
  }
}
