// `npm test`: every check of the checkout. `npm test -- NAME...` runs only those suites.
import { existsSync } from 'node:fs';
import { setUp } from './setup.js';
import { electronProblem, onPath, playwrightSuite, suite } from './suites.js';

/** Where Chrome is on the systems that keep it off the PATH. */
const CHROMES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
];
const VITEST = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'];
/** The unit tests that meet what differs between versions of Node: SQLite's addon, and the last bit of a number. */
const STORE_TESTS = [
  'workbench/store',
  'workbench/fixtures',
  'workbench/experiments',
  'cli/bad-storage',
  'cli/app',
  'fingerprints',
];

/** With these flags, the tools that are written in JavaScript take about a quarter less CPU time. */
const TOOL_FLAGS = `--max-semi-space-size=64 --import ${new URL('optimize-later.js', import.meta.url)}`;
const TOOLS = { env: { NODE_OPTIONS: `${TOOL_FLAGS} ${process.env.NODE_OPTIONS ?? ''}` } };

function testInBrowser() {
  const browser =
    process.env.RACKBENCH_CHROMIUM ??
    onPath('chromium', 'chromium-browser', 'google-chrome', 'chrome') ??
    CHROMES.find(existsSync);
  if (browser) process.env.RACKBENCH_CHROMIUM = browser;
  return playwrightSuite('browser', {
    problem: !browser && 'no Chromium is on the PATH or named in RACKBENCH_CHROMIUM',
  });
}

const SUITES = {
  lint: () => suite('lint', ['npm', 'run', '--silent', 'lint'], TOOLS),
  types: () => suite('types', ['npm', 'run', '--silent', 'typecheck'], TOOLS),
  unit: () => suite('unit', VITEST),
  store: () => suite('store', [...VITEST, ...STORE_TESTS]),
  desktop: () => playwrightSuite('desktop', { problem: electronProblem(), needsDisplay: true }),
  browser: testInBrowser,
};

// `store` is a part of `unit`.
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES).filter((name) => name !== 'store');
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) {
  console.error(`There is no suite ${unknown}. Use ${Object.keys(SUITES).join(', ')}.`);
  process.exit(2);
}

async function inTurn(...names) {
  for (const name of names) if (chosen.includes(name)) await SUITES[name]();
}

// Tests in a window often wait, and a compile takes one core, so the static checks run beside them.
const sqlite = setUp();
await Promise.all([inTurn('lint', 'types'), sqlite.then(() => inTurn('desktop', 'browser'))]);
await inTurn('unit', 'store');
