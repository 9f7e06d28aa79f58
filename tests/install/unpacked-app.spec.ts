// The Linux app that scripts/test-install.js built. Its fuses keep Playwright out of the main process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium, expect, test } from '@playwright/test';
import { button, chart, choose, goTo, openExample, queueAndWait } from '../e2e/steps';
import { inkOf, readPdf, readPngSize } from '../support/files';
import { answerSaveDialog } from './xdotool';

const { RACKBENCH_TEST_APP: folder, RACKBENCH_TEST_SQLITE_ADDON: addon } = process.env;
if (!folder) throw new Error('Run these tests with `npm run test:install`.');
const BINARY = join(folder, 'rackbench-desktop');
const RESOURCES = join(folder, 'resources');
const ADDONS = join(RESOURCES, 'app.asar.unpacked/node_modules/better-sqlite3/prebuilds');

test('the fuses let nothing but the asar run', async () => {
  const wire = await getCurrentFuseWire(BINARY);
  const fuses = Object.fromEntries(
    Object.entries(FuseV1Options).map(([name, index]) => [name, String.fromCharCode(wire[index])]),
  );
  expect(fuses).toMatchObject({
    RunAsNode: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    GrantFileProtocolExtraPrivileges: '0',
    OnlyLoadAppFromAsar: '1',
    EnableEmbeddedAsarIntegrityValidation: '1',
  });
});

test('nothing is packed twice or for another machine, and the licences are in plain sight', () => {
  const files = listPackage(join(RESOURCES, 'app.asar'), { isPack: false });
  expect(files).toContain('/node_modules/pdfkit');
  expect(files.filter((file) => /^\/(src|node_modules\/(echarts|zod|electron|@electron))$/.test(file))).toEqual([]);
  expect(readdirSync(ADDONS)).toEqual([`linux-${process.arch}.node`]);
  expect(readFileSync(join(RESOURCES, 'THIRD-PARTY-LICENSES.txt'), 'utf8')).toContain('Apache ECharts');
});

test('an experiment runs from the asar, and is exported as PDF and PNG', async () => {
  const inTest = (name) => test.info().outputPath(name);
  // Another build of Electron may bring its own default app, and need its own build of the addon.
  rmSync(join(RESOURCES, 'app'), { recursive: true, force: true });
  if (addon) copyFileSync(addon, join(ADDONS, `linux-${process.arch}.node`));
  const flags = [
    `--user-data-dir=${inTest('user')}`,
    `--workspace=${inTest('w.rackbench')}`,
    '--remote-debugging-port=0',
    '--disable-background-networking',
    '--ozone-platform=x11',
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
  ];
  const app = spawn(BINARY, flags, { env: { ...process.env, LANGUAGE: 'en' } });
  const exit = once(app, 'exit');
  let output = '';
  app.stderr.on('data', (text) => (output += text));
  try {
    await expect.poll(() => output).toMatch(/ws:\S+\s/);
    const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(output)[0])).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await openExample(page, 'Two unequal nodes');
    await queueAndWait(page, 1);
    await goTo(page, 'Runs');
    await button(page.getByRole('row', { name: /#1/ }), 'Two unequal nodes').click();
    for (const format of ['PDF', 'PNG']) {
      const name = `figure.${format.toLowerCase()}`;
      await choose(page, button(chart(page, 'latency').first(), 'Export the figure'), `Figure as ${format}`);
      answerSaveDialog(inTest(name));
      await expect(page.getByText(`Exported ${name}.`)).toBeVisible();
    }
    // The sandbox's WebAssembly is read from the asar too.
    await openExample(page, 'A policy of your own');
    await button(page, 'Queue run').click();
    await expect(chart(page, 'sweep').getByRole('img')).toHaveAccessibleName(/probes 4/);
  } finally {
    app.kill();
    await exit;
  }
  expect(await readPdf(inTest('figure.pdf'))).toMatchObject({
    text: expect.stringContaining('Mean latency'),
    hasOnlyEmbeddedFonts: true,
  });
  expect(readPngSize(inTest('figure.png'))[0]).toBe(2100);
  // The title is the only thing in the top rows, and the picture is white there without it.
  expect(inkOf(inTest('figure.png'), 0.07)).toBeGreaterThan(0.01);
});
