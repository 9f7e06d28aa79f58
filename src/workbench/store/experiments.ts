import type { StoredSummary } from '../../analysis/groups';
import type { Mapping } from '../../scenario/data';
import { withPins } from '../../scenario/trace-edits';
import type { TraceRequest } from '../../scenario/trace-sections';
import type { Experiment, Params, PointRow, Result, RunRow } from '../api';
import { WorkbenchError } from '../errors';
import { cancel } from './claims';
import type { Database } from './database';

const COLUMNS = `number, uuid, name, model, tags, note, createdAt, sweptPaths, points, replications, expectedEventsPerRun,
  queued + running + done + failed + cancelled AS runs, isPaused, queued, running, done, failed, cancelled, reused,
  mean, p99, lost, utilization, search IS NOT NULL AS isSearch, shards`;

/** `clauses` is SQL of our own. Whatever a user wrote goes in `values`. */
export function selectExperiments(database: Database, clauses: string, ...values: unknown[]): Experiment[] {
  type Row = Omit<Experiment, 'tags' | 'sweptPaths'> & { tags: string; sweptPaths: string };
  return database.all<Row>(`SELECT ${COLUMNS} FROM experiments ${clauses}`, ...values).map((row) => ({
    ...row,
    tags: JSON.parse(row.tags) as string[],
    sweptPaths: JSON.parse(row.sweptPaths) as string[],
    isPaused: Boolean(row.isPaused),
    isSearch: Boolean(row.isSearch),
    missingShards: row.shards !== null && row.done < row.runs ? missingShards(database, row.number) : [],
  }));
}

/** Which shard, from 1, a run belongs to: SQL over `runs` joined to `experiments`. */
export const SHARD_OF_RUN = '(point * replications + replication) % shards + 1';

function missingShards(database: Database, number: number): number[] {
  return database
    .all<{ shard: number }>(
      `SELECT DISTINCT ${SHARD_OF_RUN} AS shard FROM runs JOIN experiments ON number = experiment
       WHERE experiment = ? AND state = 'cancelled' ORDER BY shard`,
      number,
    )
    .map(({ shard }) => shard);
}

export function getExperiment(database: Database, number: number): Experiment {
  const [experiment] = selectExperiments(database, 'WHERE number = ?', number);
  if (!experiment) throw new WorkbenchError('input', `There is no experiment ${number} in this workspace.`);
  return experiment;
}

/** The experiment's scenario, with its traces named by their sums so that it runs again wherever their files are. */
export function textOf(database: Database, number: number): string {
  const { text = '' } = database.get<{ text: string }>('SELECT text FROM experiments WHERE number = ?', number) ?? {};
  const traces = database.all<{ request: string; sum: string }>(
    `SELECT DISTINCT traces.key AS request, value ->> 'sha256' AS sum
     FROM points, json_each(settings, '$.parsedTraces') AS traces WHERE experiment = ?`,
    number,
  );
  const sums = new Map(traces.map(({ request, sum }) => [(JSON.parse(request) as TraceRequest).file, sum]));
  return sums.size > 0 ? withPins(text, (file) => sums.get(file)) : text;
}

const STATE_FILTERS: Record<Params<'experiments.list'>['state'], string> = {
  any: 'NOT isDeleted',
  finished: 'queued + running + failed + cancelled = 0 AND NOT isDeleted',
  active: 'queued + running > 0',
  stopped: 'failed + cancelled > 0 AND NOT isDeleted',
  deleted: 'isDeleted',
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
        `SELECT DISTINCT value FROM experiments, json_each(tags) WHERE tags <> '[]' AND NOT isDeleted ORDER BY value`,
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

/** Deleting hides an experiment and cancels its runs. Only compacting removes it. */
export function setDeleted(database: Database, experiments: readonly number[], isDeleted: boolean): void {
  for (const experiment of experiments) {
    if (isDeleted) cancel(database, { experiment });
    database.run('UPDATE experiments SET isDeleted = ? WHERE number = ?', Number(isDeleted), experiment);
  }
}

export function listPoints(database: Database, query: Params<'points.list'>): PointRow[] {
  return database
    .all<Omit<PointRow, 'params'> & { params: string }>(
      `SELECT point, params, count(*) AS runs, count(result) AS done, avg(mean) AS mean, avg(p99) AS p99, avg(lost) AS lost, avg(utilization) AS utilization
       FROM points JOIN runs USING (experiment, point) LEFT JOIN results ON results.id = result
       WHERE experiment = :experiment GROUP BY point ORDER BY point LIMIT :limit OFFSET :offset`,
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
