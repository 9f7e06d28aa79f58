// A browser opens only six connections to a server, so a few long requests would hold up all the others. A request
// with a job id therefore gets its progress after a moment, and the page polls until it gets the reply.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from 'hono';
import type { JobOptions } from '../workbench/api';
import type { Reply } from '../workbench/errors';

/** How long a request waits for the reply before it gives the progress instead. */
const POLL_MS = 250;
/** A page that has not polled for this long is taken to be gone. */
const ABANDONED_MS = 30_000;

interface Job {
  controller: AbortController;
  reply: Promise<Reply<unknown>>;
  progress: { share: number };
  expiry: NodeJS.Timeout;
}

export class HttpJobs {
  private readonly jobs = new Map<string, Job>();

  /** A request without a job id waits for its reply. Either kind is cancelled when its connection closes early. */
  async start(context: Context, work: (job: JobOptions) => Promise<Reply<unknown>>): Promise<Response> {
    const id = context.req.header('Rackbench-Job');
    if (id === undefined) return context.json(await work({ signal: context.req.raw.signal }));
    const [controller, progress] = [new AbortController(), { share: 0 }];
    const reply = work({ signal: controller.signal, onProgress: (share) => (progress.share = share) });
    const expiry = setTimeout(() => this.forget(id), ABANDONED_MS).unref();
    this.jobs.set(id, { controller, reply, progress, expiry });
    return this.poll(context, id);
  }

  /** Gives the reply, or else the status 202 and the share that is done. DELETE cancels the job first. */
  async poll(context: Context, id: string): Promise<Response> {
    const job = this.jobs.get(id);
    if (!job) return context.text('The work was stopped while this page was not responding. Try again.', 404);
    const { signal, method } = context.req.raw;
    if (method === 'DELETE') job.controller.abort();
    job.expiry.refresh();
    const reply = await Promise.race([job.reply, sleep(POLL_MS, undefined, { ref: false })]);
    if (reply || signal.aborted) this.forget(id);
    return reply ? context.json(reply) : context.json(job.progress.share, 202);
  }

  /** Cancels the job if it is still running. */
  private forget(id: string): void {
    const job = this.jobs.get(id);
    this.jobs.delete(id);
    clearTimeout(job?.expiry);
    job?.controller.abort();
  }
}
