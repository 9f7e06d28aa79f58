import { expect } from '@playwright/test';
import { test } from './desktop';
import { button, goTo, openExample, replaceText, typeAtEnd } from './steps';

const HEAD = 'duration: 1s\nnodes:\n  - name: n\n    cores: 2\nworkload: { load: 0.5, cpu: 1ms }\n';

/** The editor's lines, which Monaco keeps in no order. */
function textOf(page) {
  return page.locator('.view-line').evaluateAll((lines) =>
    lines
      .sort((a, b) => a.offsetTop - b.offsetTop)
      .map((line) => line.textContent.replaceAll('\u00a0', ' '))
      .join('\n'),
  );
}

test('the editor helps with the commonest mistakes', async ({ desktop }) => {
  const { page } = desktop;
  const { keyboard } = page;
  const problems = page.getByRole('list', { name: 'Problems' });
  const suggestion = page.locator('.suggest-widget.visible .monaco-list-row.focused');
  const expectText = (text) => expect.poll(() => textOf(page)).toBe(text);
  await openExample(page, 'A policy of your own');

  await test.step('a script is highlighted, and the YAML after it too', async () => {
    const colorOf = (word) =>
      page
        .locator('.view-line')
        .getByText(word, { exact: true })
        .first()
        .evaluate((span) => getComputedStyle(span).color);
    await replaceText(
      page,
      `${HEAD}dispatcher:\n  policy:\n    code: |\n      const pick = () => nothing;\n    type: script\n`,
    );
    expect(await colorOf('const')).not.toBe(await colorOf('script'));
    expect(await colorOf('type')).toBe(await colorOf('policy'));
  });

  await test.step('its failure is marked at the line of the file', async () => {
    await button(page, 'Queue run').click();
    await expect(problems).toContainText(/script failed here.*9:7/);
    await expect(page.locator('.squiggly-error')).toHaveCount(1);
    await goTo(page, 'Queue');
    await expect(page.getByRole('main')).toContainText('script failed at line 9 of the scenario');
    await goTo(page, 'Scenarios');
  });

  await test.step('fixes, from the list and from the keyboard', async () => {
    await replaceText(page, `${HEAD.replace(' cores', 'cores')}warmpu: 5`);
    await button(problems, 'Indent by 4 spaces').click();
    await expect(problems.getByRole('listitem')).toHaveCount(1);
    await button(problems, 'Change to warmup').click();
    await expect(problems).toContainText('needs a unit');
    await keyboard.press('End');
    await keyboard.press('ControlOrMeta+K');
    await keyboard.press('ControlOrMeta+I');
    await expect(page.locator('.monaco-hover').getByText('“warmup” needs a unit, such as “5ms”')).toBeVisible();
    await keyboard.press('ControlOrMeta+.');
    await expect(page.getByText('Change to 5us')).toBeVisible();
    await keyboard.press('Enter');
    await expectText(`${HEAD}warmup: 5ms`);
  });

  await test.step('completion inserts what is needed, and Enter indents to the key', async () => {
    await replaceText(page, 'duration: 1s\n');
    await expect(problems).toContainText('nodes is missing');
    for (const line of ['nodes:', '- count: 4', 'cores: 2']) {
      await keyboard.type(line);
      // Enter indents only after a line that Monaco has highlighted, which it does when it is idle.
      await expect(page.locator('.view-line').getByText(/\w+/.exec(line)[0], { exact: true })).toBeVisible();
      await keyboard.press('Enter');
    }
    await keyboard.press('Shift+Home');
    await keyboard.type('disp');
    await expect(suggestion).toContainText('dispatcher');
    await keyboard.press('Enter');
    await expect(suggestion).toContainText('round-robin');
    await keyboard.type('least');
    await expect(suggestion).toContainText('least-request');
    await keyboard.press('Enter');
    await typeAtEnd(page, '\nworkl');
    await expect(suggestion).toContainText('workload');
    await keyboard.press('Enter');
    await expectText(
      'duration: 1s\nnodes:\n  - count: 4\n    cores: 2\ndispatcher: { policy: least-request }\nworkload: { load: 0.8, cpu: 1ms }',
    );
  });

  await test.step('`call` completes, and the preview draws the calls and marks the bottleneck', async () => {
    const services =
      'services:\n  - { name: store, steps: [{ cpu: 4ms }] }\n  - name: web\n    steps:\n      - cpu: 1ms\n      ';
    await replaceText(page, `model: services\nduration: 1s\nclients: [{ rate: 100/s, call: web }]\n${services}`);
    await keyboard.type('- { times: 2, call: sto');
    await expect(suggestion).toContainText('store');
    await keyboard.press('Enter');
    await keyboard.type(' }');
    const calls = page.getByRole('region', { name: 'Calls' });
    await expect(calls).toContainText('store runs out of cores at traffic: 1.25, which is 125 requests/s.');
    await expect(calls.getByRole('img', { name: /^web.*It calls store \(200\/s\)/s })).toContainText('10%');
    await expect(calls.getByRole('img', { name: /^store/ })).toContainText(/80%\s*bottleneck/);
  });

  await test.step('an imported trace is one step in the undo history', async () => {
    await replaceText(page, HEAD);
    await typeAtEnd(page, 'seed: 2');
    await desktop.drop('resources/examples/traces/requests.csv');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Write the lines into').selectOption({ index: 1 });
    await expect(dialog).toContainText('The trace replaces duration: 1s, load: 0.5');
    await button(dialog, 'Import').click();
    await expect.poll(() => textOf(page)).toContain('file: requests.csv');
    await expect(dialog).toBeHidden();
    await page.locator('.view-lines').click();
    await keyboard.press('ControlOrMeta+Z');
    await expectText(`${HEAD}seed: 2`);
    await keyboard.press('ControlOrMeta+Z');
    await expectText(`${HEAD}seed:`);
  });

  await test.step('notices stay clear of the problems', async () => {
    await expect(problems).toBeVisible();
    await keyboard.press('ControlOrMeta+Enter');
    const notice = await page.locator('.notice', { hasText: 'Fix the errors' }).boundingBox();
    const { x, width } = await problems.boundingBox();
    expect(notice.x).toBeGreaterThan(x + width);
    await button(page, 'Keyboard shortcuts').click();
    await expect.poll(async () => (await page.locator('.notice').first().boundingBox()).y).toBeLessThan(20);
  });
});
