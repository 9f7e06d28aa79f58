import { formatWait } from '../analysis/format';
import { describeParams } from '../analysis/parameters';
import type { Experiment, QueueEntry } from '../workbench/api';
import { WorkbenchError } from '../workbench/errors';
import { getExperiment } from '../workbench/store/experiments';
import type { Workbench } from '../workbench/workbench';
import { progressBar } from './progress-bar';

/** A worker takes about as long to start and warm up as to simulate this many events. */
const EVENTS_PER_START = 1e6;
/** What setting up a run and storing its result cost, in events. */
const EVENTS_PER_SET_UP = 3e4;

/** How many workers this much work repays, unless `--jobs` has said how many to use. */
export function workersFor({ runs, events }: Record<'runs' | 'events', number>, jobs?: number): number {
  return Math.min(runs, jobs ?? Math.ceil((events + runs * EVENTS_PER_SET_UP) / EVENTS_PER_START));
}

/** Runs one experiment until none of its runs is left. `onChange` sees each state before that, and may throw to give up. */
export async function runQueued(
  workbench: Workbench,
  number: number,
  onChange: (entry: QueueEntry) => void,
): Promise<Experiment> {
  workbench.queue.start(number);
  for (;;) {
    const entry = workbench.queue.entryOf(getExperiment(workbench.database, number));
    if (entry.queued + entry.running === 0) return entry;
    if (workbench.queue.problem) throw new WorkbenchError('failed', workbench.queue.problem);
    onChange(entry);
    await new Promise<void>((resolve) => {
      const unsubscribe = workbench.onChange(() => resolve(void unsubscribe()));
    });
  }
}

/** Shows progress on a terminal, and every ten seconds in a log. Ctrl+C cancels the runs that are left. */
export async function runToEnd(workbench: Workbench, number: number): Promise<Experiment> {
  const bar = progressBar('{bar} {percentage}%  {done} of {runs} runs  {left} left');
  const cancel = (): void => void workbench.call('queue.cancel', { experiment: number });
  const startedAt = Date.now();
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    return await runQueued(workbench, number, ({ done, runs, secondsLeft, progress }) => {
      const shown = { done, runs, left: formatWait(secondsLeft) };
      if (bar.isActive) bar.update(progress, shown);
      else if (process.stderr.isTTY || Date.now() - startedAt > 10_000) bar.start(1, progress, shown);
    });
  } finally {
    bar.stop();
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}

/** A line for each run that failed: which it is, and why. */
export async function failuresOf(workbench: Workbench, experiment: number): Promise<string[]> {
  const failed = await workbench.call('runs.list', { experiment, state: 'failed' });
  return failed.map(
    ({ params, replication, error }) =>
      `${[describeParams(params), `replication ${replication}`].filter(Boolean).join(', ')}: ${error}`,
  );
}
