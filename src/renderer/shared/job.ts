// Work that may take long: its progress, and the way to cancel it.
import { onScopeDispose, shallowReactive } from 'vue';
import type { JobOptions } from '../../workbench/api';

/** What a request throws when it was cancelled. It is never shown as an error. */
export class Cancelled extends Error {}

/** Work that ends sooner than this shows no progress, which would only flicker. */
const SLOW_MS = 700;

/** One piece of work at a time, for `JobProgress` to show. Starting the next cancels the one before. */
export class Job {
  private readonly state = shallowReactive({ share: 0, isSlow: false });
  private controller: AbortController | undefined;

  /** From 0 to 1. */
  get share(): number {
    return this.state.share;
  }

  /** The time counts from the host's first report of progress, so a file dialog is no part of it. */
  get isSlow(): boolean {
    return this.state.isSlow;
  }

  async run<Value>(work: (options: Required<JobOptions>) => Promise<Value>): Promise<Value> {
    this.cancel();
    const controller = (this.controller = new AbortController());
    const show = (changes: Partial<Job['state']>): void => {
      if (this.controller === controller) Object.assign(this.state, changes);
    };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onProgress = (share: number): void => {
      timer ??= setTimeout(() => show({ isSlow: true }), SLOW_MS);
      show({ share });
    };
    try {
      return await work({ signal: controller.signal, onProgress });
    } finally {
      clearTimeout(timer);
      show({ share: 0, isSlow: false });
    }
  }

  /** `run` then throws `Cancelled`, unless the work was done already. */
  cancel(): void {
    this.controller?.abort();
    this.controller = undefined;
    Object.assign(this.state, { share: 0, isSlow: false });
  }
}

/** A job that is cancelled when the calling component or store ends. */
export function useJob(): Job {
  const job = new Job();
  onScopeDispose(() => job.cancel());
  return job;
}
