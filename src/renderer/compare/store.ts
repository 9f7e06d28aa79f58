import { defineStore } from 'pinia';
import { ref, shallowRef, watch } from 'vue';
import { type Comparison, comparison } from '../../analysis/comparison';
import { call, plain } from '../shared/host';
import { notify } from '../shared/notices';
import { coalesced } from '../shared/query';
import { useShell } from '../shell/store';

export const useCompare = defineStore('compare', () => {
  const shell = useShell();
  const remembered = (shell.workspace.settings.comparison ?? {}) as { name?: string; view?: unknown };
  /** Replaced as a whole on every change. */
  const view = shallowRef(comparison.safeParse(remembered.view).data ?? comparison.parse({}));
  /** What it was last saved or opened as. */
  const name = ref(remembered.name ?? '');

  watch(
    [view, name],
    coalesced(
      async () =>
        void (await call('settings.set', {
          key: 'comparison',
          value: plain({ name: name.value, view: view.value }) as never,
        })),
    ),
  );

  /** Starts a new comparison of these runs. */
  function open(picks: string[]): void {
    reopen('', comparison.parse({ picks }));
  }

  function reopen(savedName: string, saved: Comparison): void {
    view.value = saved;
    name.value = savedName;
    shell.screen = 'compare';
  }

  function toggle(pick: string): void {
    const { picks } = view.value;
    view.value = {
      ...view.value,
      picks: picks.includes(pick) ? picks.filter((other) => other !== pick) : [...picks, pick],
    };
  }

  function forget(experiments: number[]): void {
    view.value = { ...view.value, picks: view.value.picks.filter((pick) => !experiments.includes(parseInt(pick))) };
  }

  async function save(as: string): Promise<void> {
    await call('comparisons.save', { name: as, view: view.value });
    name.value = as.trim();
    notify({ kind: 'info', text: `Saved the comparison “${name.value}”.` });
  }

  async function remove(saved: { name: string; view: Comparison }): Promise<void> {
    await call('comparisons.delete', saved);
    if (name.value === saved.name) name.value = '';
    notify({
      kind: 'info',
      text: `Deleted the comparison “${saved.name}”.`,
      action: { label: 'Undo', run: () => void call('comparisons.save', saved) },
    });
  }

  return { view, name, open, reopen, toggle, forget, save, remove };
});
