import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { compareTruly, editSafely } from './agreeing';
import { test } from './desktop';
import { photographer } from './keeping';
import { button, goTo, replaceText } from './steps';

test('typed text is kept, and screens agree with their exports', async ({ desktop }) => {
  const { page, app, folder, workspace } = desktop;
  const shoot = photographer(page, folder);
  const resize = (size) =>
    app.evaluate(
      ({ BrowserWindow }, [width, height]) => BrowserWindow.getAllWindows()[0].setContentSize(width, height),
      size,
    );
  await resize([1024, 720]);
  await editSafely(page, shoot);
  await resize([1400, 900]);
  await compareTruly(page, shoot, { folder, workspace, exported: (name, action) => desktop.exported(name, action) });

  await test.step('a file that needs a choice is asked about, whatever is dropped with it', async () => {
    writeFileSync(join(folder, 'other.yaml'), 'duration: 30d\nnodes: [{}]\nworkload: { load: 0.5, cpu: 1ms }\n');
    await desktop.drop('tests/fixtures/jobs.ini', join(folder, 'other.yaml'));
    await expect(page.getByRole('dialog')).toContainText('jobs.ini');
    await page.keyboard.press('Escape');
  });

  await test.step('a run that is moved in the queue keeps the focus', async () => {
    await desktop.menu('pause');
    for (const name of ['A', 'B', 'C']) {
      await goTo(page, 'Scenarios');
      await replaceText(
        page,
        `name: ${name}\nduration: 1s\nnodes: [{ name: ${name} }]\nworkload: { load: 0.5, cpu: 1ms }\n`,
      );
      await expect(page.getByRole('heading', { name, exact: true })).toBeVisible();
      await button(page, 'Queue run').click();
      await expect(page.getByRole('region', { name: 'Latest run' })).toContainText(`#${5 + 'ABC'.indexOf(name)}`);
    }
    await goTo(page, 'Queue');
    const last = page.getByRole('listitem', { name: 'C', exact: true });
    await button(last, 'Move up').press('Enter');
    await expect(button(last, 'Move down')).toBeEnabled();
    await expect(button(last, 'Move up')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(button(last, 'Move down')).toBeFocused();
  });
});
