import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './desktop';
import { ENDLESS, overlayAndExport, queueTwoAndCancelAThird } from './main-path';
import { button, goTo, openExample, replaceText, typeAtEnd } from './steps';

test('from an example to exported files, across a restart', async ({ desktop }) => {
  await queueTwoAndCancelAThird(desktop.page);
  await desktop.menu('theme:dark');
  await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1300, 800));
  await expect(desktop.page.locator('html')).toHaveCSS('color-scheme', 'dark');

  const page = await desktop.restart();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  expect(await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize())).toEqual([
    1300, 800,
  ]);
  await overlayAndExport(page, desktop.folder, (name, action) => desktop.exported(name, action));
});

test('killing the app loses no edit and requeues its run; a killed engine fails only its run', async ({ desktop }) => {
  await openExample(desktop.page, 'M/M/1 queue');
  await replaceText(desktop.page, ENDLESS);
  await button(desktop.page, 'Queue run').click();
  await expect(desktop.page.getByRole('region', { name: 'Latest run' })).toContainText('Running');
  await typeAtEnd(desktop.page, 'seed: unsaved');
  await expect(desktop.page.getByRole('list', { name: 'Problems' })).toContainText('seed must be a number');
  await desktop.kill();

  const page = await desktop.start();
  await expect(page.locator('.view-lines')).toContainText('seed: unsaved');
  await goTo(page, 'Queue');
  const item = page.getByRole('listitem', { name: 'Endless' });
  await expect(item).toContainText('Running');

  const engines = () =>
    desktop.app.evaluate(({ app }) =>
      app
        .getAppMetrics()
        .filter(({ name }) => name === 'Rackbench engine')
        .map(({ pid }) => pid),
    );
  await expect.poll(engines).toHaveLength(1);
  process.kill((await engines())[0], 'SIGKILL');
  await expect(item).toContainText('The engine process stopped');
  await button(item, 'Retry').click();
  await expect(item).toContainText('Running');
});

test('the editor completes, explains, opens and saves; the page has no other powers', async ({ desktop }) => {
  const { page } = desktop;
  const file = await desktop.willPick('mine.yaml');
  const original = 'duration: 1s\nnodes: [{ name: big }]\nworkload: { load: 0.5, cpu: 1ms }\n';
  writeFileSync(file, original);
  await desktop.menu('open');
  // Monaco drops a hover when the editor is laid out again, as it is while it loads.
  await expect(async () => {
    await page.mouse.move(0, 0);
    await page.locator('.view-line').getByText('duration').hover();
    await expect(page.getByText('Simulated time, warm-up included.')).toBeVisible({ timeout: 3000 });
  }).toPass({ timeout: 40_000 });

  const suggestions = page.locator('.suggest-widget');
  await typeAtEnd(page, 'repl');
  await expect(suggestions).toContainText('replications');
  await replaceText(page, `${original}replications: 2\nsweep:\n  `);
  await page.keyboard.type('nodes.big.sp');
  await expect(suggestions).toContainText('nodes.big.speed');
  await page.keyboard.press('Enter');
  await page.keyboard.type('1, 2, 3');
  await expect(page.getByRole('complementary', { name: 'Preview' })).toContainText('6 (3 points × 2)');

  await expect(page.getByText('mine.yaml, edited')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+S');
  await expect(page.getByText('Saved mine.yaml.')).toBeVisible();
  expect(readFileSync(file, 'utf8')).toContain('sweep:\n  nodes.big.speed: [1, 2, 3]');

  expect(await page.evaluate(() => [typeof require, typeof process, window.open('rackbench://app/')])).toEqual([
    'undefined',
    'undefined',
    null,
  ]);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
});

test('the queue can be paused and reordered, and runs labelled, searched, deleted and brought back', async ({
  desktop,
}) => {
  const { page } = desktop;
  await desktop.menu('pause');
  for (const name of ['Two unequal nodes', 'Two nodes, slow network']) {
    await openExample(page, name);
    await button(page, 'Queue run').click();
    await expect(page.getByRole('region', { name: 'Latest run' })).toContainText('Paused');
  }
  await page.keyboard.press('ControlOrMeta+2');
  const waiting = page.getByRole('list', { name: 'Waiting and running' }).getByRole('listitem');
  await button(waiting.last(), 'Move up').click();
  await expect(waiting.first()).toContainText('slow network');
  await waiting.first().dragTo(waiting.last());
  await expect(waiting.last()).toContainText('slow network');
  await button(page, 'Resume the queue').click();
  await expect(waiting).toHaveCount(0);

  await goTo(page, 'Runs');
  await button(page.getByRole('row', { name: /#1/ }), 'Rename, tag or annotate').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('<img src=x>');
  await page.getByRole('textbox', { name: 'Tags' }).fill('paper, <b>');
  await button(page, 'Save').click();
  await page.getByRole('textbox', { name: 'Search' }).fill('paper');
  await expect(page.locator('tbody tr')).toHaveText([/<img src=x>\s*#1\s*paper\s*<b>/]);

  await button(page, '<img src=x>').click();
  await page.getByLabel('Show', { exact: true }).selectOption({ label: 'Whole cluster' });
  await page.getByRole('img', { name: 'CPU queue; <img src=x>' }).hover();
  await expect(page.locator('.readout')).toContainText('<img src=x>');
  await expect(page.locator('main img')).toHaveCount(0);

  await button(page, 'All runs').click();
  await button(page, 'Delete').click();
  await expect(page.getByText('No run matches')).toBeVisible();
  await button(page, 'Undo').click();
  await expect(page.locator('tbody tr')).toHaveText([/<img src=x>/]);
});
