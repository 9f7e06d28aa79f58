import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { kindOf } from '../../scenario/file-kinds';
import { WorkbenchError } from '../../workbench/errors';
import { PATHS } from '../../workbench/paths';
import { shellQuoted } from '../../analysis/shell';
import { serve } from './serve';

/** An app that dies sooner than this, by a signal or for want of a library, never opened. */
const START_MS = 10_000;
const LAST_WORDS_MS = 1000;
const DOWNLOAD_MS = 600_000;
const MISSING_LIBRARY = 127;

/** Its message is the reason that the desktop app cannot open here. */
class NoDesktop extends Error {
  constructor(
    reason: string,
    readonly remedy?: string,
  ) {
    super(reason);
  }
}

/** From what an Electron that never opened wrote to standard error. */
function failureToStart(binary: string, errorOutput: string): NoDesktop {
  const library = /error while loading shared libraries: ([^:\s]+)/.exec(errorOutput)?.[1];
  if (library)
    return new NoDesktop(`Electron needs ${library}`, 'For the desktop app, install the package that has it.');
  if (!/SUID sandbox helper|No usable sandbox/.test(errorOutput))
    return new NoDesktop('Electron does not start on this machine');
  const helper = shellQuoted(join(dirname(binary), 'chrome-sandbox'));
  return new NoDesktop(
    "This system keeps Electron's sandbox from making user namespaces, as Ubuntu 24.04 does",
    `For the desktop app, give the sandbox's helper the rights that it then needs:\n  sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
  );
}

function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

function electronPackage(): string {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 22 || (major === 22 && minor < 12))
    throw new NoDesktop(`Electron needs Node 22.12 or later, and this is ${process.version}`);
  try {
    return createRequire(import.meta.url).resolve('electron');
  } catch {
    throw new NoDesktop('Electron is not installed');
  }
}

/** Loading Electron's package downloads the binary if need be. Another process does so, since a failure is noisy. */
async function electronBinary(): Promise<string> {
  const loading = promisify(execFile)(process.execPath, ['-p', 'require(process.argv[1])', electronPackage()], {
    timeout: DOWNLOAD_MS,
  });
  const notice = setTimeout(() => console.error('Downloading Electron…'), 3000);
  const { stdout } = await loading.catch(() => ({ stdout: '' }));
  clearTimeout(notice);
  const binary = stdout.trim().split('\n').at(-1);
  if (!binary || !existsSync(binary)) throw new NoDesktop('Electron could not be downloaded');
  return binary;
}

/** Runs the desktop app until it quits, and returns its exit status. */
async function runDesktop(args: string[]): Promise<number> {
  if (!hasDisplay()) throw new NoDesktop('There is no display');
  const binary = await electronBinary();
  // Chromium refuses to run its sandbox as root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // The terminals of some editors set this variable, which would turn Electron into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const startedAt = Date.now();
  // Before the start, or a signal in between would leave the app running alone.
  const stop = (): void => void child.kill('SIGTERM');
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const child = spawn(binary, [PATHS.root, ...sandbox, ...args], { stdio: ['inherit', 'inherit', 'pipe'], env });
  let errorOutput = '';
  child.stderr.on('data', (chunk: Buffer) => {
    process.stderr.write(chunk);
    errorOutput = (errorOutput + chunk.toString()).slice(-10_000);
  });
  const [code] = (await once(child, 'exit').catch(() => [null])) as [number | null];
  process.off('SIGINT', stop).off('SIGTERM', stop);
  // A program that the app started may outlive it, and keep the pipe open.
  await Promise.race([finished(child.stderr).catch(() => undefined), sleep(LAST_WORDS_MS, null, { ref: false })]);
  child.stderr.destroy();
  if (child.killed) return code ?? 0;
  if ((code === null || code === MISSING_LIBRARY) && Date.now() - startedAt < START_MS)
    throw failureToStart(binary, errorOutput);
  return code ?? 1;
}

/** Opens the desktop app, or else the same workbench in a browser. */
export async function app(file: string | undefined, { workspace }: { workspace?: string }): Promise<void> {
  if (file !== undefined && !existsSync(file)) throw new WorkbenchError('input', `There is no file ${file}.`);
  try {
    process.exitCode = await runDesktop([
      ...(workspace ? [`--workspace=${resolve(workspace)}`] : []),
      ...(file ? [resolve(file)] : []),
    ]);
  } catch (error) {
    if (!(error instanceof NoDesktop)) throw error;
    console.error(`${error.message}, so Rackbench runs in your browser instead.`);
    if (error.remedy) console.error(error.remedy);
    const isWorkspace = kindOf(file ?? '') === 'workspace';
    if (file && !isWorkspace) console.error(`Open ${file} from the page.`);
    await serve({ workspace: isWorkspace ? file : workspace, port: 0, open: hasDisplay() });
  }
}
