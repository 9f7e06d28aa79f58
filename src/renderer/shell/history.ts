// State that is kept with a history entry but is not in its address, such as the scroll position.
import type { Router } from 'vue-router';

/** The part of a screen that scrolls. */
const SCROLLED = 'main .pane > .scroll';
/** How long a screen may take to grow back to its height. */
const GROWING_MS = 5000;

type Key = 'view' | 'scrollTop';

export function keepInHistory(key: Key, value: unknown): void {
  history.replaceState({ ...history.state, [key]: value }, '');
}

export function keptInHistory(key: Key): unknown {
  return (history.state as Partial<Record<Key, unknown>> | null)?.[key];
}

/** Reload and Back return to where the screen was scrolled. The router's own way knows only the window's scroll. */
export function keepScroll(router: Router): void {
  let frame = 0;
  const stop = (): void => cancelAnimationFrame(frame);
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    window.addEventListener(type, stop, { capture: true, passive: true });
  window.addEventListener(
    'scrollend',
    ({ target }) =>
      target instanceof Element && target.matches(SCROLLED) && keepInHistory('scrollTop', target.scrollTop),
    { capture: true },
  );

  router.afterEach((to, from, failure) => {
    if (failure || to.path === from.path) return;
    stop();
    const [top, deadline] = [Number(keptInHistory('scrollTop') ?? 0), performance.now() + GROWING_MS];
    let height = 0;
    const restore = (): void => {
      const scrolled = document.querySelector(SCROLLED);
      if (scrolled && scrolled.scrollHeight !== height) [height, scrolled.scrollTop] = [scrolled.scrollHeight, top];
      if (performance.now() < deadline) frame = requestAnimationFrame(restore);
    };
    if (top > 0) frame = requestAnimationFrame(restore);
  });
}
