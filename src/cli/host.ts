import { fork } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { WorkbenchError } from '../workbench/errors';
import { defaultWorkspace, PATHS } from '../workbench/paths';
import { networkDiskWarning } from '../workbench/store/network-disk';
import { Workbench } from '../workbench/workbench';
import { exitReason, type StartProcess } from '../workbench/workers/worker';

/**
 * Node 24 lets the young generation grow to several times Node 20's, which reading many runs fills with garbage.
 * Node 20 gets no flag, since with one it would compile its own modules again.
 */
const YOUNG_GENERATION = parseInt(process.versions.node) > 20 ? ['--max-semi-space-size=16'] : [];

/** Starts workers with these flags of Node. `onLog` gets what they print, which is the log of a user's script. */
export function childProcesses(nodeFlags: string[], onLog?: (line: string) => void): StartProcess {
  return ({ onMessage, onExit }) => {
    const child = fork(PATHS.worker, {
      serialization: 'advanced',
      stdio: ['ignore', onLog ? 'pipe' : 'ignore', 'pipe', 'ipc'],
      execArgv: [...nodeFlags, ...YOUNG_GENERATION],
    });
    let errorOutput = '';
    if (onLog && child.stdout) createInterface(child.stdout).on('line', onLog);
    child.stderr?.on('data', (chunk: Buffer) => (errorOutput = (errorOutput + chunk.toString()).slice(-10_000)));
    child.on('message', onMessage);
    child.on('error', (error) => onExit(error.message));
    child.on('close', (code, signal) =>
      onExit(exitReason(signal ? `signal ${signal}` : `exit code ${code}`, errorOutput)),
    );
    return { send: (message) => void child.send(message), kill: () => void child.kill('SIGKILL') };
  };
}

export const startChildProcess = childProcesses(process.execArgv, (line) => console.error(line));

export interface WorkspaceFlags {
  workspace?: string;
  jobs?: number;
}

export async function openWorkbench({ workspace = defaultWorkspace(), jobs }: WorkspaceFlags): Promise<Workbench> {
  const workbench = await Workbench.open({
    workspace: resolve(workspace),
    workers: jobs,
    startProcess: startChildProcess,
  });
  const warning = networkDiskWarning(workbench.database.file);
  if (warning) console.error(`warning: ${warning} Name one on a local disk with --workspace.`);
  return workbench;
}

export async function withWorkbench(
  flags: WorkspaceFlags,
  work: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  const workbench = await openWorkbench(flags);
  try {
    await work(workbench);
  } finally {
    await workbench.close();
  }
}

/** For commands that only read: a mistyped name must not create an empty workspace. */
export function existing<Flags extends WorkspaceFlags>(flags: Flags): Flags {
  if (flags.workspace && !existsSync(flags.workspace))
    throw new WorkbenchError('input', `There is no workspace ${flags.workspace}.`);
  return flags;
}

/** A folder that is removed when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'rackbench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
