import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import electron from 'electron';
import { BUNDLE_1 } from '../support/bundles';
import { testInOwnApp as test } from './desktop';
import { button, choose, goTo, openExample, queueAndWait, rackbench } from './steps';

const rows = (page) => page.locator('tbody tr');

test('a report and a bundle go out of one workspace, and the bundle into a new one, which the next start opens', async ({
  desktop,
}) => {
  let { page } = desktop;
  await openExample(page, 'Two unequal nodes');
  await queueAndWait(page, 1);
  const bundle = await desktop.exported('mine.rackbundle', () => desktop.menu('export-bundle'));
  expect(await rackbench('verify', bundle)).toBe('Two unequal nodes: 1 run reproduced.\n');

  await goTo(page, 'Compare');
  await button(page, 'Show the latest').click();
  await button(page, 'Report').click();
  await page.getByLabel('Title').fill('Two <nodes>');
  await page.getByLabel('Notes').fill('Kept when closed.');
  await button(page.getByRole('dialog'), 'Close').last().click();
  await button(page, 'Report').click();
  const report = await desktop.exported('two.html', () => button(page, 'Save as HTML').click());
  expect(readFileSync(report, 'utf8')).toMatch(/<h1>Two &#60;nodes.*Kept when closed\..*<svg/s);

  await desktop.willPick('second.rackbench');
  await desktop.menu('new-workspace');
  await expect(page).toHaveTitle('second.rackbench – Rackbench');
  writeFileSync(await desktop.willPick('cut.rackbundle'), readFileSync(bundle).subarray(0, -100));
  await choose(page, button(page, 'Files'), 'Import a bundle');
  await expect(page.getByText(/cut\.rackbundle.*cut short/)).toBeVisible();

  await desktop.drop(bundle);
  await expect(page.getByText('Added 1 experiment, 1 run, and 1 scenario from mine.rackbundle.')).toBeVisible();
  await desktop.drop(bundle);
  await expect(page.getByText('The workspace already has all of mine.rackbundle.')).toBeVisible();
  await expect(rows(page)).toHaveText([/Two unequal nodes/]);

  await desktop.app.close();
  page = await desktop.start(null);
  await expect(page).toHaveTitle('second.rackbench – Rackbench');
});

test('a deleted run can be restored until compacting, and from a backup after it', async ({ desktop }) => {
  const { page } = desktop;
  const messages = await desktop.willDismiss();
  await desktop.drop(BUNDLE_1);
  await expect(page.getByText('Shard 2 of 2 is missing.').first()).toBeVisible();
  await desktop.willPick('backup.rackbench');
  await desktop.menu('back-up');
  await expect.poll(messages).toEqual(['Backed up to backup.rackbench.']);

  for (const name of [/Sweep/, /Trace/]) await button(page.getByRole('row', { name }), 'Delete').click();
  await page.getByLabel('State').selectOption({ label: 'Deleted' });
  await button(page.getByRole('row', { name: /Trace/ }), 'Restore').click();
  await expect(rows(page)).toHaveText([/Sweep/]);
  await desktop.menu('compact');
  await expect(page.getByRole('dialog')).toContainText('1 deleted experiment for good');
  await button(page, 'Compact').click();
  await expect(page.getByText('Compacted the workspace from')).toBeVisible();
  await expect(rows(page)).toHaveCount(0);

  const notes = await desktop.willPick('notes.rackbench');
  writeFileSync(notes, 'notes');
  await desktop.menu('open-workspace');
  await expect.poll(messages).toContain(`${notes} is not a Rackbench workspace.`);
  expect(readFileSync(notes, 'utf8')).toBe('notes');

  await desktop.willPick('backup.rackbench');
  await desktop.menu('open-workspace');
  await expect(page).toHaveTitle('backup.rackbench – Rackbench');
  await goTo(page, 'Runs');
  await expect(rows(page)).toHaveCount(6);
});

test('a second launch shows the first window, with its file', async ({ desktop }) => {
  const isVisible = () =>
    desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((window) => window.isVisible()));
  await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
  const { args, env } = desktop.launch;
  const second = spawn(electron, ['--no-sandbox', resolve('.'), ...args.slice(1), '05-mm1.yaml'], {
    env,
    cwd: join('resources', 'examples'),
  });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect(desktop.page.getByRole('heading', { name: 'M/M/1 queue', level: 1 })).toBeVisible();
  expect(await isVisible()).toEqual([true]);
});
