import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { longestRunSeconds, pointsToTime } from '../../src/cli/run-time-estimate';
import { readScenario } from '../../src/scenario/read';
import { commandLine, QUICK } from '../support/workbench';

const SWEEP = `${QUICK}replications: 2\nsweep: { workload.load: [0.3, 0.5, 0.7] }\n`;

/** An engine and a clock by which a run takes 0.2 s to set up, and a simulated second costs its seed in seconds. */
const clock = vi.hoisted(() => ({ ms: 0 }));
vi.mock('../../src/engine/run', () => ({
  simulate: ({ duration, seed }) => (
    (clock.ms += 200 + (seed * duration) / 1e6),
    { summary: { tasks: { arrived: duration / 1e6 } } }
  ),
}));

test('the time is scaled up from a short trial of the dearest point', async () => {
  const now = vi.spyOn(performance, 'now').mockImplementation(() => clock.ms);
  const { plan } = readScenario(`${QUICK.replace('1s', '1000s')}sweep: { seed: [1, 7, 2] }`);
  const seconds = await longestRunSeconds(plan, undefined);
  now.mockRestore();
  expect(seconds / 7000).toBeGreaterThan(0.75);
  expect(seconds / 7000).toBeLessThan(1.01);
  expect(clock.ms).toBeLessThan(15_000);
});

test('each swept value is tried, at its heaviest', () => {
  const { plan } = readScenario(
    `${QUICK}sweep: { dispatcher.policy: [random, shortest-queue], workload.load: [0.9, 0.1] }`,
  );
  const tried = pointsToTime(plan.points).map(({ params }) => Object.values(params).join());
  expect(tried).toHaveLength(3);
  expect(tried).toEqual(expect.arrayContaining(['random,0.9', 'shortest-queue,0.9']));
});

test('an array above the usual limit gets a warning, and a name in any script is kept', () => {
  const { write, rackbench } = commandLine();
  const file = write('负载.yaml', `${QUICK}replications: 1001`);
  expect(rackbench('slurm', file, '--shards', '1000', '--time', '5').stderr).toBe('');
  expect(rackbench('slurm', file, '--shards', '1001', '--time', '5')).toMatchObject({
    stderr: expect.stringContaining('MaxArraySize'),
    stdout: expect.stringContaining('mkdir -p 负载-shards'),
  });
});

if (process.platform !== 'win32')
  test("the Slurm script runs each shard, and users' text stays text in it", () => {
    const { write, rackbench, folder, env } = commandLine();
    const name = "it's $(touch hit) `touch hit`";
    const file = write(`${name}.yaml`, SWEEP);
    expect(rackbench('slurm', file, '--shards', '2', '--set', `name=${name}`, '-o', 'job.sh').status).toBe(0);
    expect(rackbench('slurm', file, '--cpus', '2').stdout).toContain('#SBATCH --array=1-3\n');
    for (const task of ['1', '2']) {
      expect(spawnSync('./job.sh', { cwd: folder, env: { ...env, SLURM_ARRAY_TASK_ID: task } }).status).toBe(0);
    }
    const shards = 'it-s-touch-hit-touch-hit--shards';
    const bundles = readdirSync(join(folder, shards)).map((each) => join(shards, each));
    expect(rackbench('import', ...bundles).stdout).toContain(`#1 ${name}: 6 of 6 runs done.`);
    expect(existsSync(join(folder, 'hit'))).toBe(false);
  });
