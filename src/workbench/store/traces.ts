// Parsed traces, kept by the hash of their rows so that a run never needs the file again.
import { createHash } from 'node:crypto';
import { mean } from 'd3-array';
import type { TraceProfile } from '../../analysis/trace-profile';
import type { Trace } from '../../engine/trace-options';
import { tokenFactsOf, TRACE_FIELDS, type TraceFacts, type TraceSource } from '../../engine/traces';
import { WorkbenchError } from '../errors';
import type { Database } from './database';

export const CHUNK_BYTES = 1 << 22;

export interface TraceChunk {
  hash: string;
  field: (typeof TRACE_FIELDS)[number];
  chunk: number;
  bytes: Uint8Array;
}

export interface StoredReading {
  /** JSON of the keys that say how the file is read. */
  reading: string;
  /** Of the file, without its folder. */
  name: string;
  facts: TraceFacts;
  profile: TraceProfile | null;
}

function* chunksOf(trace: Trace): Generator<Omit<TraceChunk, 'hash'>> {
  for (const field of TRACE_FIELDS) {
    const values = trace[field];
    const bytes = values ? new Uint8Array(values.buffer, values.byteOffset, values.byteLength) : [];
    for (let chunk = 0; chunk * CHUNK_BYTES < bytes.length; chunk++)
      yield { field, chunk, bytes: (bytes as Uint8Array).subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES) };
  }
}

/** Takes a trace's chunks in their order. */
export class TraceHash {
  private readonly hash = createHash('sha256');

  add({ field, chunk, bytes }: Omit<TraceChunk, 'hash'>): void {
    this.hash.update(`${field}/${chunk}/${bytes.length}/`).update(bytes);
  }

  toString(): string {
    return this.hash.copy().digest('hex');
  }
}

export function factsOf(
  trace: Trace,
  sha256: string,
  { spreadNs, recorded, blockSize }: Pick<TraceFacts, 'spreadNs' | 'recorded'> & { blockSize?: number } = {},
): TraceFacts {
  const { arrivalsNs, cpuNs, ioNs, payloadBytes } = trace;
  const hash = new TraceHash();
  for (const chunk of chunksOf(trace)) hash.add(chunk);
  return {
    hash: String(hash),
    sha256,
    rows: arrivalsNs.length,
    spanNs: arrivalsNs[arrivalsNs.length - 1] + (spreadNs ? spreadNs - 1 : 0),
    spreadNs,
    meanCpuNs: cpuNs && mean(cpuNs),
    meanIoNs: ioNs && mean(ioNs),
    meanPayloadBytes: payloadBytes && mean(payloadBytes),
    tokens: tokenFactsOf(trace, blockSize),
    recorded,
  };
}

export function insertChunk(database: Database, { hash, field, chunk, bytes }: TraceChunk): void {
  database.run('INSERT OR IGNORE INTO traceChunks VALUES (?, ?, ?, ?)', hash, field, chunk, bytes);
}

export function insertRows(database: Database, hash: string, trace: Trace): void {
  for (const chunk of chunksOf(trace)) insertChunk(database, { hash, ...chunk });
}

/** A reading from a bundle never replaces one that was made here. */
export function insertReading(database: Database, { reading, name, facts, profile }: StoredReading): void {
  database.run(
    `INSERT OR ${profile ? 'REPLACE' : 'IGNORE'} INTO traceReadings VALUES (?, ?, ?, ?, ?)`,
    facts.sha256,
    reading,
    name,
    JSON.stringify(facts),
    profile && JSON.stringify(profile),
  );
}

/** Newest first. `clauses` is SQL of our own. */
export function selectReadings(database: Database, clauses: string, ...values: unknown[]): StoredReading[] {
  return database
    .all<Record<'reading' | 'name' | 'facts', string> & { profile: string | null }>(
      `SELECT reading, name, facts, profile FROM traceReadings ${clauses} ORDER BY rowid DESC`,
      ...values,
    )
    .map((row) => ({
      ...row,
      facts: JSON.parse(row.facts) as TraceFacts,
      profile: JSON.parse(row.profile ?? 'null') as TraceProfile | null,
    }));
}

export function* storedChunks(
  database: Database,
  hash: string,
  fields: readonly TraceChunk['field'][] = TRACE_FIELDS,
): Generator<TraceChunk> {
  const sql = 'SELECT * FROM traceChunks WHERE hash = ? AND field = ? AND chunk = ?';
  for (const field of fields) {
    for (let chunk = 0, row; (row = database.get<TraceChunk>(sql, hash, field, chunk)); chunk++) yield row;
  }
}

function loadTrace(database: Database, hash: string): Trace {
  const sizes = database.all<{ field: TraceChunk['field']; size: number }>(
    'SELECT field, sum(length(bytes)) AS size FROM traceChunks WHERE hash = ? GROUP BY field',
    hash,
  );
  if (sizes.length === 0) throw new WorkbenchError('failed', 'The trace of this run is not in the workspace.');
  const fields = sizes.map(({ field, size }) => {
    const whole = new Uint8Array(size);
    for (const { chunk, bytes } of storedChunks(database, hash, [field])) whole.set(bytes, chunk * CHUNK_BYTES);
    return [field, new Float64Array(whole.buffer)];
  });
  return Object.fromEntries(fields) as Trace;
}

/** Keeps the latest trace in memory, since the runs of an experiment usually share one. */
export function traceSource(database: Database): TraceSource {
  let latest: { hash: string; trace: Trace } | undefined;
  return (hash) => {
    if (latest?.hash !== hash) latest = { hash, trace: loadTrace(database, hash) };
    return latest.trace;
  };
}

/** Several files that are read as one are kept as a JSON list, which no absolute path looks like. */
export function rememberFile(database: Database, sha256: string, paths: readonly string[]): void {
  database.run('REPLACE INTO traceFiles VALUES (?, ?)', sha256, paths.length > 1 ? JSON.stringify(paths) : paths[0]);
}

export function rememberedFiles(database: Database, sha256Start: string): string[][] {
  return database
    .all<{ path: string }>(`SELECT path FROM traceFiles WHERE instr(sha256, ?) = 1`, sha256Start)
    .map(({ path }) => (path.startsWith('[') ? (JSON.parse(path) as string[]) : [path]));
}

/** A condition on `traceReadings`: a scenario in the workspace names it by its sum. */
export const IS_PINNED =
  'EXISTS (SELECT 1 FROM scenarios WHERE removedAt IS NULL AND instr(text, substr(sha256, 1, 12)))';

export function dropUnusedTraces(database: Database): void {
  const replayed = `SELECT value ->> 'hash' FROM points, json_each(settings, '$.parsedTraces')`;
  database.run(`DELETE FROM traceReadings WHERE facts ->> 'hash' NOT IN (${replayed}) AND NOT ${IS_PINNED}`);
  database.run(
    `DELETE FROM traceChunks WHERE hash NOT IN (SELECT facts ->> 'hash' FROM traceReadings UNION ${replayed})`,
  );
}
