// Slips of the hand, and going back, which must cost nothing in either host.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ENDLESS } from './main-path';
import { button, goTo, openExample, rackbench, replaceText, typeAtEnd } from './steps';

const editor = (page) => page.locator('.view-lines');
const row = (page, number) => page.getByRole('row', { name: new RegExp(`#${number}(?![.\\d])`) });

/** As slow as a hand, so that the first click has had its effect by the second. */
async function doubleClick(page, target) {
  await target.click();
  await page.waitForTimeout(300);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.waitForTimeout(300);
}

/** Gives a function that checks each theme, and outside CI leaves a screenshot of it in `folder`, to be looked at. */
export function photographer(page, folder) {
  return async (name) => {
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme);
      if (process.env.CI) continue;
      await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), animations: 'disabled' });
    }
  };
}

export async function keepScenarios(page, shoot) {
  const listed = page.getByRole('complementary', { name: 'Your scenarios' }).getByRole('listitem');
  await openExample(page, 'M/M/1 queue');
  await doubleClick(page, button(page, 'Duplicate'));
  await expect(listed).toHaveText(['M/M/1 queue (copy)', 'M/M/1 queue']);
  await typeAtEnd(page, '# second');
  await button(page, 'Rename').click();
  await page.keyboard.type('M/M/1 queue');
  await shoot('renaming');
  await page.keyboard.press('Enter');
  await expect(listed).toHaveText([/^M\/M\/1 queue2 of 2 · /, /^M\/M\/1 queue1 of 2 · /]);
  await expect(editor(page)).not.toContainText('copy');

  await doubleClick(page, button(page, 'Remove from the list'));
  await expect(listed).toHaveCount(1);
  await button(page, 'Remove from the list').click();
  await expect(button(page, 'Undo')).toHaveCount(2);
  await button(page, 'Removed 2').click();
  await expect(page).toHaveURL(/#\/scenarios\/removed$/);
  await page.reload();
  const removed = page.getByRole('list', { name: 'Removed scenarios' }).getByRole('listitem');
  await expect(removed).toHaveCount(2);
  await shoot('removed');
  await button(removed.filter({ hasText: '# second' }), 'Restore').click();
  await expect(editor(page)).toContainText('# second');
}

/** Leaves experiments 1 and 2 cancelled. */
export async function keepQueue(page, shoot) {
  await replaceText(page, `${ENDLESS}replications: 99`);
  await doubleClick(page, button(page, 'Queue run'));
  await expect(page.getByRole('region', { name: 'Latest run' })).toContainText('#1');
  await button(page, 'Keyboard shortcuts').click();
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Enter');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await button(page, 'Queue run').click();
  await expect(page.getByRole('region', { name: 'Latest run' })).toContainText('#2');

  await goTo(page, 'Runs');
  await doubleClick(page, button(row(page, 2), 'Delete'));
  await expect(page.locator('tbody tr')).toHaveText([/#1/]);
  await button(page, 'Undo').last().click();
  await expect(row(page, 2)).toContainText('Waiting');

  await goTo(page, 'Queue');
  const waiting = page.getByRole('list', { name: 'Waiting and running' }).getByRole('listitem');
  await expect(waiting).toHaveCount(2);
  await button(page, 'Pause the queue').click();
  await expect(waiting.first()).toContainText('Pausing after');
  await expect(page.getByRole('main')).not.toContainText('left');
  await shoot('paused');
  await doubleClick(page, button(waiting.first(), 'Cancel'));
  await expect(waiting).toHaveText([/#2/]);
  await button(waiting, 'Cancel').click();
  await button(page, 'Clear this list').click();
}

const FLAKY = `name: Überlast with a flaky script
duration: 100ms
replications: 6
nodes: [{ count: 2 }]
workload: { load: 0.5, cpu: 1ms }
dispatcher:
  policy:
    type: script
    code: |
      let calls = 0;
      function pick(view) { if (calls++ === 0 && Math.random() < 0.6) throw new Error('unlucky'); return 0; }
`;

/** `back` goes back as the host's user does. */
export async function keepRuns(page, shoot, { folder, workspace, back }) {
  writeFileSync(join(folder, 'flaky.yaml'), FLAKY);
  const running = rackbench('run', join(folder, 'flaky.yaml'), '--set', 'workload.load=0.25', '--workspace', workspace);
  await expect(running).rejects.toThrow('unlucky');
  await goTo(page, 'Runs');
  await expect(row(page, 3)).toContainText('unlucky');
  await button(row(page, 1), 'Retry').click();
  await expect(row(page, 1)).toContainText('Paused');

  await button(row(page, 3), 'Rename, tag or annotate').click();
  await page.getByRole('textbox', { name: 'Note' }).fill('Worth keeping');
  await page.getByRole('textbox', { name: 'Tags' }).fill('x'.repeat(201));
  await page.mouse.click(20, 400);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText([/limit is 200/, /Save or discard/]);
  await shoot('labels');
  await page
    .getByRole('textbox', { name: 'Tags' })
    .fill('a rather long first tag, camera-ready, rebuttal, baseline, overload, final');
  await button(page, 'Save').click();
  await expect(row(page, 3)).toContainText('Worth keeping');
  const name = button(page, 'Überlast with a flaky script');
  expect(await name.evaluate((element) => element.clientWidth / element.scrollWidth)).toBeGreaterThan(0.9);

  await page.getByLabel('Select all').check();
  await button(page, /^Runs of Überlast/).click();
  await page.getByRole('textbox', { name: 'Search' }).fill('flaky überlast');
  await page.getByLabel('Tag', { exact: true }).selectOption({ label: 'final' });
  await expect(page.getByText('2 ticked rows not in view')).toBeVisible();
  await shoot('runs');
  await name.click();
  await expect(page.getByText(/#3 · [1-5] of 6 replications/)).toBeVisible();
  const scrolled = page.locator('main .pane > .scroll');
  await expect(scrolled.locator('canvas').first()).toBeVisible();
  await shoot('run');
  await page.getByLabel('Smooth').selectOption({ label: '4 buckets' });
  await scrolled.evaluate(
    (element) => new Promise((resolve) => ((element.onscrollend = resolve), (element.scrollTop = 500))),
  );
  await page.reload();
  await expect(scrolled).toHaveJSProperty('scrollTop', 500);
  await expect(page.getByLabel('Smooth').locator('option:checked')).toHaveText('4 buckets');
  await button(page, 'Add to Compare').click();
  await expect(page).toHaveURL(/#\/compare$/);
  await goTo(page, 'Queue');
  await goTo(page, 'Compare');
  await button(page, 'Clear').click();
  await back();
  await expect(page).toHaveURL(/#\/queue$/);
  await back();
  await expect(page.getByRole('checkbox', { name: /Überlast/ })).toBeChecked();
  await back();
  await button(page, 'Open its scenario').click();
  await expect(editor(page)).toContainText('load: 0.25');
  await back();
  await expect(button(page, 'Open its scenario')).toBeVisible();
  await back();
  await expect(page.getByRole('textbox', { name: 'Search' })).toHaveValue('flaky überlast');
  await expect(page.getByRole('row', { name: /Replication 5/ }).last()).toBeVisible();

  await button(page, 'Delete the selected experiments').click();
  await page.getByRole('textbox', { name: 'Search' }).fill('');
  await expect(page.locator('tbody tr')).toHaveText([/#2/, /#1/]);
  await expect(page).not.toHaveURL(/tag=/);
}
