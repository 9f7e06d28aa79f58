import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { expect } from '@playwright/test';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { testInOwnApp as test } from './desktop';
import { button, chart, goTo, openExample, rackbench, typeAtEnd } from './steps';

const KILLS = Number(process.env.KILLS ?? 3);

function sweepFile(folder, name, replications, seed = 1) {
  const file = join(folder, `${name}.yaml`);
  const lines = ['duration: 20s', 'nodes: [{ count: 8 }]', 'workload: { cpu: { type: exponential, mean: 1ms } }'];
  writeFileSync(
    file,
    [...lines, `seed: ${seed}`, `replications: ${replications}`, 'sweep: { workload.load: [0.6, 0.8] }'].join('\n'),
  );
  return file;
}

/** Reads a copy, so that it is the app which recovers the file itself. Gives each finished run's fingerprint and series. */
function finishedRuns(workspace, experiment = 1) {
  const folder = `${workspace}-copy`;
  mkdirSync(folder);
  for (const ending of ['', '-wal'].filter((each) => existsSync(workspace + each)))
    cpSync(workspace + ending, join(folder, `w${ending}`));
  const database = new Sqlite(join(folder, 'w'));
  expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(database.pragma('foreign_key_check')).toEqual([]);
  const runs = database
    .prepare(
      `SELECT point, runs.replication, summary ->> 'fingerprint', bytes FROM runs
      LEFT JOIN results ON results.id = runs.result LEFT JOIN details ON details.result = runs.result
      WHERE experiment = ? AND state = 'done' ORDER BY 1, 2`,
    )
    .raw()
    .all(experiment);
  expect(database.prepare('SELECT done FROM experiments WHERE number = ?').pluck().get(experiment)).toBe(runs.length);
  database.close();
  rmSync(folder, { recursive: true });
  return runs.map(([point, replication, fingerprint, bytes]) => [point, replication, fingerprint, crc32(bytes)].join());
}

async function untilQueueIsDone(page, names, timeout) {
  await goTo(page, 'Queue');
  // Exact, since an experiment under way reads "6 of 60 done".
  for (const name of names)
    await expect(page.getByRole('listitem', { name }).getByText('Done', { exact: true })).toBeVisible({ timeout });
}

test(`a sweep that is killed ${KILLS} times keeps each finished run whole, and ends as an unbroken one`, async ({
  desktop,
}) => {
  test.setTimeout(KILLS * 120_000);
  const file = sweepFile(desktop.folder, 'sweep', 12 * KILLS * availableParallelism());
  const unbroken = join(desktop.folder, 'unbroken.rackbench');
  await rackbench('run', file, '--workspace', unbroken);
  const expected = finishedRuns(unbroken);

  await desktop.drop(file);
  await button(desktop.page, 'Queue run').click();
  await expect(desktop.page.getByRole('region', { name: 'Latest run' })).toContainText('#1');
  const done = () =>
    desktop.page.evaluate(async () => (await window.rackbench.call('queue.state', {})).value.active[0].done);
  let before = [];
  for (const [turn, delay] of fc.sample(fc.noBias(fc.nat(300)), { seed: 1, numRuns: KILLS }).entries()) {
    // Every third kill falls while the app is still recovering, and the others while it saves runs.
    if (turn % 3 !== 1) await expect.poll(done).toBeGreaterThan(before.length);
    await sleep(delay);
    await desktop.kill();
    const kept = finishedRuns(desktop.workspace);
    expect(new Set(kept).difference(new Set(expected)).size).toBe(0);
    expect(new Set(before).difference(new Set(kept)).size).toBe(0);
    expect(kept.length).toBeLessThan(expected.length);
    before = kept;
    await desktop.start();
  }
  expect(before.length).toBeGreaterThan(0);
  await untilQueueIsDone(desktop.page, ['sweep'], KILLS * 60_000);
  await desktop.restart();
  expect(finishedRuns(desktop.workspace)).toEqual(expected);
});

test('the app and two command lines fill one workspace at once', async ({ desktop }) => {
  const { page, folder, workspace } = desktop;
  const files = ['app', 'first', 'second'].map((name, seed) => sweepFile(folder, name, 12, seed));
  const fingerprints = async (file, ...flags) =>
    JSON.parse(await rackbench('run', file, '--json', ...flags)).runs.map((run) => run.fingerprint);
  await desktop.drop(files[0]);
  await button(page, 'Queue run').click();
  await expect(page.getByRole('region', { name: 'Latest run' })).toContainText('#1');
  const together = await Promise.all(files.slice(1).map((file) => fingerprints(file, '--workspace', workspace)));

  // Some of the app's runs may be still to come. Then its chart opens.
  await expect(chart(page, 'sweep')).toBeVisible({ timeout: 90_000 });
  await untilQueueIsDone(page, ['app', 'first', 'second']);
  await desktop.restart();
  together.unshift(finishedRuns(workspace).map((run) => run.split(',')[2]));
  for (const [index, file] of files.entries()) expect(together[index]).toEqual(await fingerprints(file, '--no-save'));
});

test('a page that crashes comes back with its unsaved text', async ({ desktop }) => {
  const { page, app } = desktop;
  await openExample(page, 'M/M/1 queue');
  await typeAtEnd(page, 'seed: unsaved');
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('seed must be a number');
  // Playwright gives up a page that has crashed, so the main process looks.
  await app.evaluate(async ({ BrowserWindow }) => {
    const [{ webContents }] = BrowserWindow.getAllWindows();
    const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await loaded;
  });
  const shown = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(shown).toMatch(/seed:\sunsaved/);
});
