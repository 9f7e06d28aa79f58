// `npm start`: the desktop app where it can open, and otherwise the same workbench in a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { findElectron, hasDisplay, ROOT, setUp } from './setup.js';

/** An app that dies sooner than this, by a signal or for want of a library, never opened. */
const START_MS = 10_000;
const MISSING_LIBRARY = 127;

const { workspace } = parseArgs({ options: { workspace: { type: 'string' } } }).values;
const flags = workspace ? [`--workspace=${workspace}`] : [];
let isStopping = false;

async function runToEnd(command, args) {
  const child = spawn(command, [...args, ...flags], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      isStopping = true;
      child.kill('SIGTERM');
    });
  }
  const [code] = await once(child, 'exit');
  return code;
}

/** Returns why the app did not open, or ends this process with it. */
async function tryDesktop() {
  if (!hasDisplay()) return 'There is no display';
  const { path, problem } = findElectron();
  if (!path) return problem;
  const startedAt = Date.now();
  // Chromium refuses to run its sandbox as root.
  const code = await runToEnd(path, [ROOT, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])]);
  const neverOpened = !isStopping && (code === null || code === MISSING_LIBRARY) && Date.now() - startedAt < START_MS;
  return neverOpened ? 'Electron does not start on this machine' : process.exit(code ?? 1);
}

setUp();
console.error(`${await tryDesktop()}, so Rackbench runs in your browser instead.`);
process.exitCode =
  (await runToEnd(process.execPath, [join(ROOT, 'bin/rackbench.js'), 'serve', ...(hasDisplay() ? ['--open'] : [])])) ??
  1;
