import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import { type Comparison, comparison } from '../../analysis/comparison';
import { counted } from '../../analysis/format';
import type { Experiment, Params } from '../../workbench/api';
import { useCompare } from '../compare/store';
import { call } from '../shared/host';
import { notify } from '../shared/notices';
import { useShell } from '../shell/store';

export const PAGE_SIZE = 50;

type Filters = Omit<Params<'experiments.list'>, 'offset' | 'limit'>;

export const useRuns = defineStore('runs', () => {
  const shell = useShell();
  const filters = reactive<Filters>({ search: '', tag: null, state: 'any', sort: 'number', isDescending: true });
  const page = ref(1);
  const selected = ref<string[]>([]);
  /** The rows that are opened to show their points or replications. */
  const expanded = reactive(new Set<string>());
  /** Has one pick while a run's page is shown, and none while the table is. */
  const pageView = shallowRef(comparison.parse({}));
  const shownView = computed((): Comparison =>
    pageView.value.picks.length > 0 ? pageView.value : comparison.parse({ picks: [...selected.value] }),
  );

  watch(filters, () => (page.value = 1));

  function sortBy(sort: Filters['sort']): void {
    filters.isDescending = filters.sort === sort ? !filters.isDescending : sort === 'number';
    filters.sort = sort;
  }

  function toggle(pick: string): void {
    selected.value = selected.value.includes(pick)
      ? selected.value.filter((other) => other !== pick)
      : [...selected.value, pick];
  }

  function openRun(pick: string | null): void {
    pageView.value = comparison.parse({ picks: pick === null ? [] : [pick], scope: 'nodes' });
    shell.screen = 'runs';
  }

  /** A sweep opens in Compare, and any other experiment on its own page. */
  function openExperiment({ number, points, isSearch }: Experiment): void {
    if (points > 1 || isSearch) useCompare().open([String(number)]);
    else openRun(String(number));
  }

  async function remove(experiments: number[], name?: string): Promise<void> {
    const isKept = (pick: string): boolean => !experiments.includes(parseInt(pick));
    await call('experiments.delete', { experiments });
    selected.value = selected.value.filter(isKept);
    if (!pageView.value.picks.every(isKept)) openRun(null);
    useCompare().forget(experiments);
    const action = { label: 'Undo', run: () => void restore(experiments) };
    notify({
      kind: 'info',
      text: `Deleted ${name ? `“${name}”` : counted(experiments.length, 'experiment')}.`,
      action,
    });
  }

  async function restore(experiments: number[]): Promise<void> {
    await call('experiments.restore', { experiments });
    selected.value = [];
  }

  return {
    filters,
    page,
    selected,
    expanded,
    pageView,
    shownView,
    sortBy,
    toggle,
    openRun,
    openExperiment,
    remove,
    restore,
  };
});
