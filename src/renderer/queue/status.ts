import { formatWait } from '../../analysis/format';
import { missingShardsNote } from '../../analysis/shards';
import type { Experiment, QueueEntry } from '../../workbench/api';

/** Where an experiment stands, in a few words. */
export function statusOf(entry: Experiment | QueueEntry, isQueuePaused = false): string {
  const { queued, running, done, failed, cancelled, runs, isPaused } = entry;
  const count = runs > 1 ? `${done.toLocaleString('en')} of ${runs.toLocaleString('en')} done` : '';
  const counted = (number: number, state: string): string =>
    number === 0 ? '' : runs > 1 ? `${number.toLocaleString('en')} ${state.toLowerCase()}` : state;
  if (entry.missingShards.length > 0) return missingShardsNote(entry).slice(0, -1);
  if (entry.isSearch && running > 0) return `Searching, ${done.toLocaleString('en')} done`;
  if (queued + running === 0)
    return done === runs
      ? 'Done'
      : [count, counted(failed, 'Failed'), counted(cancelled, 'Cancelled')].filter(Boolean).join(', ');
  const state = running > 0 ? 'Running' : isPaused || isQueuePaused ? 'Paused' : 'Waiting';
  const left = running > 0 && 'secondsLeft' in entry ? `${formatWait(entry.secondsLeft)} left` : '';
  return [running > 0 && count ? '' : state, count, counted(failed, 'Failed'), left].filter(Boolean).join(', ');
}
