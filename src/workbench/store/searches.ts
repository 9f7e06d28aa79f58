// Adds the runs that a search's next step or a `precision` target needs. Call inside a write.
import type { StoredSummary } from '../../analysis/runs';
import { progressOf } from '../../analysis/search/bisection';
import { replicationsNeeded } from '../../analysis/search/precision';
import { pairedWith, type PrecisionSpec } from '../../scenario/precision';
import type { SearchSpec } from '../../scenario/search';
import type { Database } from './database';
import { addRuns } from './runs';

/** What makes an experiment add runs as it goes. It has at most one of these. */
export interface Steering {
  search?: SearchSpec;
  precision?: PrecisionSpec;
}

export function steeringOf(database: Database, experiment: number): Steering {
  const sql = 'SELECT search, precision FROM experiments WHERE number = ?';
  const row = database.get<Record<keyof Steering, string | null>>(sql, experiment) ?? {};
  return Object.fromEntries(
    Object.entries(row).flatMap(([key, json]) => (json ? [[key, JSON.parse(String(json))]] : [])),
  );
}

/** Call when a run of `point` has finished. */
export function advance(database: Database, experiment: number, point: number): void {
  const { search, precision } = steeringOf(database, experiment);
  if (search) advanceSearch(database, experiment, point, search);
  if (precision) advancePrecision(database, experiment, pairedWith(precision, point), precision);
}

function finishedAt(database: Database, experiment: number, point: number): StoredSummary[] {
  return database
    .all<{ replication: number; summary: string }>(
      `SELECT runs.replication, summary FROM runs JOIN results ON results.id = result
       WHERE experiment = ? AND point = ? ORDER BY runs.replication`,
      experiment,
      point,
    )
    .filter(({ replication }, index) => replication === index)
    .map(({ summary }) => JSON.parse(summary) as StoredSummary);
}

/** Takes the bisection that `point` belongs to as far as the finished runs allow. */
export function advanceSearch(database: Database, experiment: number, point: number, search: SearchSpec): void {
  const first = point - (point % search.values.length);
  const unfinished = `SELECT 1 FROM runs WHERE experiment = ? AND point BETWEEN ? AND ? AND state <> 'done'`;
  // Results that the workspace already has may decide several steps at once.
  while (!database.get(unfinished, experiment, first, first + search.values.length - 1)) {
    const progress = progressOf(search, (value) => finishedAt(database, experiment, first + value));
    if (progress.outcome !== 'pending') return;
    const { value, replications } = progress;
    addRuns(
      database,
      experiment,
      Array.from({ length: replications }, (_, replication) => [first + value, replication]),
    );
  }
}

/** Adds replications to paired points whose runs are all done, if their intervals are still too wide. */
export function advancePrecision(database: Database, experiment: number, points: number[], spec: PrecisionSpec): void {
  const unfinished = `SELECT 1 FROM runs WHERE experiment = ? AND point IN (SELECT value FROM json_each(?)) AND state <> 'done'`;
  while (!database.get(unfinished, experiment, JSON.stringify(points))) {
    const runs = points.map((point) => finishedAt(database, experiment, point));
    const { length } = runs[0];
    const more = Array.from({ length: replicationsNeeded(spec, runs) - length }, (_, run) => length + run);
    if (more.length === 0) return;
    addRuns(
      database,
      experiment,
      more.flatMap((replication) => points.map((point): [number, number] => [point, replication])),
    );
  }
}
