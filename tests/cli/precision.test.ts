import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine, openWorkbench } from '../support/workbench';

const SWEEP = `duration: 1s
nodes: [{ count: 2 }]
workload: { cpu: { type: exponential, mean: 1ms } }
sweep: { workload.load: [0.1, 0.6, 0.95], dispatcher.policy: [random, shortest-queue] }
precision: { mean: 5%, maxReplications: 45 }
`;

test('each point gets the runs that it needs, pairs get the same, and a miss is named', () => {
  const { rackbench, write } = commandLine();
  const file = write('sweep.yaml', SWEEP);
  const { precision, runs } = JSON.parse(rackbench('run', file, '--json', '-o', 'sweep.rackbundle').stdout);
  const counts = precision.map(({ replications }) => replications);
  expect(counts).toEqual([counts[0], counts[0], counts[2], counts[2], 45, 45]);
  expect(counts[0]).toBeLessThan(counts[2]);
  expect(precision.map(({ isMet }) => isMet)).toEqual([true, true, true, true, false, false]);
  expect(runs).toHaveLength(counts.reduce((total, count) => total + count));

  // All its runs are stored by now, so every step is taken at once.
  const { stderr } = rackbench('run', file);
  expect(stderr).toMatch(/load 0.95, random: After 45 replications the mean latency is known to ±[\d.]+%, not ±5/);
  expect(rackbench('verify', 'sweep.rackbundle').stdout).toContain(`${runs.length} runs reproduced`);
});

test('it goes on after a restart', async () => {
  const first = await openWorkbench(join(commandLine().folder, 'w.rackbench'));
  const number = await first.submit(SWEEP.replace('[0.1, 0.6, 0.95]', '[0.95]'));
  first.workbench.queue.start();
  await first.until(number, ({ done }) => done > 0);
  await first.workbench.close();

  const { workbench, until, get } = await openWorkbench(first.workspace);
  expect((await get(number)).done).toBeLessThan(90);
  workbench.queue.start();
  await until(number, ({ queued, running }) => queued + running === 0);
  expect((await get(number)).done).toBe(90);
});

test('the table has a column for each metric that the precision names', () => {
  const { rackbench, write } = commandLine();
  const text = SWEEP.replace(/^sweep.*/m, 'sweep: { workload.load: [0.6] }').replace(
    'mean: 5%',
    'waiting.mean: 50%, inSystem: 50%',
  );
  expect(rackbench('run', write('s.yaml', text)).stdout).toMatch(/Mean tasks in the system +Mean waiting time/);
});
