import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import { type Comparison, comparison } from '../../analysis/comparison';
import { counted } from '../../analysis/format';
import type { Experiment } from '../../workbench/api';
import { useCompare } from '../compare/store';
import { call } from '../shared/host';
import { notify } from '../shared/notices';
import { useShell } from '../shell/store';
import { type Listing, listingOf } from './listing';

export const PAGE_SIZE = 50;

type Filters = Omit<Listing, 'page' | 'selected' | 'expanded'>;

export const useRuns = defineStore('runs', () => {
  const shell = useShell();
  const { page: firstPage, selected: none, expanded: closed, ...unfiltered } = listingOf({});
  const filters = reactive<Filters>(unfiltered);
  const page = ref(firstPage);
  const selected = ref(none);
  /** The rows that are opened to show their points or replications. */
  const expanded = reactive(new Set(closed));
  /** Has one pick while a run's page is shown, and none while the table is. */
  const pageView = shallowRef(comparison.parse({}));
  const shownView = computed((): Comparison =>
    pageView.value.picks.length > 0 ? pageView.value : comparison.parse({ picks: [...selected.value] }),
  );

  /** The experiment whose labels are being edited. Its dialog outlasts a change of screen. */
  const labelled = shallowRef<Experiment>();

  /** All that the table is set to show. */
  const listing = computed({
    get: (): Listing => ({ ...filters, page: page.value, selected: selected.value, expanded: [...expanded] }),
    set({ page: number, selected: ticked, expanded: opened, ...chosen }) {
      Object.assign(filters, chosen);
      [page.value, selected.value] = [number, ticked];
      expanded.clear();
      for (const pick of opened) expanded.add(pick);
    },
  });

  watch(filters, () => (page.value = 1), { flush: 'sync' });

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
    await call('experiments.delete', { experiments });
    untick(experiments);
    if (experiments.includes(parseInt(pageView.value.picks[0]))) openRun(null);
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
    useCompare().recall(experiments);
    untick(experiments);
  }

  function untick(experiments: number[]): void {
    selected.value = selected.value.filter((pick) => !experiments.includes(parseInt(pick)));
  }

  return {
    filters,
    page,
    selected,
    expanded,
    listing,
    labelled,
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
