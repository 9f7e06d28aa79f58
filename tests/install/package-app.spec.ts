import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, expect } from '@playwright/test';
import { openExample, queueAndWait } from '../e2e/steps';
import { PACKAGE, test } from './installed';
import { whenShown, xdotool } from './xdotool';

test('the app runs an experiment from the installed folder', async ({ installed }) => {
  // Found as the command finds it, from the package and not from the checkout.
  const found = execFileSync(process.execPath, ['-p', 'require("electron")'], { cwd: PACKAGE, encoding: 'utf8' });
  const app = await _electron.launch({
    executablePath: found.trim().split('\n').at(-1),
    args: [PACKAGE, `--user-data-dir=${join(installed.folder, 'user')}`, '--disable-background-networking'],
    env: installed.env,
  });
  try {
    const page = await app.firstWindow();
    await openExample(page, 'Two unequal nodes');
    await queueAndWait(page, 1);
  } finally {
    await app.close();
  }
  expect(installed.type('list')).toContain('Two unequal nodes');
});

// Elsewhere the app would share the user's own settings, and a signal would not reach it.
if (process.platform === 'linux') {
  test('rackbench with no command opens the app, and ends with it', async ({ installed }) => {
    const app = installed.start(['--workspace', 'other.rackbench']);
    whenShown('Rackbench');
    expect(installed.type('list --json --workspace other.rackbench')).toContain('[]');
    expect(await app.stop()).toBe(0);
    expect(app.output).not.toContain('browser instead');
  });

  test('at the start, a file that is no workspace gets a dialog and stays as it is', async ({ installed }) => {
    const file = join(installed.folder, 'notes.rackbench');
    writeFileSync(file, 'my notes');
    const app = installed.start([file]);
    whenShown('^Rackbench$', 'windowfocus', '--sync');
    xdotool('key', 'Escape');
    expect(await app.status).toBe(1);
    expect(app.output).toContain(`${file} is not a Rackbench workspace.`);
    expect(readFileSync(file, 'utf8')).toBe('my notes');
  });
}
