import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { browserHost } from '../../src/cli/browser-host';
import { openWorkbench, temporaryFolder } from '../support/workbench';

/** A server on which compacting never ends by itself. */
async function openServer() {
  const { workbench, held, processes } = await openWorkbench();
  const server = serve({
    fetch: browserHost(workbench, 'token', temporaryFolder()).fetch,
    hostname: '127.0.0.1',
    port: 0,
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  held.add('compact');
  const ask = (path, rest = {}) =>
    fetch(`http://127.0.0.1:${server.address().port}/token/${path}`, { method: 'POST', ...rest });
  const compact = (rest) => ask('call/workspace.compact', { body: '{}', ...rest });
  return { ask, compact, processes };
}
const headers = { 'Rackbench-Job': 'a' };

test('a long request gives up its connection, and is polled until its reply comes', async () => {
  const { ask, compact, processes } = await openServer();
  let response = await compact({ headers });
  expect([response.status, await response.json()]).toEqual([202, 0]);
  processes[0].release();
  while (response.status === 202) response = await ask('jobs/a');
  expect(await response.json()).toMatchObject({ ok: true, value: { bytesAfter: expect.any(Number) } });
  expect((await ask('jobs/a')).status).toBe(404);
});

test('a page cancels a job by its id', async () => {
  const { ask, compact, processes } = await openServer();
  let response = await compact({ headers });
  while (response.status === 202) response = await ask('jobs/a', { method: 'DELETE' });
  expect(await response.json()).toMatchObject({ ok: false, error: { code: 'cancelled' } });
  expect(processes).toMatchObject([{ isKilled: true }]);
});

test('a job is cancelled when its connection closes', async () => {
  const { compact, processes } = await openServer();
  const tab = new AbortController();
  const asked = compact({ signal: tab.signal });
  await vi.waitUntil(() => processes.length > 0, { timeout: 60_000 });
  tab.abort();
  await expect(asked).rejects.toThrow('aborted');
  await expect.poll(() => processes[0].isKilled, { timeout: 60_000 }).toBe(true);
});
