import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/workbench/store/database';
import { FinishedRuns } from '../../src/workbench/store/finished-runs';
import { MIGRATIONS } from '../../src/workbench/store/migrations';
import { readScenario } from '../../src/scenario/read';
import { run } from '../support/scenarios';
import { openWorkbench, QUICK, temporaryFolder } from '../support/workbench';

describe('opening a file', () => {
  const fileIn = (folder = temporaryFolder()) => ({ folder, file: join(folder, 'w.rackbench') });
  const later = [...MIGRATIONS, 'CREATE TABLE added (id INTEGER)'];

  test('an older workspace is backed up, then upgraded', async () => {
    const { folder, file } = fileIn();
    const old = await Database.open(file);
    await old.write(() => old.run(`INSERT INTO settings VALUES ('kept', '1')`));
    await old.close();
    const upgraded = await Database.open(file, { migrations: later });
    expect([upgraded.all('SELECT * FROM added'), upgraded.all('SELECT key FROM settings')]).toEqual([
      [],
      [{ key: 'kept' }],
    ]);
    await upgraded.close();
    const backup = new Sqlite(
      join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.backup')),
      ),
    );
    expect(backup.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
    backup.close();
  });

  test('a backup that fails leaves no file that looks like one', async () => {
    const { folder, file } = fileIn();
    const old = await Database.open(file);
    // The copy fails on a table that it cannot make again.
    await old.write(() => old.run('CREATE TABLE odd (value TEXT)'));
    await old.close();
    const raw = new Sqlite(file).unsafeMode();
    raw.exec(
      `PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE TABLE odd (value TEXT COLLATE lost)' WHERE name = 'odd'`,
    );
    raw.close();
    await expect(Database.open(file, { migrations: later })).rejects.toThrow('Cannot open');
    expect(readdirSync(folder)).toEqual([basename(file)]);
  });

  test('a migration that fails leaves the version as it was', async () => {
    const { file } = fileIn();
    await expect(
      Database.open(file, { migrations: [...MIGRATIONS, 'CREATE TABLE added (id INTEGER); nonsense'] }),
    ).rejects.toThrow('Cannot open');
    await (await Database.open(file, { migrations: later })).close();
  });

  test.each([
    [
      'from a newer version',
      async (file) => (await Database.open(file, { migrations: later })).close(),
      'newer Rackbench',
    ],
    [
      'of another program',
      (file) => new Sqlite(file).exec('CREATE TABLE theirs (id)').close(),
      'not a Rackbench workspace',
    ],
    ['of text', (file) => writeFileSync(file, QUICK.repeat(20)), 'not a Rackbench workspace'],
  ])('a file %s is refused untouched', async (_, make, message) => {
    const { file } = fileIn();
    await make(file);
    const before = readFileSync(file);
    await expect(Database.open(file)).rejects.toThrow(message);
    expect(readFileSync(file).equals(before)).toBe(true);
  });

  test("a write waits for another connection's lock without blocking", async () => {
    const { file } = fileIn();
    const database = await Database.open(file);
    const other = new Sqlite(file).exec('BEGIN IMMEDIATE');
    setTimeout(() => other.exec('COMMIT').close(), 100);
    expect((await database.write(() => database.run(`INSERT INTO settings VALUES ('a', '1')`))).changes).toBe(1);
    await database.close();
  });
});

test('a stored run reads back exactly as the engine made it', async () => {
  const { workbench, submit, until } = await openWorkbench();
  workbench.queue.start();
  await until(await submit(QUICK), ({ done }) => done === 1);
  const [stored] = new FinishedRuns(workbench.database).picked(['1']);
  const { summary, members, histogram, series } = run(readScenario(QUICK).plan.points[0].settings);
  expect(stored.summary).toMatchObject(summary);
  expect(stored.details()).toEqual({ members, histogram, series });
});

test('scenarios, labels and comparisons outlast the process, and text stays text', async () => {
  const hostile = `'); DROP TABLE runs; --`;
  const first = await openWorkbench();
  const scenario = await first.workbench.call('scenarios.create', { name: hostile, text: 'one' });
  await first.workbench.call('scenarios.update', {
    id: scenario.id,
    was: scenario,
    now: { ...scenario, text: 'not: [valid' },
  });
  await first.submit(QUICK, 'plain');
  await first.workbench.call('experiments.label', {
    experiment: await first.submit(QUICK),
    name: hostile,
    tags: ['100%'],
    note: 'Noted',
  });
  await first.workbench.call('comparisons.save', {
    name: hostile,
    view: { picks: ['2'], styles: { latency: { title: 'Mine' } } },
  });
  await first.workbench.close();

  const { workbench } = await openWorkbench(first.workspace);
  const found = async (query) => (await workbench.call('experiments.list', query)).rows.map(({ number }) => number);
  expect(await workbench.call('scenarios.list', {})).toEqual([
    { id: 1, name: hostile, text: 'not: [valid', file: null, editedAt: expect.any(Number) },
  ]);
  expect(await workbench.call('comparisons.list', {})).toMatchObject([
    { name: hostile, view: { figures: [{ chart: 'latency', title: 'Mine' }] } },
  ]);
  for (const query of [{ search: hostile }, { search: '%' }, { search: 'noted' }, { search: '#2' }, { tag: '100%' }])
    expect(await found(query)).toEqual([2]);
  expect(await found({ sort: 'name', isDescending: true })).toEqual([1, 2]);
});

test('calls are checked, and every failure has one shape', async () => {
  const { workbench } = await openWorkbench();
  const refused = (message) => ({ ok: false, error: { code: 'input', message: expect.stringContaining(message) } });
  expect(await workbench.reply('constructor', {})).toEqual(refused('no method'));
  expect(await workbench.reply('experiments.list', { sort: 'name; --' })).toEqual(refused('sort'));
  expect(
    await workbench.reply('experiments.submit', { name: 'a', text: `${QUICK}sweep: { workload.cpu: [1ms, 2] }` }),
  ).toEqual(refused('a:4:30'));
  expect((await workbench.call('experiments.list', {})).total).toBe(0);
});
