// Recordings on disk, read for a fit.
import { basename } from 'node:path';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { FitOptions } from '../../analysis/fitting/written';
import { readingKeys, type TraceReading } from '../../engine/trace-options';
import type { Mapping } from '../../scenario/data';
import { findingsOf } from '../../scenario/issues';
import { fileError, TraceError, within } from '../../traces/error';
import { readRecording, type Recording } from '../../traces/recording';
import type { OnProgress, TraceFile } from '../../traces/source';
import { WorkbenchError } from '../errors';
import { fileAt } from './file';
import { sumOf } from './sums';

export interface RecordingOnDisk {
  recording: Recording;
  sha256: string;
}

/** Turns a `TraceError` from `work` into an input error that starts with the file's name. */
export async function withFileName<Result>(name: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof TraceError ? new WorkbenchError('input', `${error.file ?? name}: ${error.message}`) : error;
  }
}

export function readingOf(keys: Mapping): TraceReading {
  const parsed = z.strictObject(readingKeys).safeParse(keys);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = findingsOf(parsed.error.issues, keys);
  throw new TraceError(path.map(String), message);
}

/** The dialog fits one recording again and again, and then keeps it as a run. */
const latest = new LRUCache<string, Recording>({ max: 1, ttl: 5 * 60_000, ttlAutopurge: true, updateAgeOnGet: true });

interface Files {
  paths: string[];
  /** What the user calls them. */
  names?: string[];
}

export function filesAt({ paths, names = paths }: Files): TraceFile[] {
  return paths.map((path, index) => fileAt(path, basename(names[index] ?? path)));
}

export async function sumOfRecording(files: Files): Promise<string> {
  for (const [index, file] of filesAt(files).entries()) {
    await within(file, async () => {
      if (!(await sumOf([files.paths[index]]))) throw fileError('there is no such file; check its path');
    });
  }
  return (await sumOf(files.paths)) ?? '';
}

/** With `isMeasured` the recording is not cached, since the caller changes its rows in place. */
export async function recordingAt(
  files: Files,
  { isMeasured, ...reading }: TraceReading,
  onProgress?: OnProgress,
): Promise<RecordingOnDisk> {
  const sha256 = await sumOfRecording(files);
  const key = sha256 + JSON.stringify(reading);
  const known = latest.get(key);
  latest.clear();
  const recording = known ?? (await readRecording(filesAt(files), reading, onProgress));
  if (!isMeasured) latest.set(key, recording);
  return { recording, sha256 };
}

/** What to call the scenario or the run that comes of a file. */
export function titleOf(path: string): string {
  const name = basename(path).replace(/(?<=.)(?:\.(?:[a-z]\w{0,7}|\d{1,3})){1,3}$/i, '');
  return (
    name
      .replace(/\p{Cc}/gu, ' ')
      .slice(0, 150)
      .trim() || 'recording'
  );
}

/** The `file` and `sha256` of a trace. */
export function sourceOf(names: string[], sha256: string): FitOptions['source'] {
  return { file: names.length > 1 ? names : names[0], sha256: sha256.slice(0, 12) };
}
