import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from '@playwright/test';
import { BUNDLE_1 } from '../support/bundles';
import { overlayAndExport, queueTwoAndCancelAThird } from './main-path';
import { button, choose, queueAndWait, rackbench } from './steps';

test.use({
  viewport: { width: 1280, height: 720 },
  launchOptions: { executablePath: process.env.RACKBENCH_CHROMIUM, args: ['--disable-quic'] },
});

test('the main path works in a browser against serve, and asks no other host', async ({ page }, testInfo) => {
  const server = spawn(process.execPath, [
    'bin/rackbench.js',
    'serve',
    '--workspace',
    testInfo.outputPath('test.rackbench'),
  ]);
  try {
    const [url] = /http\S+/.exec(String(await once(server.stdout, 'data')));
    const strays = [];
    page.on('request', (request) => request.url().startsWith(url) || strays.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && strays.push(message.text()));
    const downloaded = async (name, action) => {
      const [download] = await Promise.all([page.waitForEvent('download'), action()]);
      await download.saveAs(testInfo.outputPath(name));
      return testInfo.outputPath(name);
    };

    await page.goto(url);
    await queueTwoAndCancelAThird(page);
    await page.reload();
    await overlayAndExport(page, testInfo.outputPath(), downloaded);

    await page.keyboard.press('ControlOrMeta+1');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open a file').click()]);
    await chooser.setFiles('resources/examples/05-mm1.yaml');
    await expect(page.getByRole('heading', { name: 'M/M/1 queue' })).toBeVisible();
    const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Save to a file').click()]);
    expect(saved.suggestedFilename()).toBe('05-mm1.yaml');

    const upload = async (item, file) => {
      const [picker] = await Promise.all([page.waitForEvent('filechooser'), choose(page, button(page, 'Files'), item)]);
      await picker.setFiles(file);
    };
    await upload('Import a trace', 'resources/examples/traces/requests.csv');
    await button(page.getByRole('dialog'), 'Import').click();
    await expect(page.getByRole('heading', { name: 'requests', exact: true })).toBeVisible();
    await queueAndWait(page, 4);
    await upload('Import a bundle', BUNDLE_1);
    await expect(page.getByText(/^Added 6 experiments/)).toBeVisible();
    const bundle = await downloaded('all.rackbundle', () =>
      choose(page, button(page, 'Files'), 'Export the workspace'),
    );
    expect(await rackbench('verify', bundle)).toContain('requests: 1 run reproduced.');
    expect(strays).toEqual([]);
  } finally {
    server.kill();
    await once(server, 'exit');
  }
});
