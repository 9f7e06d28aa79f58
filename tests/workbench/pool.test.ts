// The pool's rules, on processes that answer only when a test says so.
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JobPool } from '../../src/workbench/workers/pool';

function openPool() {
  const processes = [];
  const pool = new JobPool(({ onMessage, onExit }) => {
    const process = { job: undefined, isKilled: false, onMessage, onExit };
    processes.push(process);
    return { send: ({ name }) => (process.job = name), kill: () => (process.isKilled = true) };
  });
  const endings = {};
  const processOf = (name) => processes.find(({ job }) => job === name);
  return {
    pool,
    processes,
    endings,
    processOf,
    running: () => processes.flatMap(({ job }) => job ?? []).sort(),
    run(name, priority, rest = {}, options = {}) {
      pool.run(name, {}, { priority, cache: name, ...rest }, options).then(
        () => (endings[name] = 'done'),
        ({ code }) => (endings[name] = code),
      );
    },
    async end(name, how = (process) => process.onMessage({ ok: true })) {
      const process = processOf(name);
      process.job = undefined;
      how(process);
      await setImmediate();
    },
  };
}
const exit = (process) => process.onExit('signal SIGKILL');

test('long jobs leave processes to more urgent ones, and there are never more than six', async () => {
  const { run, end, running, processes } = openPool();
  for (const name of ['l1', 'l2', 'l3', 'l4']) run(name, 'low');
  for (const name of ['n1', 'n2', 'n3']) run(name, 'normal');
  for (const name of ['h1', 'h2']) run(name, 'high');
  expect(running()).toEqual(['h1', 'l1', 'l2', 'l3', 'n1', 'n2']);
  await end('l1');
  expect(running()).toEqual(['h1', 'h2', 'l2', 'l3', 'n1', 'n2']);
  for (const name of ['h1', 'h2']) await end(name);
  expect(running()).toEqual(['l2', 'l3', 'n1', 'n2', 'n3']);
  for (const name of ['n1', 'n2', 'n3']) await end(name);
  expect(running()).toEqual(['l2', 'l3', 'l4']);
  expect(processes).toHaveLength(6);
});

test('a job waits for the process with its cache behind a short job, but not behind a long one', async () => {
  const { run, end, running, processOf, processes } = openPool();
  run('short', 'high', { cache: 'a' });
  run('long', 'low', { cache: 'a' });
  expect(running()).toEqual(['short']);
  await end('short');
  run('other', 'high', { cache: 'a' });
  expect([processOf('long'), processOf('other')]).toEqual(processes);
  for (const name of ['other', 'long']) await end(name);
  run('again', 'low', { cache: 'a' });
  expect(processOf('again')).toBe(processes[0]);
});

test('jobs that share a lock take turns in order, and one that is cancelled while it waits never starts', async () => {
  const { run, end, running, endings } = openPool();
  const second = new AbortController();
  run('first', 'normal', { locks: ['x'] });
  run('second', 'normal', { locks: ['x'] }, second);
  run('third', 'normal', { locks: ['x'] });
  run('both', 'normal', { locks: ['x', 'y'] });
  run('unrelated', 'normal', { locks: ['y'] });
  second.abort();
  await end('first');
  expect(running()).toEqual(['third', 'unrelated']);
  await end('third');
  expect(running()).toEqual(['unrelated']);
  await end('unrelated');
  expect([running(), endings.second]).toEqual([['both'], 'cancelled']);
});

test('a cancelled read fails at once, and keeps its process only if it ends within the grace period', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { run, end, endings, processes } = openPool();
  const controller = new AbortController();
  for (const name of ['quick', 'slow']) run(name, 'low', { graceMs: 400 }, controller);
  controller.abort();
  await setImmediate();
  expect(endings).toEqual({ quick: 'cancelled', slow: 'cancelled' });
  await end('quick');
  run('next', 'low', { cache: 'quick' });
  vi.advanceTimersByTime(400);
  expect(processes).toMatchObject([
    { job: 'next', isKilled: false },
    { job: 'slow', isKilled: true },
  ]);
});

test('a cancelled write is killed at once, and its caller hears only what became of it', async () => {
  const { run, end, endings, processes } = openPool();
  const controller = new AbortController();
  for (const name of ['stopped', 'committed']) run(name, 'normal', {}, controller);
  controller.abort();
  await setImmediate();
  expect([processes.map(({ isKilled }) => isKilled), endings]).toEqual([[true, true], {}]);
  await end('stopped', exit);
  await end('committed');
  expect(endings).toEqual({ stopped: 'cancelled', committed: 'done' });
});

test('a crash fails only its own job, and the next gets a new process and its own progress', async () => {
  const { run, end, endings, processOf, processes } = openPool();
  const shares = [];
  run('crashes', 'high', { cache: 'a' });
  run('next', 'high', { cache: 'a' }, { onProgress: (share) => shares.push(share) });
  processOf('crashes').onMessage({ progress: 0.9 });
  await end('crashes', exit);
  processOf('next').onMessage({ progress: 0.5 });
  await end('next');
  expect([endings, shares, processes.length]).toEqual([{ crashes: 'failed', next: 'done' }, [0, 0.5], 2]);
});
