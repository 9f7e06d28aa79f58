// Adds runs and their results. Call inside a write.
import { sum } from 'd3-array';
import type { StoredSummary } from '../../analysis/runs';
import { delaysWithoutEnd } from '../../analysis/statistics/diagnosis';
import { notDoneShare } from '../../engine/metrics';
import type { Database } from './database';

export interface RunOutcome {
  summary: StoredSummary;
  details: Uint8Array;
}

/** Queues the runs that the experiment does not have yet. A run whose result can be reused is marked done at once. */
export function addRuns(database: Database, experiment: number, runs: [point: number, replication: number][]): void {
  const insert = 'INSERT OR IGNORE INTO runs (experiment, point, replication) VALUES (?, ?, ?)';
  const added = sum(runs, (run) => database.run(insert, experiment, ...run).changes);
  database.run('UPDATE experiments SET queued = queued + ? WHERE number = ?', added, experiment);
  const { changes: reused } = database.run(
    `UPDATE runs SET state = 'done', result = results.id FROM points JOIN results USING (key)
     WHERE runs.experiment = ? AND state = 'queued'
       AND points.experiment = runs.experiment AND points.point = runs.point AND results.replication = runs.replication`,
    experiment,
  );
  database.run('UPDATE experiments SET reused = reused + ? WHERE number = ?', reused, experiment);
}

/** Marks a run as done. If a result with the same key is stored already, the run shares it. */
export function saveOutcome(
  database: Database,
  { id, key, replication }: { id: number; key: string; replication: number },
  { summary, details }: RunOutcome,
): void {
  const { latency, cluster } = summary;
  const { changes, lastInsertRowid } = database.run(
    'INSERT OR IGNORE INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
    key,
    replication,
    ...[latency.mean, latency.p99, notDoneShare(summary), cluster.cpuUtilization],
    JSON.stringify(summary),
    Number(delaysWithoutEnd(summary.diagnosis)),
  );
  if (changes > 0) database.run('INSERT INTO details VALUES (?, ?)', lastInsertRowid, details);
  database.run(
    `UPDATE runs SET state = 'done', error = NULL, result = (SELECT id FROM results WHERE key = ? AND replication = ?) WHERE id = ?`,
    key,
    replication,
    id,
  );
}
