import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { isSerious, violationsOf } from './axe';
import { test } from './desktop';
import { photographer } from './keeping';
import { button, choose, openExample, typeAtEnd } from './steps';

test('from the first screen to an answer for each edit', async ({ desktop }) => {
  const { page, app, folder } = desktop;
  const inspect = async (name) => {
    await photographer(page, folder)(name);
    expect((await violationsOf(page)).filter(isSerious)).toEqual([]);
  };
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1280, 720));
  await expect(page.locator('.example').first()).toBeVisible();
  await expect(page.locator('.example:not(:has(path))')).toHaveCount(0);
  await inspect('first');
  await button(page, /^An example/).press('Enter');
  await page.keyboard.type('POISSON theory m/m/1');
  await expect(page.locator('.example')).toHaveCount(1);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');

  const trial = page.getByRole('region', { name: 'Rough trial' });
  await expect(trial).toContainText(/One replication, the first .* of 1,200 s.*Busiest: server/);
  await typeAtEnd(page, 'sweep: { workload.load: [0.5, 0.9] }');
  await expect(trial).toContainText(/Mean latency[\d.]+ ms−\d\d%/);
  await expect(trial.getByRole('img')).toContainText('Before');
  await trial.getByLabel('Point tried').selectOption({ label: 'load 0.9' });
  await expect(trial).toContainText(/× \d.*Against workload.load 0.5/);
  await expect(page.getByRole('complementary', { name: 'Preview' })).toContainText('one point: load 0.9');
  await inspect('trial');
  const menu = button(trial, "Export the trial's figure");
  const svg = await desktop.exported('trial.svg', () => choose(page, menu, 'Figure as SVG'));
  expect(readFileSync(svg, 'utf8')).toMatch(/>Before<[^]*>Now</);

  await openExample(page, 'A policy of your own');
  await expect(trial).toContainText('runs only once you edit it or ask');
  await button(trial, 'Run a trial').click();
  await expect(trial).toContainText('p99 latency');
  await trial.getByLabel('As you type').uncheck();
  await page.reload();
  await expect(trial.getByLabel('As you type')).not.toBeChecked();
  expect((await page.evaluate(() => window.rackbench.call('experiments.list', {}))).value.total).toBe(0);
});
