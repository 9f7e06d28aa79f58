// Long jobs beside short ones, on real worker processes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { BUNDLE_1 } from '../support/bundles';
import { openWorkbench, QUICK, temporaryFolder } from '../support/workbench';
import { call, request, WRITERS } from '../traces/spans';

const CANCELLED = { code: 'cancelled' };
const view = { picks: ['1'] };
const patiently = { timeout: 60_000, interval: 5 };

async function withRun(text = QUICK) {
  const opened = await openWorkbench();
  opened.workbench.queue.start();
  await opened.until(await opened.submit(text), ({ done, runs }) => done === runs);
  return opened;
}

test('a scenario is queued during a fit, and the next fit finds the recording in the same process', async () => {
  const { workbench, held, processesOf, submit } = await openWorkbench();
  const path = join(temporaryFolder(), 'spans.json');
  writeFileSync(path, WRITERS.zipkin(Array.from({ length: 40 }, () => request(30, [call('db', 10, 20)]))));
  const files = [(await workbench.receive('trace', path, 'spans.json')).trace];
  const events = [];
  const fit = (cores) =>
    workbench.call('recordings.fit', { files, known: { cores } }).then(() => events.push('fitted'));

  held.add('fitRecording');
  const fits = [fit({}), fit({ db: 2 })];
  await submit(QUICK).then(() => events.push('queued'));
  held.clear();
  processesOf('fitRecording')[0].release();
  await Promise.all(fits);
  await workbench.call('recordings.keep', { files });
  expect(events).toEqual(['queued', 'fitted', 'fitted']);
  expect(processesOf('fitRecording')).toMatchObject([{ jobs: ['fitRecording', 'fitRecording', 'keepRecording'] }]);
});

test('exports and figures pass a replay and another export, and a replay that is cancelled is killed', async () => {
  const { workbench, held, processesOf } = await withRun();
  const unticked = new AbortController();
  const summary = { view, kind: 'data', data: 'summary', format: 'csv' };
  held.add('playback').add('export');
  const replay = workbench.call('analysis.playback', { view: { ...view, playing: { tasksFrom: 0.5 } } }, unticked);
  const slowExport = workbench.call('export.render', summary);
  held.clear();

  const exported = await workbench.call('export.render', summary);
  expect(await workbench.call('analysis.figure', { view, chart: 'cdf' })).toMatchObject({ kind: 'lines' });
  unticked.abort();
  await expect(replay).rejects.toMatchObject(CANCELLED);
  await vi.waitUntil(() => processesOf('playback')[0].isKilled, patiently);
  processesOf('export')[0].release();
  expect(await slowExport).toEqual(exported);
});

test('the breakdowns and the slow tasks share one process, and so one replay', async () => {
  const { workbench, processesOf } = await withRun();
  await Promise.all([
    workbench.call('analysis.figure', { view, chart: 'breakdown' }),
    workbench.call('analysis.figure', { view, chart: 'breakdown-slowest' }),
    workbench.call('analysis.slowTasks', { view }),
  ]);
  expect(processesOf('figure')).toMatchObject([{ jobs: ['figure', 'figure', 'slowTasks'] }]);
});

test('experiments are numbered in the order of asking, and compacting waits for them', async () => {
  const { workbench, held, processesOf, submit } = await openWorkbench();
  held.add('submit');
  const numbers = Promise.all([submit(QUICK, 'a'), submit(QUICK, 'b'), submit(QUICK, 'c')]);
  const compacted = workbench.call('workspace.compact', {});
  held.clear();
  expect(processesOf('compact')).toEqual([]);
  processesOf('submit')[0].release();
  expect(await numbers).toEqual([1, 2, 3]);
  expect((await compacted).bytesAfter).toBeGreaterThan(0);
});

test('an export that is cancelled while it writes leaves the old file, and spares another export to it', async () => {
  const { workbench } = await withRun(
    'duration: 100ms\nreplications: 4\nnodes: [{ count: 200 }]\nworkload: { rate: 100/s, cpu: 1ms }',
  );
  const folder = temporaryFolder();
  const path = join(folder, 'out.csv');
  const series = { view: comparison.parse(view), kind: 'data', data: 'series', format: 'csv' };
  writeFileSync(path, 'old');
  const cancelHalfway = async (files) => {
    const controller = new AbortController();
    const writing = workbench.exportTo(series, path, controller);
    await vi.waitUntil(() => readdirSync(folder).length === files, patiently);
    controller.abort();
    await expect(writing).rejects.toMatchObject(CANCELLED);
  };
  await cancelHalfway(2);
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['out.csv'], 'old']);

  const shares = [];
  const other = workbench.exportTo(series, path, { onProgress: (share) => shares.push(share) });
  await cancelHalfway(2);
  await other;
  expect([readdirSync(folder), readFileSync(path, 'utf8').slice(0, 4)]).toEqual([['out.csv'], 'run,']);
  expect(shares).toEqual(shares.toSorted());
  expect(shares.at(-1)).toBeGreaterThan(0);
});

test('an import that is cancelled adds nothing, and can be made again', async () => {
  const { workbench, held } = await openWorkbench();
  const controller = new AbortController();
  held.add('importBundle');
  const importing = workbench.receive('bundle', BUNDLE_1, 'b', controller);
  held.clear();
  controller.abort();
  await expect(importing).rejects.toMatchObject(CANCELLED);
  expect((await workbench.receive('bundle', BUNDLE_1, 'b')).imported.added.experiments).toBe(6);
});
