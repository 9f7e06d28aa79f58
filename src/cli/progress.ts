import { formatWait } from '../analysis/format';
import type { Experiment } from '../workbench/api';
import { WorkbenchError } from '../workbench/errors';
import { getExperiment } from '../workbench/store/experiments';
import type { Workbench } from '../workbench/workbench';
import { progressBar } from './progress-bar';

/** Shows progress on a terminal, and every ten seconds in a log. Ctrl+C cancels the runs that are left. */
export async function runToEnd(workbench: Workbench, number: number): Promise<Experiment> {
  const bar = progressBar('{bar} {percentage}%  {done} of {runs} runs  {left} left');
  const cancel = (): void => void workbench.call('queue.cancel', { experiment: number });
  const startedAt = Date.now();
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  try {
    workbench.queue.start(number);
    for (;;) {
      const entry = workbench.queue.entryOf(getExperiment(workbench.database, number));
      if (entry.queued + entry.running === 0) return entry;
      if (workbench.queue.problem) throw new WorkbenchError('failed', workbench.queue.problem);
      const shown = { done: entry.done, runs: entry.runs, left: formatWait(entry.secondsLeft) };
      if (bar.isActive) bar.update(entry.progress, shown);
      else if (process.stderr.isTTY || Date.now() - startedAt > 10_000) bar.start(1, entry.progress, shown);
      await new Promise<void>((resolve) => {
        const unsubscribe = workbench.onChange(() => resolve(void unsubscribe()));
      });
    }
  } finally {
    bar.stop();
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
  }
}
