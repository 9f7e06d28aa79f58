import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve as listen, type ServerType } from '@hono/node-server';
import type { Hono } from 'hono';
import open from 'open';
import { replyOf, WorkbenchError } from '../../workbench/errors';
import { getSetting, setSetting } from '../../workbench/store/documents';
import { browserHost } from '../browser-host';
import { scratchFolder, withWorkbench, type WorkspaceFlags } from '../host';

async function listening(app: Hono, port: number): Promise<ServerType> {
  const server = listen({ fetch: app.fetch, hostname: '127.0.0.1', port });
  await once(server, 'listening').catch((error: Error) => {
    throw new WorkbenchError('failed', `Cannot listen on port ${port}: ${error.message}. Choose another with --port.`);
  });
  return server;
}

export function serve(flags: WorkspaceFlags & { port: number; open?: boolean }): Promise<void> {
  return withWorkbench(flags, async (workbench) => {
    const { database } = workbench;
    const token = randomBytes(24).toString('hex');
    const app = browserHost(workbench, token, scratchFolder());
    // A browser stores unsaved text by port, so prefer the port that this workspace was last served on.
    const server = flags.port
      ? await listening(app, flags.port)
      : await listening(app, Number(getSetting(database, 'port') ?? 0)).catch(() => listening(app, 0));
    const { port } = server.address() as AddressInfo;
    // A workspace that cannot be written just now is reported by the first call that needs it.
    void replyOf(() => database.write(() => setSetting(database, 'port', port)));
    workbench.queue.start();
    const url = `http://127.0.0.1:${port}/${token}/`;
    console.log(`Rackbench is at ${url}`);
    console.error('Anyone on this machine who has that address can use the workspace. Ctrl+C stops it.');
    if (flags.open) await open(url).catch(() => console.error('Open that address in a browser.'));

    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    server.close();
    if ('closeAllConnections' in server) server.closeAllConnections();
  });
}
