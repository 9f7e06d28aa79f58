// `npm test`: every check of the checkout.
import { existsSync } from 'node:fs';
import { run, setUp } from './setup.js';
import { electronProblem, onPath, suite } from './suites.js';

/** Where Chrome is on the systems that keep it off the PATH. */
const CHROMES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
];

setUp();
run('npm', 'run', '--silent', 'lint');
run('npm', 'run', '--silent', 'typecheck');
run(process.execPath, 'node_modules/vitest/vitest.mjs', 'run');

suite('desktop', { problem: electronProblem(), needsDisplay: true });

const browser =
  process.env.RACKBENCH_CHROMIUM ??
  onPath('chromium', 'chromium-browser', 'google-chrome', 'chrome') ??
  CHROMES.find(existsSync);
if (browser) process.env.RACKBENCH_CHROMIUM = browser;
suite('browser', { problem: !browser && 'no Chromium is on the PATH or named in RACKBENCH_CHROMIUM' });
