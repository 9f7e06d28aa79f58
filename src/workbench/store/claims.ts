// The queue's state in the database. Call each function that changes something inside a write.
import type { Params } from '../api';
import { WorkbenchError } from '../errors';
import type { Database } from './database';
import { type RunOutcome, saveOutcome } from './runs';
import { advance } from './searches';

/** A host that stops renewing its claims loses them after this long. */
export const LEASE_MS = 15_000;

export interface Waiting {
  id: number;
  experiment: number;
  point: number;
}

export interface Claim extends Waiting {
  replication: number;
  key: string;
  /** JSON. */
  settings: string;
}

/** The runs that are next in line, which are all of one experiment: `only`, if that is given. */
export function nextInLine(database: Database, only: number | null, count = 1): Waiting[] {
  return database.all<Waiting>(
    `SELECT id, experiment, point FROM runs WHERE state = 'queued' AND experiment = (
       SELECT number FROM experiments
       WHERE queued + running > 0 AND queued > 0 AND NOT isPaused AND (:only IS NULL OR number = :only)
       ORDER BY position, number LIMIT 1
     ) ORDER BY id LIMIT :count`,
    { only, count },
  );
}

export function claim(database: Database, { id }: Waiting, owner: string): Claim {
  const sql = `UPDATE runs SET state = 'running', owner = ?, leaseUntil = ?, progress = 0 WHERE id = ?`;
  database.run(sql, owner, Date.now() + LEASE_MS, id);
  return database.all<Claim>(
    'SELECT id, experiment, point, replication, key, settings FROM runs JOIN points USING (experiment, point) WHERE id = ?',
    id,
  )[0];
}

const OWNED = `id = ? AND state = 'running' AND owner = ?`;

/** False when the run is no longer this owner's, because it was cancelled, deleted or given to another. */
export function renew(database: Database, run: number, owner: string, progress: number): boolean {
  return (
    database.run(
      `UPDATE runs SET leaseUntil = ?, progress = ? WHERE ${OWNED}`,
      Date.now() + LEASE_MS,
      progress,
      run,
      owner,
    ).changes > 0
  );
}

export function finish(database: Database, claim: Claim, owner: string, outcome: RunOutcome): void {
  if (!renew(database, claim.id, owner, 1)) return;
  saveOutcome(database, claim, outcome);
  advance(database, claim.experiment, claim.point);
}

export function fail(database: Database, run: number, owner: string, reason: string): void {
  database.run(`UPDATE runs SET state = 'failed', error = ? WHERE ${OWNED}`, reason, run, owner);
}

export interface RunningRun {
  id: number;
  experiment: number;
  owner: string;
  leaseUntil: number;
  progress: number;
}

export function listRunning(database: Database): RunningRun[] {
  return database.all(`SELECT id, experiment, owner, leaseUntil, progress FROM runs WHERE state = 'running'`);
}

export function release(database: Database, run: number, owner: string): void {
  database.run(`UPDATE runs SET state = 'queued', progress = 0 WHERE ${OWNED}`, run, owner);
}

type Target = Params<'queue.cancel'>;

export function cancel(database: Database, { experiment, run }: Target): void {
  const sql = `UPDATE runs SET state = 'cancelled' WHERE state IN ('queued', 'running') AND experiment = ? AND id = coalesce(?, id)`;
  database.run(sql, experiment, run ?? null);
}

/** Cancels an experiment's runs, and marks them so that `resume` can queue the same ones again. */
export function suspend(database: Database, experiment: number): void {
  database.run(`UPDATE runs SET isSuspended = state IN ('queued', 'running') WHERE experiment = ?`, experiment);
  cancel(database, { experiment });
}

export function resume(database: Database, experiment: number): void {
  const sql = `UPDATE runs SET state = 'queued', progress = 0 WHERE state = 'cancelled' AND isSuspended AND experiment = ?`;
  if (database.run(sql, experiment).changes > 0)
    database.run('UPDATE experiments SET isCleared = 0 WHERE number = ?', experiment);
}

export function retry(database: Database, { experiment, run }: Target): void {
  if (database.get('SELECT 1 FROM experiments WHERE number = ? AND isDeleted', experiment))
    throw new WorkbenchError('input', `Experiment ${experiment} has been deleted. Restore it first.`);
  if (database.get('SELECT 1 FROM experiments WHERE number = ? AND queued + running = 0', experiment)) {
    move(database, { experiment, before: null });
    database.run('UPDATE experiments SET isPaused = 0, isCleared = 0 WHERE number = ?', experiment);
  }
  const sql = `UPDATE runs SET state = 'queued', error = NULL, progress = 0
    WHERE state IN ('failed', 'cancelled') AND experiment = ? AND id = coalesce(?, id)`;
  database.run(sql, experiment, run ?? null);
}

export function move(database: Database, { experiment, before }: Params<'queue.move'>): void {
  const order = database
    .all<{ number: number }>(
      'SELECT number FROM experiments WHERE queued + running > 0 AND number <> ? ORDER BY position, number',
      experiment,
    )
    .map(({ number }) => number);
  order.splice(before !== null && order.includes(before) ? order.indexOf(before) : order.length, 0, experiment);
  order.forEach((number, position) =>
    database.run('UPDATE experiments SET position = ? WHERE number = ?', position, number),
  );
}

export function pause(database: Database, experiment: number, isPaused: boolean): void {
  database.run('UPDATE experiments SET isPaused = ? WHERE number = ?', Number(isPaused), experiment);
}

/** Takes ended experiments off the queue's list. They stay among the runs. */
export function clearEnded(database: Database): void {
  database.run('UPDATE experiments SET isCleared = 1 WHERE queued + running = 0 AND NOT isCleared');
}

export function firstError(database: Database, experiment: number): string | null {
  return (
    database.get<{ error: string }>(`SELECT error FROM runs WHERE state = 'failed' AND experiment = ?`, experiment)
      ?.error ?? null
  );
}
