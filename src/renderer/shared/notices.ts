import { shallowReactive, shallowRef, watch } from 'vue';
import type { JobOptions } from '../../workbench/api';
import { Cancelled, Job } from './job';

export interface Notice {
  kind: 'info' | 'warning' | 'error';
  text: string;
  action?: { label: string; run(): void };
}

const SHOWN_MS = { info: 4000, warning: 12_000, error: 20_000 };

export const notices = shallowRef<Notice[]>([]);

/** The jobs that are shown among the notices, each with what it is doing. */
export const slowJobs = shallowReactive(new Map<Job, string>());

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** A notice takes the place of one that says the same, unless that has an action of its own to offer. */
export function notify(notice: Notice): void {
  const others = notices.value.filter(({ text, action }) => action || text !== notice.text);
  notices.value = [...others.slice(-2), notice];
  setTimeout(() => dismiss(notice), SHOWN_MS[notice.action ? 'warning' : notice.kind]);
}

/** Shows the progress of `work` and a Cancel among the notices, if it takes long enough to notice. */
export function whileBusy<Value>(
  text: string,
  work: (options: Required<JobOptions>) => Promise<Value>,
  job = new Job(),
): Promise<Value> {
  const stop = watch(
    () => job.isSlow,
    (isSlow) => isSlow && slowJobs.set(job, text),
  );
  return job.run(work).finally(() => {
    stop();
    slowJobs.delete(job);
  });
}

/** Whatever an action throws ends here, so no failure is silent. */
export function reportError(error: unknown): void {
  if (error instanceof Cancelled) return;
  console.error(error);
  notify({ kind: 'error', text: error instanceof Error ? error.message : String(error) });
}
