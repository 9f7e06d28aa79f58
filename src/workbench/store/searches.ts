// Adds a search's runs as its bisections ask for them. Call inside a write.
import type { StoredSummary } from '../../analysis/groups';
import { progressOf } from '../../analysis/search/bisection';
import type { SearchSpec } from '../../scenario/search';
import type { Database } from './database';
import { addRuns } from './runs';

export function searchOf(database: Database, experiment: number): SearchSpec | undefined {
  const { search } =
    database.get<{ search: string | null }>('SELECT search FROM experiments WHERE number = ?', experiment) ?? {};
  return search ? (JSON.parse(search) as SearchSpec) : undefined;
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
