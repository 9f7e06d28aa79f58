// What is typed is kept, and what is shown is what is exported. The same in the desktop app and in a browser.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { readCsv } from '../support/files';
import { shop } from '../support/shop';
import { button, chart, choose, goTo, openExample, rackbench, replaceText } from './steps';

const editor = (page) => page.locator('.view-lines');

export async function editSafely(page, shoot) {
  await openExample(page, 'Two unequal nodes');
  const trial = page.getByRole('region', { name: 'Rough trial' });
  await editor(page).click();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.press('End');
  await page.keyboard.type(': take 2');
  await button(page, 'Rename').click();
  await page.keyboard.type('Renamed');
  await page.keyboard.press('Enter');
  await expect(editor(page)).toContainText(/^name:\sRenamed.*description/);

  await replaceText(page, 'oops');
  await expect(page.getByText('Kept in the workspace')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('a scenario is a mapping');
  await page.reload();
  await button(page, 'Earlier versions').click();
  await expect(page.getByLabel('Its text')).toContainText('name: Renamed');
  await shoot('versions');
  await button(page, 'Restore this version').click();
  await expect(editor(page)).toContainText(/^name:\sRenamed.*description/);

  await replaceText(
    page,
    'duration: 20s\nnodes: [{}]\nworkload:\n  cpu: { type: exponential, mean: 1ms }\n  load: 0.8',
  );
  await expect(trial).toContainText('Busiest: node');
  // A burst of typing ends after four seconds.
  await page.waitForTimeout(4200);
  await page.keyboard.press('Backspace');
  await page.keyboard.type('7');
  await expect(trial).toContainText(/Mean latency[\d.]+ ms−3\d%/);
  await page.keyboard.type('5');
  await expect(trial).toContainText(/Mean latency[\d.]+ ms−[12]\d%.*Against workload.load 0.8/);
  expect((await trial.getByRole('img').boundingBox()).width).toBeGreaterThan(300);
  await shoot('burst');

  const script = (line) =>
    `duration: 1s\nnodes: [{}]\nworkload: { load: 0.5, cpu: 1ms }\ndispatcher:\n  policy:\n    type: script\n    code: |\n      ${line}\n      function pick(nodes) { return all[0]; }`;
  const problems = page.getByRole('list', { name: 'Problems' });
  await replaceText(page, script('let all;'));
  await expect(problems).toContainText(/script failed here.*9:7/);
  await button(page, 'Queue run').click();
  await expect(page.getByRole('region', { name: 'Latest run' })).toContainText('script failed');
  await replaceText(page, script('let all = [0];'));
  await expect(trial).toContainText('Mean latency');
  await expect(problems).toBeHidden();
}

/** `exported` runs an action that exports under a name, and gives the file's path. */
export async function compareTruly(page, shoot, { folder, workspace, exported }) {
  const others = { model: 'executors', duration: '20s', clients: [{ gap: '1s', work: '500ms' }], executors: [{}] };
  for (const [name, scenario] of [
    ['Least', shop('least-request')],
    ['Plain', shop()],
    ['Jobs', others],
  ]) {
    writeFileSync(join(folder, 'scenario.json'), JSON.stringify({ name, ...scenario }));
    await rackbench('run', join(folder, 'scenario.json'), '--workspace', workspace, '--jobs', '1');
  }
  await goTo(page, 'Compare');
  const box = (name) => page.getByRole('checkbox', { name: new RegExp(`^${name}`) });
  const select = (label, option) => page.getByLabel(label, { exact: true }).selectOption({ label: option });
  const retitle = async (title) => {
    await button(chart(page, 'latency'), 'Edit the figure').click();
    await page.getByRole('dialog').getByLabel('Title', { exact: true }).fill(title);
    await page.keyboard.press('Escape');
    await expect(chart(page, 'latency')).toContainText(title);
  };
  await box('Least').click();
  await box('Plain').click();
  await expect(chart(page, 'latency')).toContainText('by client');
  await select('Baseline', 'Least');
  await expect(page.getByRole('region', { name: /^Difference/ })).toContainText(/Plain: bots\s*Least: bots/);
  await page.getByLabel("Show the scenarios' diff").check();
  await expect(page.getByLabel('To', { exact: true }).locator(':checked')).toHaveText('Plain');

  for (const name of ['app', 'db']) {
    await select('Show', `Service ${name}`);
    await expect(chart(page, 'latency')).toContainText(`service ${name}`);
    await retitle(`Mine of ${name}`);
  }
  const data = await exported('data.csv', () => choose(page, button(page, 'Export data'), 'Summary of each run'));
  expect(new Set(readCsv(data).map(({ scope }) => scope))).toEqual(new Set(['cluster', 'node', 'client', 'service']));
  await select('Show', 'Every service');
  await expect(chart(page, 'latency')).toContainText('by service');
  await shoot('every-service');
  await select('Show', 'Whole system');
  await expect(chart(page, 'latency').getByRole('heading')).toHaveText('Latency');
  await retitle('Least beats plain');
  await button(page, 'Report').click();
  await page.getByLabel('Notes').fill('Use least.');
  const report = await exported('report.html', () => button(page, 'Save as HTML').click());
  expect(readFileSync(report, 'utf8')).toMatch(/Least beats plain[^]*Mine of app[^]*Mine of db/);

  await button(page, 'Time spent').click();
  await page.getByRole('group', { name: 'Among the slowest' }).getByRole('button').first().waitFor();
  const [, number] = /Request (\d+)/.exec(await chart(page, 'waterfall').getByRole('heading').textContent());
  const finding = await chart(page, 'waterfall').locator('.finding').textContent();
  await page.getByLabel('Request to open, by number').fill(number);
  await page.keyboard.press('Enter');
  await expect(chart(page, 'waterfall').getByRole('heading')).not.toContainText('slowest');
  await expect(chart(page, 'waterfall').locator('.finding')).toHaveText(finding);
  await shoot('slowest');
  await button(page, 'Over time').click();

  await button(page, 'Play it back').click();
  await button(page, 'Fill the window').click();
  await page.mouse.click(500, 400);
  await page.keyboard.press('Escape');
  await button(page, 'Fill the window').waitFor();
  await button(page, 'Close the playback').click();

  await goTo(page, 'Runs');
  await button(page.getByRole('row', { name: /Plain/ }), /^Delete/).click();
  await button(page, 'Undo').click();
  await expect(page.getByRole('row', { name: /Plain/ })).toBeVisible();
  await goTo(page, 'Compare');
  await expect(box('Plain')).toBeChecked();

  for (const name of ['Least', 'Plain', 'Jobs']) await box(name).click();
  await expect(chart(page, 'latency').getByRole('img')).toHaveAccessibleName('Latency; Jobs');
  await button(page, 'Report').click();
  await expect(page.getByLabel('Notes')).toHaveValue('');
  await page.keyboard.press('Escape');
  await shoot('other-runs');
  await button(page.getByRole('region', { name: 'Unsaved edits' }), /^Least beats plain/).click();
  await expect(chart(page, 'latency').getByRole('img')).toHaveAccessibleName('Least beats plain; Least; Plain');
}
