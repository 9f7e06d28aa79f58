// Answers a scenario's requests for traces, from their files or from what the workspace has kept of them.
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { READER_VERSION, shapesOf, type TraceProfile } from '../../analysis/trace-profile';
import type { Finding } from '../../engine/findings';
import { quoted } from '../../engine/options';
import type { Trace } from '../../engine/trace-options';
import { kindOf } from '../../scenario/file-kinds';
import type { TraceRequest } from '../../scenario/trace-sections';
import { fileError, TraceError } from '../../traces/error';
import { measuredRows } from '../../traces/measured';
import { readTrace, type TraceResult } from '../../traces/read';
import { releaseRows } from '../../traces/rows/collector';
import { skippedInWords } from '../../traces/rows/tally';
import type { OnProgress } from '../../traces/source';
import type { FoundTrace } from '../api';
import type { Database } from '../store/database';
import * as store from '../store/traces';
import { nameOf } from './file';
import { filesAt, recordingAt } from './recordings';
import { sumOf } from './sums';

/** The folder against which a scenario's file names are resolved. */
export interface TracePlace {
  folder: string;
  /**
   * Limits what a page may read: `traces` allows only files named like traces, and `inside` only such files below the
   * folder.
   */
  limit?: 'traces' | 'inside';
}

interface How {
  keeps: boolean;
  onProgress?: OnProgress;
}

const OUTDATED: Finding = {
  severity: 'warning',
  path: ['file'],
  message:
    'these rows were kept by a version that read some logs wrongly, as the changelog says; to read the file again, put it back or drop it on the window',
};

export function pathOf(file: string, { folder, limit }: TracePlace): string | undefined {
  const leaves = isAbsolute(file) || file.includes('..');
  return (limit && kindOf(file) !== 'trace' && !/\.(?:json|log\.\d+)$/i.test(file)) || (limit === 'inside' && leaves)
    ? undefined
    : resolve(folder, file);
}

function isCurrent(kept: store.StoredReading | undefined): kept is store.StoredReading & { profile: TraceProfile } {
  return kept?.profile?.readerVersion === READER_VERSION;
}

function skippedWarnings({ skipped }: TraceProfile): Finding[] {
  return skipped
    .filter(({ isChosen }) => !isChosen)
    .map((rows) => ({ severity: 'warning', path: ['file'], message: skippedInWords(rows) }));
}

/** The log that was parsed last. A fitted scenario asks for each service's rows in turn, all from the same log. */
const wholeLogs = new LRUCache<string, TraceResult>({ max: 1, ttl: 30_000, ttlAutopurge: true, updateAgeOnGet: true });

async function sharedRows(key: string, read: () => Promise<TraceResult>): Promise<TraceResult> {
  const rows = wholeLogs.get(key) ?? (await read());
  wholeLogs.set(key, rows);
  return rows;
}

export class TraceFinder {
  private readonly readings = new LRUCache<string, store.StoredReading>({ max: 1000 });
  /** The rows of the file that was read last, which is usually the next to be kept. */
  private latest: { hash: string; trace: Trace } | undefined;

  /** Without a workspace, only files are found. */
  constructor(private readonly database?: Database) {}

  /** With `keeps`, the rows are in the workspace afterwards. */
  async find(request: TraceRequest, place: TracePlace, keeps: boolean, onProgress?: OnProgress): Promise<FoundTrace> {
    const name = nameOf(request.file);
    try {
      const { facts, profile } = await this.reading(request, place, { keeps, onProgress });
      const findings = profile ? [...profile.warnings, ...skippedWarnings(profile)] : [];
      if (profile && profile.readerVersion !== READER_VERSION) findings.push(OUTDATED);
      return { facts, profile, findings: findings.map((each) => ({ ...each, message: `${name}: ${each.message}` })) };
    } catch (error) {
      if (!(error instanceof TraceError)) throw error;
      return { findings: [{ severity: 'error', path: error.key, message: `${error.file ?? name}: ${error.message}` }] };
    }
  }

