import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { FILE_LIMITS, NOT_UTF8, TOO_LARGE } from '../scenario/limits';
import { WorkbenchError } from './errors';

const REASONS: Record<string, string | undefined> = {
  ENOENT: 'there is no such file',
  EISDIR: 'this is a folder; name a file in it',
  EACCES: 'you may not read this file',
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF8,
};

/** Reads no further than the size limit, so that a huge file is refused at once. */
export async function readScenarioFile(path: string): Promise<string> {
  try {
    const bytes = await buffer(createReadStream(path, { end: FILE_LIMITS.bytes }));
    if (bytes.length > FILE_LIMITS.bytes) throw new Error(TOO_LARGE);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new WorkbenchError('input', `${path}:1:1: ${REASONS[code] ?? message}`);
  }
}
