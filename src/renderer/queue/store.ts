import { sum } from 'd3-array';
import { defineStore } from 'pinia';
import { computed, reactive, watch, watchEffect } from 'vue';
import type { Input, QueueEntry } from '../../workbench/api';
import { useRuns } from '../runs/store';
import { isDialogOpen } from '../shared/dialogs';
import { call } from '../shared/host';
import { notify, whileBusy } from '../shared/notices';
import { useQuery } from '../shared/query';
import { useShell } from '../shell/store';

export const useQueue = defineStore('queue', () => {
  const { data: state } = useQuery('queue.state', () => ({}), 'queue');
  const entries = computed(() => [...(state.value?.active ?? []), ...(state.value?.ended ?? [])]);
  const runsLeft = computed(() => sum(entries.value, ({ queued, running }) => queued + running));

  watch(
    () => state.value?.problem,
    (problem) => problem && notify({ kind: 'error', text: `The queue has stopped. ${problem}` }),
  );

  /**
   * The unfinished experiments that were queued in this page, each with a test of whether its results may open by
   * themselves.
   */
  const awaited = reactive(new Map<number, () => boolean>());
  watchEffect(
    () => {
      for (const entry of state.value?.ended ?? []) {
        const mayOpen = awaited.get(entry.number);
        if (awaited.delete(entry.number)) announce(entry, awaited.size === 0 && mayOpen?.() === true);
      }
    },
    { flush: 'post' },
  );

  function announce(entry: QueueEntry, mayOpen: boolean): void {
    const open = (): void => useRuns().openExperiment(entry);
    // Beside the editor, or in the queue, the reason is in view already.
    if (entry.failed > 0 && mayOpen) return;
    if (entry.failed > 0) notify({ kind: 'error', text: `“${entry.name}” failed: ${entry.error}` });
    else if (entry.done < entry.runs) return;
    // A single run shows its result beside the editor, where the next edit is usually made.
    else if (entry.runs > 1 && mayOpen && !isDialogOpen()) open();
    else if (entry.runs > 1 || useShell().screen !== 'scenarios')
      notify({ kind: 'info', text: `“${entry.name}” is done.`, action: { label: 'Show', run: open } });
  }

  async function submit(scenario: Input<'experiments.submit'>, mayOpen: () => boolean): Promise<number> {
    const { number } = await whileBusy('Queueing', (job) => call('experiments.submit', scenario, job));
    awaited.set(number, mayOpen);
    return number;
  }

  function secondsFor(events: number, runs: number): number {
    const { eventsPerSecond = Infinity, workers = 1 } = state.value ?? {};
    return events / eventsPerSecond / Math.min(runs, workers);
  }

  /** One place up (−1) or down (+1). */
  function shift(experiment: number, by: -1 | 1): Promise<unknown> {
    const order = state.value?.active.map(({ number }) => number) ?? [];
    return call('queue.move', { experiment, before: order[order.indexOf(experiment) + (by < 0 ? -1 : 2)] ?? null });
  }

  return {
    state,
    entries,
    runsLeft,
    submit,
    secondsFor,
    shift,
    togglePause: () => call('queue.pause', { isPaused: !state.value?.isPaused }),
  };
});
