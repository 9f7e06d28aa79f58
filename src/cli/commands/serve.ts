import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve as listen } from '@hono/node-server';
import open from 'open';
import { WorkbenchError } from '../../workbench/errors';
import { browserHost } from '../browser-host';
import { scratchFolder, withWorkbench, type WorkspaceFlags } from '../host';

export function serve(flags: WorkspaceFlags & { port: number; open?: boolean }): Promise<void> {
  return withWorkbench(flags, async (workbench) => {
    const token = randomBytes(24).toString('hex');
    const server = listen({
      fetch: browserHost(workbench, token, scratchFolder()).fetch,
      hostname: '127.0.0.1',
      port: flags.port,
    });
    await once(server, 'listening').catch((error: Error) => {
      throw new WorkbenchError(
        'failed',
        `Cannot listen on port ${flags.port}: ${error.message}. Choose another with --port.`,
      );
    });
    workbench.queue.start();
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`;
    console.log(`Rackbench is at ${url}`);
    console.error('Anyone on this machine who has that address can use the workspace. Ctrl+C stops it.');
    if (flags.open) await open(url).catch(() => console.error('Open that address in a browser.'));

    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    server.close();
    if ('closeAllConnections' in server) server.closeAllConnections();
  });
}
