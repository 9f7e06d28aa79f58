import { execFileSync, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/setup.js';

export const scratch = mkdtempSync(join(tmpdir(), 'rackbench-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

let build = ROOT;

/** From now on, `simulate` and `runInto` use the checkout in this folder, which must have been built. */
export function measureBuildIn(folder) {
  build = folder;
}

export const exponential = (mean) => ({ type: 'exponential', mean });
export const peer = (name) => join(ROOT, 'bench/peers', name);
export const thousands = (value) => `${Number((value / 1e3).toPrecision(3)).toLocaleString('en')} k/s`;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The medians of several measurements that take turns, so that a slow moment of the machine meets them all. */
export async function inTurns(rounds, ...measurements) {
  const results = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  }
  return results.map(median);
}

/** An environment in which Node processes note their peak memory, and a way to read those peaks in MB. */
export function watchMemory() {
  const file = join(scratch, `${randomUUID()}.txt`);
  const preload = `--import=${import.meta.resolve('./note-peak.js')}`;
  return {
    env: { ...process.env, RACKBENCH_PEAKS: file, NODE_OPTIONS: preload },
    peaks() {
      const notes = readFileSync(file, 'utf8').trim().split('\n');
      return [...new Map(notes.map((line) => line.split(' '))).values()].map((peak) => Math.round(peak * 1.024e-3));
    },
  };
}

/** Runs a scenario in a new engine process of the built product, with the usual recording. */
export async function simulate(settings) {
  const { env, peaks } = watchMemory();
  const worker = fork(join(build, 'out/main/worker.js'), {
    serialization: 'advanced',
    env,
    // As the command line starts its workers.
    execArgv: ['--max-semi-space-size=16'],
  });
  worker.send({ name: 'simulate', input: { settings: JSON.stringify(settings), replication: 0 } });
  let reply;
  do [reply] = await once(worker, 'message');
  while ('progress' in reply);
  worker.disconnect();
  if (!reply.ok) throw new Error(reply.error.message);
  const { summary, details } = reply.value;
  return {
    ...summary,
    storedBytes: details.length + JSON.stringify(summary).length,
    peakMegabytes: peaks()[0],
  };
}

export const perSecond = (settings) => async () => {
  const { tasks, wallSeconds } = await simulate(settings);
  return tasks.completed / wallSeconds;
};

/** Runs a scenario from the command line into a workspace, and returns that workspace's path. */
export function runInto(name, settings, ...flags) {
  const unique = randomUUID();
  const [file, workspace] = ['json', 'rackbench'].map((ending) => join(scratch, `${name}-${unique}.${ending}`));
  writeFileSync(file, JSON.stringify(settings));
  execFileSync(process.execPath, [join(build, 'bin/rackbench.js'), 'run', file, '--workspace', workspace, ...flags], {
    stdio: 'pipe',
  });
  return workspace;
}

export function supermarket(count, tasks) {
  return {
    duration: `${tasks / (0.9 * count)}ms`,
    nodes: [{ count }],
    workload: { load: 0.9, cpu: exponential('1ms') },
    dispatcher: { policy: { type: 'power-of-d', d: 2, replacement: true } },
  };
}
