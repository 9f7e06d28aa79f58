// The page's address names the user's place, so that Reload and Back keep it. Stores say where the user is: a change
// there is written to the address, and a change of the address is entered in them.
import { computed, watch, watchEffect } from 'vue';
import {
  createRouter,
  createWebHashHistory,
  type RouteLocationNormalized,
  type RouteLocationRaw,
  type Router,
} from 'vue-router';
import { z } from 'zod';
import { comparison, pick } from '../../analysis/comparison';
import { useCompare } from '../compare/store';
import QueueScreen from '../queue/QueueScreen.vue';
import { listingOf, queryOf } from '../runs/listing';
import { useRuns } from '../runs/store';
import ScenariosScreen from '../scenarios/ScenariosScreen.vue';
import { useScenarios } from '../scenarios/store';
import { isAnswering } from '../shared/connection';
import { plain } from '../shared/host';
import { notify, reportError } from '../shared/notices';
import { keepInHistory, keepScroll, keptInHistory } from './history';
import { SCREENS, useShell } from './store';

const runsScreen = (): Promise<object> => import('../runs/RunsScreen.vue');
const compareScreen = (): Promise<object> => import('../compare/CompareScreen.vue');

/** What the charts of one step showed. */
const keptView = z.object({ name: z.string(), view: comparison });

/** A server that has stopped cannot send a screen, so a browser fetches them while it can. */
export async function preloadScreens(): Promise<void> {
  await import('../scenarios/ScenarioEditor.vue');
  await Promise.all([
    runsScreen(),
    compareScreen(),
    import('../scenarios/TrialChart.vue'),
    import('../playback/PlaybackPlayer.vue'),
    import('../../scenario/text-edits'),
  ]);
}

function placeOfUser(): RouteLocationRaw {
  const [{ screen }, scenarios, runs] = [useShell(), useScenarios(), useRuns()];
  if (screen === 'scenarios')
    return `/scenarios/${scenarios.showsRemoved ? 'removed' : (scenarios.currentId ?? 'new')}`;
  if (screen !== 'runs') return `/${screen}`;
  const [shown] = runs.pageView.picks;
  return shown ? `/runs/${shown}` : { path: '/runs', query: queryOf(runs.listing) };
}

/** For an address that names no screen, the user stays on the screen that the workspace remembers. */
function enter({ name, params, query }: RouteLocationNormalized): void {
  const [shell, scenarios, runs] = [useShell(), useScenarios(), useRuns()];
  if (params.scenario === 'removed') scenarios.showRemoved();
  else if (params.scenario) scenarios.show(Number(params.scenario) || null);
  const kept = keptView.safeParse(keptInHistory('view')).data;
  if (name === 'compare' && kept) {
    const compare = useCompare();
    // The same comparison may have been edited since that step.
    if (kept.name !== compare.name || String(kept.view.picks) !== String(compare.view.picks))
      compare.reopen(kept.name, kept.view);
  }
  if (name === 'runs') {
    const shown = pick.safeParse(params.pick).data ?? null;
    runs.openRun(shown);
    if (shown === null) runs.listing = listingOf(query);
    else if (kept?.view.picks[0] === shown) runs.pageView = kept.view;
  }
  shell.screen = SCREENS.find((screen) => screen === name) ?? shell.screen;
}

/** Call once the stores can be used. Both hosts serve one file, so the place stands after the `#`. */
export function createPageRouter(): Router {
  const router = createRouter({
    history: createWebHashHistory(),
    routes: [
      { name: 'scenarios', path: '/scenarios/:scenario?', component: ScenariosScreen },
      { name: 'queue', path: '/queue', component: QueueScreen },
      { name: 'runs', path: '/runs/:pick?', component: runsScreen },
      { name: 'compare', path: '/compare', component: compareScreen },
      { path: '/:unknown(.*)', redirect: placeOfUser },
    ],
  });
  // The scenarios' store reads the address for unsaved text, so it must exist before the first is written.
  useScenarios();
  const [runs, compare] = [useRuns(), useCompare()];
  const place = computed(() => router.resolve(placeOfUser()).fullPath);
  /** The address that is being written from the stores, which therefore need not be applied to them. */
  let written: string | undefined;

  function write(isSameStep: boolean): void {
    if (place.value === (written ?? router.currentRoute.value.fullPath)) return;
    written = place.value;
    // `onError` reports a failure.
    void router[isSameStep ? 'replace' : 'push'](written).catch(() => undefined);
  }

  router.afterEach((to, _, failure) => {
    const isOurs = to.fullPath === written;
    if (isOurs || !failure) written = undefined;
    if (isOurs || failure) return;
    enter(to);
    write(true);
  });
  router.onError((error) => {
    written = undefined;
    enter(router.currentRoute.value);
    if (isAnswering.value) reportError(error);
    else notify({ kind: 'error', text: 'That screen cannot be loaded while Rackbench is not answering.' });
  });
  // Searching, sorting and ticking replace the history entry, so Back skips them.
  watch(place, (next) => write(next.split('?')[0] === router.currentRoute.value.path));
  watchEffect(() => {
    const { name, params } = router.currentRoute.value;
    if (name === 'compare') keepInHistory('view', plain({ name: compare.name, view: compare.view }));
    else if (params.pick && params.pick === runs.pageView.picks[0])
      keepInHistory('view', plain({ name: '', view: runs.pageView }));
  });
  keepScroll(router);
  return router;
}
