import { createHash, randomUUID } from 'node:crypto';
import type { StoredSummary } from '../../analysis/groups';
import { ENGINE_VERSION, type Scenario } from '../../engine/models';
import type { Mapping } from '../../scenario/data';
import type { Plan } from '../../scenario/read';
import type { Experiment, Params, PointRow, Result, RunRow } from '../api';
import { WorkbenchError } from '../errors';
import type { Database } from './database';

const COLUMNS = `number, uuid, name, model, tags, note, createdAt, sweptPaths, points, replications, expectedEventsPerRun,
  points * replications AS runs, isPaused, queued, running, done, failed, cancelled, reused, mean, p99, lost, utilization`;

/** `clauses` is SQL of our own. Whatever a user wrote goes in `values`. */
export function selectExperiments(database: Database, clauses: string, ...values: unknown[]): Experiment[] {
  type Row = Omit<Experiment, 'tags' | 'sweptPaths'> & { tags: string; sweptPaths: string };
  return database.all<Row>(`SELECT ${COLUMNS} FROM experiments ${clauses}`, ...values).map((row) => ({
    ...row,
    tags: JSON.parse(row.tags) as string[],
    sweptPaths: JSON.parse(row.sweptPaths) as string[],
    isPaused: Boolean(row.isPaused),
  }));
}

export function getExperiment(database: Database, number: number): Experiment {
  const [experiment] = selectExperiments(database, 'WHERE number = ?', number);
  if (!experiment) throw new WorkbenchError('input', `There is no experiment ${number} in this workspace.`);
  return experiment;
}

export function textOf(database: Database, number: number): string {
  return database.get<{ text: string }>('SELECT text FROM experiments WHERE number = ?', number)?.text ?? '';
}

/** Equal for two scenarios exactly when their runs are bound to be equal. */
function keyOf({ name, description, ...simulated }: Scenario): string {
  return createHash('sha256')
    .update(JSON.stringify([ENGINE_VERSION, simulated]))
    .digest('base64url');
}

/** Queues every run of a plan, and marks as done those whose results the workspace already has. */
export function insertExperiment(
  database: Database,
  plan: Plan,
  { text, name, overrides }: Params<'experiments.submit'>,
): number {
  const { points, replications, sweptPaths } = plan;
  const [{ scenario }] = points;
  const { lastInsertRowid: number } = database.run(
    `INSERT INTO experiments (uuid, name, model, createdAt, sweptPaths, points, replications, expectedEventsPerRun, queued, overrides, text, position)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(position), 0) + 1 FROM experiments WHERE queued + running > 0))`,
    randomUUID(),
    scenario.name ?? name,
    scenario.model,
    Date.now(),
    JSON.stringify(sweptPaths),
    points.length,
    replications,
    points.reduce((total, { outline }) => total + outline.expectedEvents, 0) / points.length,
    points.length * replications,
    JSON.stringify(overrides),
    text,
  );
  points.forEach((point, index) => {
    const [params, settings] = [point.params, point.settings].map((data) => JSON.stringify(data));
    database.run('INSERT INTO points VALUES (?, ?, ?, ?, ?)', number, index, keyOf(point.scenario), params, settings);
  });
  // Runs start in this order, so a chart has all its points early and its intervals then narrow.
  for (let replication = 0; replication < replications; replication++) {
    database.run(
      'INSERT INTO runs (experiment, point, replication) SELECT experiment, point, ? FROM points WHERE experiment = ? ORDER BY point',
      replication,
      number,
    );
  }
  database.run(
    `UPDATE runs SET state = 'done', result = results.id FROM points JOIN results USING (key)
     WHERE runs.experiment = ? AND points.experiment = runs.experiment AND points.point = runs.point AND results.replication = runs.replication`,
    number,
  );
  database.run('UPDATE experiments SET reused = done WHERE number = ?', number);
  return Number(number);
}

const STATE_FILTERS: Record<Params<'experiments.list'>['state'], string> = {
  any: 'true',
  finished: 'done = points * replications',
  active: 'queued + running > 0',
  stopped: 'failed + cancelled > 0',
};

export function listExperiments(database: Database, query: Params<'experiments.list'>): Result<'experiments.list'> {
  const { search, tag, state, sort, isDescending, offset, limit } = query;
  const where = `WHERE ${STATE_FILTERS[state]}
    AND (:tag IS NULL OR EXISTS (SELECT 1 FROM json_each(tags) WHERE value = :tag))
    AND (:search = '' OR :search IN (CAST(number AS TEXT), '#' || number)
      OR instr(lower(name || ' ' || note || ' ' || tags || ' ' || model || ' ' || sweptPaths), lower(:search)))`;
  const filter = { tag, search: search.trim() };
  const order = `ORDER BY ${sort} COLLATE NOCASE ${isDescending ? 'DESC' : 'ASC'} NULLS LAST, number DESC`;
  return {
    rows: selectExperiments(database, `${where} ${order} LIMIT :limit OFFSET :offset`, { ...filter, limit, offset }),
    total: database.get<{ total: number }>(`SELECT count(*) AS total FROM experiments ${where}`, filter)?.total ?? 0,
    tags: database
      .all<{ value: string }>(
        `SELECT DISTINCT value FROM experiments, json_each(tags) WHERE tags <> '[]' ORDER BY value`,
      )
      .map(({ value }) => value),
  };
}

export function labelExperiment(
  database: Database,
  { experiment, name, tags, note }: Params<'experiments.label'>,
): void {
  database.run(
    'UPDATE experiments SET name = ?, tags = ?, note = ? WHERE number = ?',
    name,
    JSON.stringify([...new Set(tags)]),
    note,
    experiment,
  );
}

export function deleteExperiment(database: Database, number: number): void {
  database.run('DELETE FROM experiments WHERE number = ?', number);
}

export function listPoints(database: Database, query: Params<'points.list'>): PointRow[] {
  return database
    .all<Omit<PointRow, 'params'> & { params: string }>(
      `SELECT point, params, count(result) AS done, avg(mean) AS mean, avg(p99) AS p99, avg(lost) AS lost, avg(utilization) AS utilization
       FROM points JOIN runs USING (experiment, point) LEFT JOIN results ON results.id = result
       WHERE experiment = :experiment AND point >= :offset AND point < :offset + :limit GROUP BY point`,
      query,
    )
    .map((row) => ({ ...row, params: JSON.parse(row.params) as Mapping }));
}

/** In sweep order, with replications innermost. */
export function listRuns(database: Database, query: Params<'runs.list'>): RunRow[] {
  return database
    .all<Omit<RunRow, 'params' | 'summary'> & { params: string; summary: string | null }>(
      `SELECT runs.id, point, runs.replication, params, state, progress, error, summary
       FROM runs JOIN points USING (experiment, point) LEFT JOIN results ON results.id = result
       WHERE experiment = :experiment AND (:point IS NULL OR point = :point) AND (:state IS NULL OR state = :state)
       ORDER BY point, runs.replication LIMIT :limit OFFSET :offset`,
      { ...query, point: query.point ?? null, state: query.state ?? null },
    )
    .map((row) => ({
      ...row,
      params: JSON.parse(row.params) as Mapping,
      summary: JSON.parse(row.summary ?? 'null') as StoredSummary | null,
    }));
}
