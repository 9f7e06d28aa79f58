import { createPinia } from 'pinia';
import { createApp } from 'vue';
import { ignoreRepeatedPresses } from './shared/clicks';
import { call, isDesktop } from './shared/host';
import { Cancelled } from './shared/job';
import { reloadWhenMended } from './shared/lazily';
import { reportError } from './shared/notices';
import AppShell from './shell/AppShell.vue';
import { createPageRouter, preloadScreens } from './shell/router';
import { useShell } from './shell/store';
import './style.css';

// Charts measure their text, so the font must be there before the first one is drawn.
const [info] = await Promise.all([
  call('workspace.info', {}),
  document.fonts.load('12px Inter'),
  document.fonts.load('600 12px Inter'),
]);
const app = createApp(AppShell).use(createPinia());
useShell().restore(info);
app.config.errorHandler = reportError;
window.addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof Cancelled) event.preventDefault();
  // Monaco rejects with this whenever it drops work that is no longer wanted.
  else if ((event.reason as Error | undefined)?.name !== 'Canceled') reportError(event.reason);
});
ignoreRepeatedPresses();
app.use(createPageRouter()).mount('#app');
if (!isDesktop) {
  reloadWhenMended();
  // Whatever fails here says so where it is needed.
  preloadScreens().catch(() => undefined);
}
