// `npm test`: every check. A suite that this machine cannot run is named as skipped, which in CI is a failure.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { findElectron, hasDisplay, run, setUp } from './setup.js';

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names
    .flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find(existsSync);
}

const skipped = [];

function endToEnd(project, problem, wrapper = []) {
  if (problem) skipped.push(`SKIPPED the ${project} tests: ${problem}.`);
  else run(...wrapper, process.execPath, 'node_modules/@playwright/test/cli.js', 'test', `--project=${project}`);
}

setUp();
run('npm', 'run', '--silent', 'lint');
run('npm', 'run', '--silent', 'typecheck');
run(process.execPath, 'node_modules/vitest/vitest.mjs', 'run');

const canShowWindows = hasDisplay() || onPath('xvfb-run');
const virtualDisplay = hasDisplay() ? [] : ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'];
endToEnd('desktop', canShowWindows ? findElectron().problem : 'there is no display and no xvfb-run', virtualDisplay);

const browser = process.env.RACKBENCH_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome', 'chrome');
if (browser) process.env.RACKBENCH_CHROMIUM = browser;
endToEnd('browser', !browser && 'no Chromium is on the PATH or named in RACKBENCH_CHROMIUM');

for (const line of skipped) console.error(line);
if (skipped.length > 0 && process.env.CI) process.exitCode = 1;
