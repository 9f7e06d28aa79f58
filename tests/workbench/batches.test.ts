import { expect, test, vi } from 'vitest';
import { Batching } from '../../src/workbench/batching';
import { run } from '../support/scenarios';
import { readScenario } from '../../src/scenario/read';
import { openWorkbench, QUICK } from '../support/workbench';

const BRIEF = QUICK.replace('1s', '20ms');
const batches = (processes) => processes.flatMap(({ jobs }) => jobs).filter((name) => name === 'simulateBatch').length;

test('a batch holds what is known to be short, and leaves the other workers their share', () => {
  const waiting = Array.from({ length: 100 }, (_, id) => ({ id, experiment: 1, point: id === 5 ? 1 : 0 }));
  const batching = new Batching();
  const taken = (from, workers = 2) => batching.take((count) => waiting.slice(from, from + count), workers).length;
  expect(taken(0)).toBe(1);
  batching.learn(waiting[5], 5000);
  batching.learn(waiting[0], 20);
  expect([taken(0), taken(5), taken(6), taken(94), taken(94, 8), taken(100)]).toEqual([5, 1, 10, 3, 1, 0]);
  batching.isolate(waiting[8]);
  expect([taken(6), taken(8), taken(8)]).toEqual([2, 1, 10]);
});

test('short runs go in batches to the same results, through a crash and a pause', async () => {
  const { workbench, submit, until, get, processes } = await openWorkbench();
  await submit(`${BRIEF}replications: 200`);
  workbench.queue.start();
  // Killed while a batch is the job in hand.
  await vi.waitUntil(() => processes.at(-1).jobs.at(-1) === 'simulateBatch' && !processes.at(-1).kill(), {
    interval: 1,
    timeout: 60_000,
  });
  await workbench.call('queue.pause', { isPaused: true });
  await until(1, ({ running }) => running === 0);
  expect((await get(1)).queued).toBeGreaterThan(100);
  await workbench.call('queue.pause', { isPaused: false });
  await until(1, ({ queued, running }) => queued + running === 0);

  expect(await get(1)).toMatchObject({ done: 200 });
  expect(batches(processes)).toBeLessThan(50);
  const { settings } = readScenario(BRIEF).plan.points[0];
  const runs = await workbench.call('runs.list', { experiment: 1, limit: 200 });
  expect(runs).toHaveLength(200);
  for (const { replication, summary } of runs)
    expect(summary.fingerprint).toBe(run(settings, replication).summary.fingerprint);
});

test('a long run among short ones holds up no other, and can be cancelled alone', async () => {
  const { workbench, submit, until, get, processes } = await openWorkbench(undefined, 2);
  const durations = Array.from({ length: 40 }, (_, index) => (index === 10 ? '30d' : `${index + 1}ms`));
  await submit(`${BRIEF}sweep: { duration: [${durations}] }`);
  workbench.queue.start();
  await until(1, ({ done, running }) => done === 39 && running === 1);
  expect(batches(processes)).toBeGreaterThan(0);
  await workbench.call('queue.cancel', { experiment: 1 });
  expect([await get(1), workbench.queue.progressOf(11)]).toMatchObject([
    { done: 39, cancelled: 1, failed: 0 },
    undefined,
  ]);
});
