// Runs suites, side by side if need be, and sums them up. One that cannot run here is skipped, which in CI is a failure.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { IS_MODERN_NODE, ROOT, spawning } from './setup.js';

export const HAS_DISPLAY = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
const VIRTUAL_DISPLAY = ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24'];
/** The suites that a run under another Node takes care of. */
const ELSEWHERE = process.env.RACKBENCH_TESTED_ELSEWHERE?.split(' ') ?? [];
const outcomes = [];

process.on('exit', () => outcomes.forEach((line) => console.error(line)));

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

/** Runs a suite's command, with its name before each line. A failure does not stop other suites. */
export async function suite(name, command, { problem, hasWindow = false, env } = {}) {
  if (problem) {
    const isCovered = ELSEWHERE.includes(name);
    outcomes.push(`SKIPPED ${name}: ${problem}.${isCovered ? ' Another run covers it.' : ''}`);
    if (process.env.CI && !isCovered) process.exitCode = 1;
    return;
  }
  const startedAt = Date.now();
  const [file, words, options] = spawning(command, ['ignore', 'pipe', 'pipe']);
  // No test needs extra certificates, and parsing them would add a third to the start of every process.
  const child = spawn(file, words, { ...options, env: { ...process.env, ...env, NODE_EXTRA_CA_CERTS: undefined } });
  // Tests in a window poll and redraw for as long as they wait, so other suites give way to them.
  if (!hasWindow && child.pid) setPriority(child.pid, Math.min(19, getPriority() + 5));
  for (const input of [child.stdout, child.stderr])
    createInterface({ input }).on('line', (line) => console.log(`${name} | ${line}`));
  const [status] = await once(child, 'close');
  outcomes.push(`${status === 0 ? 'Passed' : 'FAILED'} ${name} in ${Math.round((Date.now() - startedAt) / 1000)} s.`);
  if (status !== 0) process.exitCode = 1;
}

/** A project of playwright.config.ts, with a folder of its own, since each run empties the one that it is given. */
export function playwrightSuite(project, { problem, needsDisplay } = {}) {
  const wrapper = needsDisplay && !HAS_DISPLAY ? VIRTUAL_DISPLAY : [];
  const flags = [`--project=${project}`, `--output=test-results/${project}`];
  return suite(project, [...wrapper, process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...flags], {
    problem,
    hasWindow: true,
  });
}
