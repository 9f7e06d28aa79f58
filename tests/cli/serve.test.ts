import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../support/workbench';

test('serve needs its token, checks Host and Origin, and serves only its own page', async () => {
  const { bin, env } = commandLine();
  const server = spawn(process.execPath, [bin, 'serve'], { env });
  onTestFinished(async () => void (server.kill(), await once(server, 'exit')));
  const url = new URL(/http\S+/.exec(String(await once(server.stdout, 'data')))[0]);
  const base = url.pathname;
  // Unlike fetch, this sends the path and the headers exactly as they are given.
  const ask = async (path, headers = {}, body?) => {
    const [response] = await once(
      request({ host: url.hostname, port: url.port, path, headers, method: body ? 'POST' : 'GET' }).end(body),
      'response',
    );
    return response.resume();
  };
  const status = async (...args) => (await ask(...args)).statusCode;

  expect([url.hostname, base]).toEqual(['127.0.0.1', expect.stringMatching(/^\/[0-9a-f]{48}\/$/)]);
  expect((await ask(base)).headers['content-security-policy']).toContain("default-src 'none'");
  expect(await status(`${base}call/queue.state`, { Origin: url.origin }, '{}')).toBe(200);
  expect(await status(base, { Host: 'localhost:9999' })).toBe(200);

  for (const path of ['/', `/${'0'.repeat(48)}/`, '/call/queue.state']) expect(await status(path)).toBe(401);
  expect(await status(base, { Host: 'rebound.example' })).toBe(403);
  for (const Origin of ['http://other.example', 'http://127.0.0.1:1', 'null'])
    expect(await status(`${base}call/queue.state`, { Origin }, '{}')).toBe(403);
  for (const path of [
    'assets/..%2f..%2f..%2fpackage.json',
    'assets/..%5c..%5cmain%5ccli.js',
    'package.json',
    'download/..%2fw.rackbench',
  ]) {
    expect(await status(base + path)).toBe(404);
  }
});
