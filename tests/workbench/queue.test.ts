import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PATHS } from '../../src/workbench/paths';
import { commandLine, ENDLESS, openWorkbench, QUICK } from '../support/workbench';

const fingerprints = async (workbench, experiment) =>
  (await workbench.call('runs.list', { experiment })).map(({ summary }) => summary.fingerprint);
const seeded = (seed) => `${QUICK}seed: ${seed}\n`;

test('experiments run in the order of the queue, which can be paused and changed', async () => {
  const { workbench, submit, until, get, processes } = await openWorkbench();
  await workbench.call('queue.pause', { isPaused: true });
  workbench.queue.start();
  for (const seed of [1, 2, 3, 4]) await submit(seeded(seed));
  await workbench.call('queue.move', { experiment: 3, before: 1 });
  await workbench.call('queue.move', { experiment: 1, before: null });
  await workbench.call('queue.pause', { experiment: 2, isPaused: true });
  expect((await workbench.call('queue.state', {})).active.map(({ number, queued }) => [number, queued])).toEqual([
    [3, 1],
    [2, 1],
    [4, 1],
    [1, 1],
  ]);

  await workbench.call('queue.pause', { isPaused: false });
  await until(1, ({ done }) => done === 1);
  expect(
    workbench.database
      .all('SELECT experiment FROM runs WHERE result NOTNULL ORDER BY result')
      .map(({ experiment }) => experiment),
  ).toEqual([3, 4, 1]);
  expect((await get(2)).queued).toBe(1);
  expect(processes.filter(({ jobs }) => jobs.includes('simulate'))).toHaveLength(1);
});

test('a run reports progress, and cancelling it frees its worker', async () => {
  const { workbench, submit, until, get } = await openWorkbench();
  workbench.queue.start();
  const [endless, quick] = [await submit(ENDLESS), await submit(QUICK)];
  await vi.waitUntil(async () => (await workbench.call('queue.state', {})).active[0].progress > 0, { timeout: 60_000 });
  await workbench.call('queue.cancel', { experiment: endless });
  await until(quick, ({ done }) => done === 1);
  expect(await get(endless)).toMatchObject({ cancelled: 1, running: 0, failed: 0 });
  await workbench.call('queue.retry', { experiment: endless });
  expect(await get(endless)).toMatchObject({ cancelled: 0, running: 1 });
});

test('a crashed engine process fails its own run with the reason, and no other', async () => {
  const { workbench, submit, until, processes } = await openWorkbench();
  workbench.queue.start();
  const [endless, quick] = [await submit(ENDLESS), await submit(QUICK)];
  processes.find(({ jobs }) => jobs.includes('simulate')).kill();
  await until(quick, ({ done }) => done === 1);
  expect(await workbench.call('runs.list', { experiment: endless })).toMatchObject([
    { state: 'failed', error: 'The engine process stopped: signal SIGKILL.' },
  ]);
});

test('closing puts a running run back in the queue', async () => {
  const first = await openWorkbench();
  first.workbench.queue.start();
  await first.until(await first.submit(ENDLESS), ({ running }) => running === 1);
  await first.workbench.close();
  expect(await (await openWorkbench(first.workspace)).get(1)).toMatchObject({ queued: 1, running: 0 });
});

test("another host's claim is respected until its lease runs out", async () => {
  const { workbench, submit, until, get } = await openWorkbench();
  const { database } = workbench;
  await submit(QUICK);
  await database.write(() =>
    database.run(`UPDATE runs SET state = 'running', owner = 'elsewhere/1/a', leaseUntil = ?`, Date.now() + 1e6),
  );
  workbench.queue.start();
  await workbench.queue.tick();
  expect(database.get('SELECT owner FROM runs')).toEqual({ owner: 'elsewhere/1/a' });
  await database.write(() => database.run('UPDATE runs SET leaseUntil = 0'));
  await until(1, ({ done }) => done === 1);
  expect((await get(1)).p99).toBeGreaterThan(0);
});

test('a sweep whose host is killed resumes to the same fingerprints', async () => {
  const text = `${QUICK.replace('1s', '150s')}replications: 12\n`;
  const { workbench, workspace, until, get } = await openWorkbench(undefined, 2);
  const { bin, env, folder, write, rackbench } = commandLine(dirname(workspace));
  const host = spawn(process.execPath, [bin, 'run', write('s.yaml', text), '--jobs', '1'], { cwd: folder, env });
  await vi.waitUntil(async () => (await get(1).catch(() => undefined))?.done > 0, { timeout: 60_000, interval: 10 });
  host.kill('SIGKILL');
  await once(host, 'exit');
  expect((await get(1)).done).toBeLessThan(12);

  workbench.queue.start();
  await until(1, ({ done }) => done === 12);
  const { runs } = JSON.parse(rackbench('run', 's.yaml', '--json', '--no-save').stdout);
  expect(await fingerprints(workbench, 1)).toEqual(runs.map(({ fingerprint }) => fingerprint));
});

test('an edited experiment reuses the runs that did not change, which outlive the original', async () => {
  const { workbench, submit, until, get } = await openWorkbench();
  workbench.queue.start();
  await until(await submit(`${QUICK}replications: 2\nsweep: { workload.load: [0.3, 0.4] }`), ({ done }) => done === 4);
  const before = await fingerprints(workbench, 1);
  const edited = await submit(
    `name: Renamed\n${QUICK.replace('1s', '1000ms')}replications: 3\nsweep: { workload.load: [0.4, 0.6] }`,
  );
  await until(edited, ({ done }) => done === 6);
  await workbench.call('experiments.delete', { experiments: [1] });
  await workbench.call('workspace.compact', {});

  expect((await get(edited)).reused).toBe(2);
  expect((await fingerprints(workbench, edited)).slice(0, 2)).toEqual(before.slice(2));
  expect(workbench.database.get('SELECT count(*) AS kept FROM details')).toEqual({ kept: 6 });
  expect((await get(await submit(`${seeded(2)}sweep: { workload.load: [0.4] }`))).reused).toBe(0);
});

test('the command line takes only its own runs, and the app hears of them', async () => {
  const { workbench, workspace, submit, get } = await openWorkbench();
  await submit(ENDLESS);
  const { write, rackbench } = commandLine(dirname(workspace));
  expect(rackbench('run', write('s.yaml', QUICK)).status).toBe(0);
  expect(
    await new Promise((resolve) => workbench.onChange((topics) => topics.includes('comparisons') && resolve(topics))),
  ).toContain('runs');
  expect([(await get(1)).queued, (await get(2)).done]).toEqual([1, 1]);
});

test('a worker ends on an unhandled rejection, even where its runtime would only warn', async () => {
  const rejecting = 'data:text/javascript,setTimeout(() => Promise.reject(new Error("Lost.")), 2000)';
  const child = fork(PATHS.worker, {
    execArgv: ['--unhandled-rejections=warn', '--import', rejecting],
    stdio: 'ignore',
  });
  onTestFinished(() => child.kill());
  expect(await once(child, 'exit')).toEqual([1, null]);
}, 60_000);
