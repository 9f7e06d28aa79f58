// Runs Playwright's suites. One that this machine cannot run is named as skipped, which in CI is a failure.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { IS_MODERN_NODE, ROOT, run } from './setup.js';

export const HAS_DISPLAY = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
const VIRTUAL_DISPLAY = ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'];
const skipped = [];

process.on('exit', () => {
  for (const line of skipped) console.error(line);
  if (skipped.length > 0 && process.env.CI) process.exitCode ||= 1;
});

export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names
    .flatMap((name) => folders.flatMap((folder) => [join(folder, name), join(folder, `${name}.exe`)]))
    .find(existsSync);
}

/** Why no test can open a window of Electron here, if that is so. Downloads Electron if need be. */
export function electronProblem() {
  if (!HAS_DISPLAY && !onPath('xvfb-run')) return 'there is no display and no xvfb-run';
  if (!IS_MODERN_NODE) return `Electron needs Node 22.12 or later, and this is ${process.version}`;
  const { status } = spawnSync(process.execPath, ['-e', 'fs.accessSync(require("electron"))'], {
    cwd: ROOT,
    timeout: 600_000,
  });
  return status === 0 ? undefined : 'Electron could not be downloaded';
}

export function suite(project, { problem, needsDisplay } = {}) {
  const wrapper = needsDisplay && !HAS_DISPLAY ? VIRTUAL_DISPLAY : [];
  if (problem) skipped.push(`SKIPPED the ${project} tests: ${problem}.`);
  else run(...wrapper, process.execPath, 'node_modules/@playwright/test/cli.js', 'test', `--project=${project}`);
}
