import { accessSync, constants, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { DAMAGED, toFailure, WorkbenchError } from '../errors';
import { partialOf } from '../whole-file';
import { APPLICATION_ID } from './identity';
import { MIGRATIONS } from './migrations';
import { loadSqlite, whySqliteDoesNotLoad } from './sqlite';

const LOCK_WAIT_MS = 60_000;
const CHECKPOINT_WAIT_MS = 1000;
/** Checking reads the whole file. In a larger one, damage is reported when it is met. */
const CHECKED_BYTES = 128e6;
const SMALLEST_PAGE = 512;

function codeOf(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

function notOurs(file: string): WorkbenchError {
  return new WorkbenchError('input', `${file} is not a Rackbench workspace.`);
}

/** Waits for another process's lock without blocking this one. */
async function whenUnlocked<Value>(work: () => Value): Promise<Value> {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      await sleep(10);
    }
  }
}

/** One connection to a workspace file. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();
  private lastWrite: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly file: string,
    private readonly sqlite: Sqlite.Database,
  ) {}

  /**
   * Creates or upgrades the file as needed. One that is not ours, is damaged or is from a newer version stays untouched.
   * A worker need not check what its host has checked.
   */
  static async open(file: string, { migrations = MIGRATIONS, checks = true } = {}): Promise<Database> {
    const Connection = loadSqlite();
    let sqlite: Sqlite.Database | undefined;
    try {
      mkdirSync(dirname(file), { recursive: true });
      for (const path of [dirname(file), file].filter(existsSync)) accessSync(path, constants.W_OK);
      const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
      // SQLite would take a file of one byte for an empty one.
      if (size > 0 && size < SMALLEST_PAGE) throw notOurs(file);
      sqlite = new Connection(file, { timeout: 20 });
      const database = new Database(file, sqlite);
      await whenUnlocked(() => database.prepareFile(migrations, checks && size < CHECKED_BYTES));
      return database;
    } catch (error) {
      sqlite?.close();
      if (codeOf(error) === 'SQLITE_NOTADB') throw notOurs(file);
      if (codeOf(error) === 'ERR_DLOPEN_FAILED') throw whySqliteDoesNotLoad(error as Error);
      if (error instanceof WorkbenchError) throw error;
      throw new WorkbenchError('failed', `Cannot open ${file}. ${toFailure(error).message}`);
    }
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.statement(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined;
  }

  /** Call inside `write`. */
  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    return this.statement(sql).run(...values);
  }

  /** Runs `work` in one transaction. Writes take effect in the order in which they were asked for. */
  write<Value>(work: () => Value): Promise<Value> {
    return this.inTurn(() => whenUnlocked(() => this.sqlite.transaction(work).immediate()));
  }

  /** One transaction around work that waits for a file. Nothing else may use this connection meanwhile. */
  streaming<Value>(mode: 'read' | 'write', work: () => Promise<Value>): Promise<Value> {
    const { sqlite } = this;
    return this.inTurn(async () => {
      await whenUnlocked(() => sqlite.exec(mode === 'write' ? 'BEGIN IMMEDIATE' : 'BEGIN'));
      try {
        const value = await work();
        sqlite.exec('COMMIT');
        return value;
      } finally {
        if (sqlite.inTransaction) sqlite.exec('ROLLBACK');
      }
    });
  }

  /** For statements that cannot be part of a transaction. */
  alone(sql: string, ...values: unknown[]): Promise<unknown> {
    return this.inTurn(() => whenUnlocked(() => this.sqlite.prepare(sql).run(...values)));
  }

  /** Changes whenever another connection has written. */
  get dataVersion(): number {
    return this.pragma('data_version');
  }

  /** Leaves everything in the file itself, so that a copy of it alone is whole. */
  async close(): Promise<void> {
    await this.lastWrite;
    try {
      // Only the last connection to close does this unasked, and a worker's may outlast ours.
      this.sqlite.pragma(`busy_timeout = ${CHECKPOINT_WAIT_MS}`);
      this.sqlite.pragma('wal_checkpoint(TRUNCATE)');
    } catch {
      // On a full disk, for one. The log stays, and is read with the file.
    }
    this.sqlite.close();
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.lastWrite.then(work);
    this.lastWrite = done.catch(() => undefined);
    return done;
  }

  private pragma(name: string): number {
    return this.sqlite.pragma(name, { simple: true }) as number;
  }

  private isBlank(): boolean {
    return (
      this.pragma('application_id') + this.pragma('user_version') === 0 && !this.get('SELECT 1 FROM sqlite_schema')
    );
  }

  private statement(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  /** It gets its name only once it is whole, so that a file which looks like a backup is one. */
  private backUpTo(path: string): void {
    const partial = partialOf(path);
    try {
      this.sqlite.prepare('VACUUM INTO ?').run(partial);
      renameSync(partial, path);
    } finally {
      for (const leftover of [partial, `${partial}-journal`]) rmSync(leftover, { force: true });
    }
  }

  private prepareFile(migrations: readonly string[], checks: boolean): void {
    const { sqlite, file } = this;
    const { version, isOurs } = sqlite.transaction(() => ({
      version: this.pragma('user_version'),
      isOurs: this.pragma('application_id') === APPLICATION_ID || this.isBlank(),
    }))();
    if (!isOurs) throw notOurs(file);
    if (version > migrations.length) {
      throw new WorkbenchError('input', `${file} is from a newer Rackbench. Update Rackbench to open it.`);
    }
    if (checks && sqlite.pragma('quick_check(1)', { simple: true }) !== 'ok')
      throw new WorkbenchError('failed', `Cannot open ${file}. ${DAMAGED}`);
    sqlite.pragma('journal_mode = WAL');
    sqlite.pragma('synchronous = NORMAL');
    sqlite.pragma('foreign_keys = ON');
    if (version > 0 && version < migrations.length) this.backUpTo(`${file}.v${version}-${Date.now()}.backup`);

    for (let next = version; next < migrations.length; next++) {
      sqlite
        .transaction(() => {
          // Another process may have got here first.
          if (this.pragma('user_version') > next) return;
          sqlite.exec(migrations[next]);
          sqlite.pragma(`application_id = ${APPLICATION_ID}`);
          sqlite.pragma(`user_version = ${next + 1}`);
        })
        .immediate();
    }
  }
}
