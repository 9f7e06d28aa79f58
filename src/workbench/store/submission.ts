// Turns a plan into an experiment. Call inside a write.
import { randomUUID } from 'node:crypto';
import { sum } from 'd3-array';
import type { Mapping } from '../../scenario/data';
import { pairedWith, type PrecisionSpec } from '../../scenario/precision';
import type { Override, Plan } from '../../scenario/read';
import type { SearchSpec } from '../../scenario/search';
import type { Database } from './database';
import { SHARD_OF_RUN } from './experiments';
import { hashOf, keyOf } from './reuse-key';
import { addRuns } from './runs';
import { advancePrecision, advanceSearch } from './searches';

/** What an experiment is, apart from its points and runs. */
export interface ExperimentHead {
  uuid: string;
  name: string;
  model: string;
  tags: string[];
  note: string;
  createdAt: number;
  sweptPaths: string[];
  points: number;
  replications: number;
  expectedEventsPerRun: number;
  overrides: Override[];
  text: string;
  search: SearchSpec | null;
  precision: PrecisionSpec | null;
  shards: number | null;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function insertHead(database: Database, head: ExperimentHead): number {
  const { tags, sweptPaths, overrides, search, precision } = head;
  const { lastInsertRowid } = database.run(
    `INSERT INTO experiments (uuid, name, model, tags, note, createdAt, sweptPaths, points, replications,
       expectedEventsPerRun, overrides, text, search, precision, shards, queued, position)
     VALUES (:uuid, :name, :model, :tags, :note, :createdAt, :sweptPaths, :points, :replications,
       :expectedEventsPerRun, :overrides, :text, :search, :precision, :shards, 0,
       (SELECT coalesce(max(position), 0) + 1 FROM experiments WHERE queued + running > 0))`,
    {
      ...head,
      tags: JSON.stringify(tags),
      sweptPaths: JSON.stringify(sweptPaths),
      overrides: JSON.stringify(overrides),
      search: search && JSON.stringify(search),
      precision: precision && JSON.stringify(precision),
    },
  );
  return Number(lastInsertRowid);
}

export function insertPoint(
  database: Database,
  experiment: number,
  index: number,
  { key, params, settings }: { key: string; params: Mapping; settings: Mapping },
): void {
  const values = [experiment, index, key, JSON.stringify(params), JSON.stringify(settings)];
  database.run('INSERT OR IGNORE INTO points VALUES (?, ?, ?, ?, ?)', ...values);
}

/** Queues a plan's runs, or with `shard` one share of them. */
export function insertExperiment(
  database: Database,
  plan: Plan,
  { text, name, overrides = [], shard }: { text: string; name: string; overrides?: Override[]; shard?: Shard },
): number {
  const { points, replications, sweptPaths, search, precision } = plan;
  const [{ scenario }] = points;
  const keys = points.map((point) => keyOf(point));
  // All shards of an experiment must compute the same uuid, on whichever machine they run.
  const identities = shard && points.map((point) => keyOf(point, true));
  const shared = shard && hashOf([identities, replications, shard.count, text, overrides]).toString('hex');
  const number = insertHead(database, {
    uuid: shared?.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5') ?? randomUUID(),
    name: scenario.name ?? name,
    model: scenario.model,
    tags: [],
    note: '',
    createdAt: Date.now(),
    sweptPaths,
    points: points.length,
    replications,
    expectedEventsPerRun: sum(points, ({ outline }) => outline.expectedEvents) / points.length,
    overrides,
    text,
    search: search ?? null,
    precision: precision ?? null,
    shards: shard?.count ?? null,
  });
  points.forEach((point, index) => insertPoint(database, number, index, { ...point, key: keys[index] }));
  if (search) {
    for (let first = 0; first < points.length; first += search.values.length)
      advanceSearch(database, number, first, search);
    return number;
  }
  // Runs start in this order, so a chart has all its points early and its intervals then narrow.
  const { length } = points;
  addRuns(
    database,
    number,
    Array.from({ length: length * replications }, (_, run) => [run % length, Math.floor(run / length)]),
  );
  // A point's first runs may all have been reused, in which case no finishing run would trigger the next step.
  for (let point = 0; precision && point < length; point++) {
    const paired = pairedWith(precision, point);
    if (paired[0] === point) advancePrecision(database, number, paired, precision);
  }
  if (shard) {
    database.run(
      `UPDATE runs SET state = 'cancelled' FROM experiments
       WHERE number = experiment AND experiment = ? AND state = 'queued' AND ${SHARD_OF_RUN} <> ?`,
      number,
      shard.index,
    );
  }
  return number;
}