  /** The rows that belong to a hash, if they are the ones that were parsed last. */
  rowsOf(hash: string): Trace | undefined {
    return this.latest?.hash === hash ? this.latest.trace : undefined;
  }

  private stored(clauses: string, ...values: unknown[]): store.StoredReading[] {
    return this.database ? store.selectReadings(this.database, clauses, ...values) : [];
  }

  private async reading(request: TraceRequest, place: TracePlace, how: How): Promise<store.StoredReading> {
    const { file, sha256: pin } = request;
    const keptFor = (sum: string): store.StoredReading | undefined =>
      this.stored('WHERE instr(sha256, ?) = 1 AND reading = ?', sum, JSON.stringify(request.reading))[0];
    const pinned = pin === undefined ? undefined : keptFor(pin);
    if (isCurrent(pinned)) return pinned;

    const paths = [file].flat().map((each) => pathOf(each, place));
    const named = paths.every((path) => path !== undefined) ? paths : undefined;
    const remembered = pin && this.database ? store.rememberedFiles(this.database, pin) : [];
    let other: string | undefined;
    for (const candidate of [...(named ? [named] : []), ...remembered]) {
      const sum = await sumOf(candidate);
      if (sum?.startsWith(pin ?? '')) {
        const kept = keptFor(sum);
        return isCurrent(kept) ? kept : this.parse(candidate, sum, request, how);
      }
      other ??= sum;
    }
    if (pinned) return pinned;
    if (other) {
      const fix = `if that is meant, write \`sha256: "${other.slice(0, 12)}"\``;
      throw new TraceError(['sha256'], `the file has changed since this scenario was written; ${fix}`);
    }
    const [sameName] = pin ? [] : this.stored('WHERE name = ?', nameOf(file));
    const missing = named?.find((path) => !existsSync(path));
    const where =
      missing && place.limit !== 'inside'
        ? `there is no file ${quoted(missing.slice(-60))}`
        : 'the file is not known here';
    const fix = place.limit ? 'drop it on this window' : 'its path is relative to the scenario';
    const kept = sameName
      ? `, or add \`sha256: "${sameName.facts.sha256.slice(0, 12)}"\` for the workspace's copy`
      : '';
    throw fileError(`${where}; ${fix}${kept}`);
  }

  private async parse(
    paths: string[],
    sum: string,
    request: TraceRequest,
    { keeps, onProgress }: How,
  ): Promise<store.StoredReading> {
    const { database } = this;
    const reading = JSON.stringify(request.reading);
    let found = this.readings.get(sum + reading);
    if (!found || (keeps && this.latest?.hash !== found.facts.hash)) {
      this.dropLatest();
      const files = { paths, names: [request.file].flat() };
      const { trace, rowsRead, skipped, ...read } = request.reading.isMeasured
        ? measuredRows((await recordingAt(files, request.reading, onProgress)).recording)
        : await readTrace(filesAt(files), request.reading, onProgress, (whole, read) =>
            sharedRows(sum + JSON.stringify(whole), read),
          );
      if ((await sumOf(paths)) !== sum) throw fileError('the file changed while it was read; try again, or use a copy');
      const warnings = read.warnings.map(({ key, message }): Finding => ({ severity: 'warning', path: key, message }));
      const profile = { readerVersion: READER_VERSION, rowsRead, skipped, warnings, ...shapesOf(trace) };
      found = { reading, name: nameOf(request.file), facts: store.factsOf(trace, sum, read), profile };
      this.readings.set(sum + reading, found);
      this.latest = { hash: found.facts.hash, trace };
    }
    const [parsed, rows] = [found, this.latest];
    if (keeps && database && rows) {
      await database.write(() => {
        store.insertRows(database, rows.hash, rows.trace);
        store.insertReading(database, parsed);
      });
      this.dropLatest();
    }
    return found;
  }

  private dropLatest(): void {
    if (this.latest) releaseRows(this.latest.trace);
    this.latest = undefined;
  }
}
