// Files that released versions wrote. They are never made again: every later version must open them as they are.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { BUNDLE_1 } from '../support/bundles';
import { openWorkbench, temporaryFolder } from '../support/workbench';

test.each([
  ['the workspace of version 2', 'tests/fixtures/version-2.rackbench.gz'],
  ['the bundle of version 1', BUNDLE_1],
])('%s opens whole', async (_, fixture) => {
  const workspace = join(temporaryFolder(), 'w.rackbench');
  if (fixture.endsWith('.gz')) writeFileSync(workspace, gunzipSync(readFileSync(fixture)));
  const { workbench, get, submit, until } = await openWorkbench(workspace);
  if (!fixture.endsWith('.gz')) await workbench.receive('bundle', fixture, 'fixture');

  expect((await workbench.call('experiments.list', { isDescending: false })).rows).toMatchObject([
    { name: 'Sweep', done: 4, tags: ['paper'], note: 'Kept' },
    { name: 'Trace', done: 1, mean: expect.closeTo(0.08 / 3, 9) },
    { name: 'Executors', done: 1 },
    { name: 'Script', done: 1, failed: 1 },
    { name: 'Shards', done: 1, missingShards: [2] },
    { name: 'Search', done: 6, isSearch: true },
  ]);
  expect(await workbench.call('scenarios.list', {})).toMatchObject([{ name: 'Draft', text: 'duration: unfinished' }]);
  const [{ name, view }] = await workbench.call('comparisons.list', {});
  const { base64 } = await workbench.call('export.render', { view, kind: 'figure', chart: 'latency', format: 'svg' });
  expect([name, atob(base64)]).toEqual(['Figure 1', expect.stringContaining('An edited title')]);
  const { tables } = await workbench.call('analysis.report', { view: { picks: ['1', '2', '3', '4', '5', '6'] } });
  expect(tables.answers.columns[2].cells).toEqual([{ text: 'Met at 2, and missed at 1.' }]);

  workbench.queue.start();
  const again = await submit(`${(await get(2)).text}seed: 5\n`);
  await until(again, ({ done }) => done === 1);
  expect((await get(again)).mean).toBeCloseTo(0.08 / 3, 9);
});
