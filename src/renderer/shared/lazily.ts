// Parts of the page that are fetched when they are first needed, which in a browser needs the server.
import { type Component, defineAsyncComponent, h, watch } from 'vue';
import { isAnswering } from './connection';

const NotLoaded: Component = {
  inheritAttrs: false,
  render: () =>
    h(
      'p',
      { class: 'muted padded grow', role: 'status' },
      'This part of the page loads as soon as Rackbench answers again.',
    ),
};

export function lazily<Loaded extends Component>(loader: () => Promise<{ default: Loaded }>): Loaded {
  return defineAsyncComponent({ loader: async () => (await loader()).default, errorComponent: NotLoaded });
}

/** A browser never asks again for a module that it once failed to fetch, so only a reload brings it. */
export function reloadWhenMended(): void {
  window.addEventListener('vite:preloadError', () => watch(isAnswering, () => isAnswering.value && location.reload()), {
    once: true,
  });
}
