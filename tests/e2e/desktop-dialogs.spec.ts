// The system's own dialogs, which the other tests answer for the user.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { answerSaveDialog, shownWindows, whenShown, xdotool } from '../install/xdotool';
import { testInOwnApp as test } from './desktop';
import { openExample } from './steps';

if (process.platform === 'linux') {
  test('a file is replaced only when the user agrees, also where its ending was left out', async ({ desktop }) => {
    const { app, folder, page } = desktop;
    const hasNoDialog = () => expect.poll(() => shownWindows('^(Save|Rackbench$)')).toEqual([]);

    // Typing the name of a file that exists would open a list of completions, so the dialog is made to offer it.
    const backup = join(folder, `test-${new Date().toISOString().slice(0, 10)}.rackbench`);
    writeFileSync(backup, 'other runs');
    writeFileSync(join(folder, 'user', 'folder.json'), JSON.stringify(folder));
    const backUpAnswering = async (key) => {
      await desktop.menu('back-up');
      whenShown('^Save', 'windowfocus', '--sync');
      const before = shownWindows('');
      xdotool('key', 'Return');
      const question = () => shownWindows('').find((id) => !before.includes(id));
      await expect.poll(question).toBeDefined();
      xdotool('windowfocus', '--sync', question(), 'key', key);
      await expect.poll(question).toBeUndefined();
    };
    const messages = await desktop.willDismiss();
    await backUpAnswering('alt+c');
    whenShown('^Save', 'windowfocus', '--sync', 'key', 'alt+c');
    await hasNoDialog();
    expect([await messages(), readFileSync(backup, 'utf8')]).toEqual([[], 'other runs']);
    await backUpAnswering('alt+r');
    await expect.poll(messages).toEqual([expect.stringMatching(/^Backed up/)]);
    expect(readFileSync(backup, 'latin1')).toMatch(/^SQLite/);

    // For the same reason, this file comes to be only as the dialog closes.
    const scenario = join(folder, 'mine.yaml');
    await app.evaluate(({ dialog }, path) => {
      const { showSaveDialog } = dialog;
      const fs = process.getBuiltinModule('node:fs');
      dialog.showSaveDialog = (...given) => showSaveDialog(...given).finally(() => fs.writeFileSync(path, 'mine'));
    }, scenario);
    await openExample(page, 'M/M/1 queue');
    await desktop.menu('save-as');
    answerSaveDialog(join(folder, 'mine'));
    await expect.poll(messages).toContain('mine.yaml exists.');
    expect(readFileSync(scenario, 'utf8')).toBe('mine');
  });
}
