import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { startChildProcess } from '../../src/cli/host';
import { Workbench } from '../../src/workbench/workbench';

export const QUICK =
  'duration: 1s\nnodes: [{ name: a }, { name: b }]\nworkload: { load: 0.5, cpu: { type: exponential, mean: 1ms } }\n';
/** Takes many minutes, so it is still running whenever a test looks. */
export const ENDLESS = QUICK.replace('1s', '30d');

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'rackbench-test-'));
  return { folder, remove: () => rmSync(folder, { recursive: true, force: true }) };
}

/** It lasts as long as the test. */
export function temporaryFolder() {
  const { folder, remove } = scratchFolder();
  onTestFinished(remove);
  return folder;
}

/** Workers that were idle when their test ended. Starting one takes longer than most tests' work. */
const spares = new Set();

/** A worker from an earlier test or a new one. If `isOver()` when it is killed with no job, it is kept for a later test. */
function borrowProcess(listener, isOver) {
  const [spare] = spares;
  spares.delete(spare);
  const worker = Object.assign(spare ?? {}, { listener, isBusy: false });
  worker.child ??= startChildProcess({
    onMessage(message) {
      if (!('progress' in message)) worker.isBusy = false;
      worker.listener?.onMessage(message);
    },
    onExit(reason) {
      worker.isBusy = true;
      spares.delete(worker);
      worker.listener?.onExit(reason);
    },
  });
  return {
    send: (message) => ((worker.isBusy = true), worker.child.send(message)),
    kill() {
      // A worker keeps its workspaces open, and Windows cannot remove an open file.
      if (!isOver() || worker.isBusy || process.platform === 'win32') return worker.child.kill();
      worker.listener = undefined;
      spares.add(worker);
      listener.onExit('its test has ended');
    },
  };
}

/**
 * A workbench with real worker processes, which `processes` lists. A job whose name is in `held` stands in for a long
 * one: its process gets it only when the test calls that process's `release`.
 */
export async function openWorkbench(workspace = join(temporaryFolder(), 'w.rackbench'), workers = 1) {
  const processes = [];
  const held = new Set();
  let isOver = false;
  const startProcess = (listener) => {
    const child = borrowProcess(listener, () => isOver);
    const record = { ...child, jobs: [], isKilled: false, release: undefined };
    processes.push(record);
    return {
      send(message) {
        record.jobs.push(message.name);
        if (held.has(message.name)) record.release = () => child.send(message);
        else child.send(message);
      },
      kill: () => ((record.isKilled = true), child.kill()),
    };
  };
  const workbench = await Workbench.open({ workspace, workers, startProcess });
  onTestFinished(() => ((isOver = true), workbench.close()));
  const get = (experiment) => workbench.call('experiments.get', { experiment });
  return {
    workbench,
    workspace,
    processes,
    held,
    processesOf: (job) => processes.filter(({ jobs }) => jobs.includes(job)),
    get,
    submit: async (text, name = 'test') => (await workbench.call('experiments.submit', { text, name })).number,
    until: (experiment, holds) => vi.waitUntil(async () => holds(await get(experiment)), { timeout: 60_000 }),
  };
}

/** The built command line, with a folder and a workspace of its own. */
export function commandLine(folder = temporaryFolder()) {
  const env = { ...process.env, RACKBENCH_WORKSPACE: join(folder, 'w.rackbench') };
  const bin = join(import.meta.dirname, '../../bin/rackbench.js');
  return {
    folder,
    env,
    bin,
    write: (name, content) => (writeFileSync(join(folder, name), content), name),
    rackbench: (...args) =>
      spawnSync(process.execPath, [bin, ...args], { cwd: folder, env, encoding: 'utf8', maxBuffer: 1e9 }),
  };
}
