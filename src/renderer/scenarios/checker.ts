import { isError } from '../../scenario/diagnostics';
import { type TraceAnswers, withTraces } from '../../scenario/trace-sections';
import type { FoundTrace } from '../../workbench/api';
import { Cancelled, Job } from '../shared/job';
import { coalesced } from '../shared/query';
import CheckWorker from './check.worker?worker';
import type { Checked } from './preview';

const NOT_READ: FoundTrace = {
  findings: [
    {
      severity: 'error',
      path: ['file'],
      message: 'the reading was cancelled; edit or queue the scenario to read it again',
    },
  ],
};

/** Validates one text at a time in a web worker, and asks the host about its traces. */
export class Checker {
  /** The reading of a trace that the check is waiting for. */
  readonly job = new Job();

  private readonly worker = new CheckWorker();
  private readonly replies: { resolve(checked: Checked): void; reject(error: Error): void }[] = [];
  private awaited: string | undefined;
  /** After the user has cancelled a reading, no trace is read until `expect` is called. */
  private isDeclined = false;
  private nextText = '';

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<Checked>) => this.replies.shift()?.resolve(data);
    this.worker.onerror = ({ message }) => this.replies.shift()?.reject(new Error(message));
  }

  /** `find` runs `job` to answer a request for a trace. Gives the answers too, by their requests. */
  async check(
    text: string,
    find: (request: string) => Promise<FoundTrace>,
    point: string | null = null,
  ): Promise<{ checked: Checked; traces: Map<string, FoundTrace> }> {
    const traces = new Map<string, FoundTrace>();
    let isAbandoned = false;
    const checked = await withTraces(
      (answers) => this.read(text, answers, point),
      async (request) => {
        if (isAbandoned || this.isDeclined) return NOT_READ;
        this.awaited = request;
        try {
          const found = await find(request);
          traces.set(request, found);
          return found;
        } catch (error) {
          if (!(error instanceof Cancelled)) throw error;
          if (this.awaited === undefined) isAbandoned = true;
          else this.isDeclined = true;
          return NOT_READ;
        } finally {
          this.awaited = undefined;
        }
      },
    );
    return { checked, traces };
  }

  /** Cancels the reading under way, unless the text that will be checked next needs the same trace. */
  expect(text: string): void {
    [this.nextText, this.isDeclined] = [text, false];
    void this.cancelUnwanted();
  }

  /** Cancels the reading under way, for a check whose result is no longer wanted. */
  abandon(): void {
    [this.awaited, this.isDeclined] = [undefined, false];
    this.job.cancel();
  }

  stop(): void {
    this.abandon();
    this.worker.terminate();
  }

  private readonly cancelUnwanted = coalesced(async () => {
    const { awaited } = this;
    if (awaited === undefined) return;
    const { wanted, diagnostics } = await this.read(this.nextText, {}, null);
    // A text that is half typed may have errors that hide its traces.
    if (awaited === this.awaited && !wanted.includes(awaited) && !diagnostics.some(isError)) this.abandon();
  });

  private read(text: string, answers: TraceAnswers, point: string | null): Promise<Checked> {
    this.worker.postMessage([text, answers, point]);
    return new Promise((resolve, reject) => this.replies.push({ resolve, reject }));
  }
}
