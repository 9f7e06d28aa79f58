// Names, tags and notes that two windows, or two workspaces, edit at once.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { comparison } from '../../src/analysis/comparison';
import { openWorkbench, QUICK, temporaryFolder } from '../support/workbench';

const label = ({ workbench }, labels) => workbench.call('experiments.label', { experiment: 1, ...labels });

async function bundled({ workbench }) {
  const path = join(temporaryFolder(), 'b.rackbundle');
  await workbench.exportTo({ kind: 'bundle', format: 'rackbundle', view: comparison.parse({}) }, path);
  return path;
}

const take = async ({ workbench }, path) => (await workbench.receive('bundle', path, 'b')).imported;

test('two dialogs that were opened together keep both edits', async () => {
  const opened = await openWorkbench();
  await opened.submit(QUICK, 'Run');
  const was = await label(opened, { name: 'Run', tags: ['old', 'kept'], note: 'Start.' });
  await label(opened, { name: 'Renamed', tags: ['kept', 'first'], note: 'Start. First.', was });
  expect(await label(opened, { ...was, tags: ['old', 'kept', 'second'], note: 'Start. Second.', was })).toEqual({
    name: 'Renamed',
    tags: ['kept', 'second', 'first'],
    note: 'Start. First.\n\nSecond.',
  });
});

test("an import takes newer labels, keeps the workspace's own, and says which", async () => {
  const [from, to] = [await openWorkbench(), await openWorkbench()];
  await from.submit(QUICK, 'Run');
  const first = await bundled(from);
  expect((await take(to, first)).notes).toEqual([]);
  await label(to, { name: 'Run', tags: ['mine'], note: 'Mine.' });
  await sleep(2);
  await label(from, { name: 'Final', tags: ['paper'], note: 'Theirs.' });

  expect((await take(to, await bundled(from))).notes).toEqual([expect.stringContaining('now has the name “Final”')]);
  const merged = { name: 'Final', tags: ['paper', 'mine'], note: 'Mine.\n\nTheirs.' };
  expect(await to.get(1)).toMatchObject(merged);
  expect((await take(to, first)).notes).toEqual([
    expect.stringContaining('keeps its labels. The bundle has the name “Run”'),
  ]);
  expect(await to.get(1)).toMatchObject(merged);
});

test('an import keeps scenarios whose texts are equal, once each', async () => {
  const [from, to] = [await openWorkbench(), await openWorkbench()];
  for (const name of ['A', 'B', 'B']) await from.workbench.call('scenarios.create', { name, text: QUICK });
  await to.workbench.call('scenarios.create', { name: 'A', text: QUICK });
  const path = await bundled(from);
  expect([(await take(to, path)).added.scenarios, (await take(to, path)).added.scenarios]).toEqual([2, 0]);
});

test('a later tag elsewhere does not undo a rename', async () => {
  const [from, to] = [await openWorkbench(), await openWorkbench()];
  await from.submit(QUICK, 'Run');
  await take(to, await bundled(from));
  await label(to, { name: 'Final', tags: [], note: '' });
  await sleep(2);
  await label(from, { name: 'Run', tags: ['paper'], note: '' });
  await take(to, await bundled(from));
  expect(await to.get(1)).toMatchObject({ name: 'Final', tags: ['paper'] });
});

test('comparisons do not multiply as bundles go back and forth', async () => {
  const sides = [await openWorkbench(), await openWorkbench()];
  await sides[0].submit(QUICK, 'Run');
  await take(sides[1], await bundled(sides[0]));
  for (const [side, { workbench }] of sides.entries())
    await workbench.call('comparisons.save', { name: 'Fig', view: { picks: ['1'], report: { note: `${side}` } } });
  for (const side of [0, 1, 0, 1]) await take(sides[side], await bundled(sides[1 - side]));
  for (const { workbench } of sides)
    expect((await workbench.call('comparisons.list', {})).map(({ name }) => name)).toEqual(['Fig', 'Fig (2)']);
});

test('a comparison says which of its experiments are deleted', async () => {
  const { workbench, submit } = await openWorkbench();
  await submit(QUICK, 'Run');
  await workbench.call('experiments.delete', { experiments: [1] });
  expect((await workbench.call('analysis.report', { view: { picks: ['1.0'] } })).deleted).toEqual([1]);
});
