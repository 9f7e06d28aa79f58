import { randomUUID, timingSafeEqual } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream as WebStream } from 'node:stream/web';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import { z } from 'zod';
import { TRACE_LIMITS } from '../engine/trace-options';
import { hostParameters } from '../workbench/host-api';
import { replyOf } from '../workbench/errors';
import { pageFile } from '../workbench/page-files';
import type { Workbench } from '../workbench/workbench';
import { HttpJobs } from './http-jobs';

/** Any port, since an SSH tunnel may use another at its own end. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
const MAX_BODY_BYTES = 32e6;
/** A dead SSH tunnel does not close the stream, so the page detects it by the missing heartbeats. */
const HEARTBEAT_MS = 3000;
const upload = z.object({ kind: z.enum(['trace', 'bundle']), name: hostParameters.fileName });

/**
 * Offers a workbench to a browser. Every address starts with the token; a cookie would also be sent to any other
 * server on this machine. The only files that it serves are the page's own and exports that it made in `folder`.
 */
export function browserHost(workbench: Workbench, token: string, folder: string): Hono {
  const app = new Hono();
  const secret = Buffer.from(token);
  const downloads = new Set<string>();
  const jobs = new HttpJobs();

  app.use(async (context, next) => {
    const [host, origin] = [context.req.header('Host') ?? '', context.req.header('Origin')];
    // The first stops DNS rebinding, and the second stops other sites' pages.
    if (!LOOPBACK.test(host) || (origin !== undefined && origin !== `http://${host}`))
      return context.text('Forbidden', 403);
    const given = Buffer.from(context.req.path.split('/')[1]);
    if (given.length !== secret.length || !timingSafeEqual(given, secret)) {
      return context.text('Open the whole address that `rackbench serve` printed.', 401);
    }
    return next();
  });

  // A trace stays in the folder, to be read again in other ways. A bundle is not needed once it is imported.
  app.post('/:token/upload', async (context) => {
    if (!(Number(context.req.header('Content-Length')) <= TRACE_LIMITS.bytes))
      return context.text(`The file is over the limit of ${TRACE_LIMITS.bytes / 1e9} GB.`, 413);
    const path = join(folder, randomUUID());
    const uploaded = await replyOf(async () => {
      const file = upload.parse(context.req.query());
      await pipeline(Readable.fromWeb(context.req.raw.body as WebStream), createWriteStream(path));
      return file;
    });
    return jobs.start(context, async (job) => {
      const reply = uploaded.ok
        ? await replyOf(() => workbench.receive(uploaded.value.kind, path, uploaded.value.name, job))
        : uploaded;
      if (!reply.ok || reply.value.kind === 'bundle') await rm(path, { force: true });
      return reply;
    });
  });

  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES }));

  app.post('/:token/call/:method', async (context) => {
    const input: unknown = await context.req.json().catch(() => undefined);
    return jobs.start(context, (job) => workbench.reply(context.req.param('method'), input, job));
  });

  app.on(['POST', 'DELETE'], '/:token/jobs/:id', (context) => jobs.poll(context, context.req.param('id')));

  app.get('/:token/changes', (context) =>
    streamSSE(context, async (stream) => {
      const unsubscribe = workbench.onChange((topics) => void stream.writeSSE({ data: JSON.stringify(topics) }));
      // The page may have missed any change while it was not connected.
      await stream.writeSSE({ data: JSON.stringify(['queue', 'runs', 'scenarios', 'comparisons']) });
      const heartbeat = setInterval(() => void stream.writeSSE({ data: '[]' }), HEARTBEAT_MS);
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      clearInterval(heartbeat);
      unsubscribe();
    }),
  );

  app.post('/:token/export', async (context) => {
    const request: unknown = await context.req.json().catch(() => undefined);
    const download = randomUUID();
    return jobs.start(context, (job) =>
      replyOf(async () => {
        const warnings = await workbench.exportTo(
          hostParameters.exportRequest.parse(request),
          join(folder, download),
          job,
        );
        downloads.add(download);
        return { download, warnings };
      }),
    );
  });

  app.get('/:token/download/:id', (context) => {
    const id = context.req.param('id');
    if (!downloads.delete(id)) return context.notFound();
    const file = createReadStream(join(folder, id)).on('close', () => void rm(join(folder, id), { force: true }));
    return context.body(Readable.toWeb(file) as ReadableStream, 200, { 'Content-Type': 'application/octet-stream' });
  });

  app.get('/:token', (context) => context.redirect(`/${token}/`));
  app.get('*', (context) => pageFile(context.req.path.slice(token.length + 1)));
  return app;
}
