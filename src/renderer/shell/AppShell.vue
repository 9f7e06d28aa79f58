<script setup lang="ts">
import { ChartLine, FileCode, FolderInput, Keyboard, ListOrdered, SunMoon, Table2 } from '@lucide/vue';
import { darkTheme, NConfigProvider } from 'naive-ui';
import { computed } from 'vue';
import { RouterView } from 'vue-router';
import icon from '../../../resources/icon.svg';
import { useQueue } from '../queue/store';
import LabelDialog from '../runs/LabelDialog.vue';
import { useRuns } from '../runs/store';
import IconButton from '../shared/IconButton.vue';
import MenuButton from '../shared/MenuButton.vue';
import { listenForCommands, MODIFIER, perform } from './commands';
import CompactDialog from './CompactDialog.vue';
import NoticeList from './NoticeList.vue';
import { isDragging, listenForDrops, takeOpened } from './opening';
import ShortcutsDialog from './ShortcutsDialog.vue';
import { SCREENS, THEMES, useShell } from './store';
import { componentTheme } from './theme';
import UnsavedBanner from './UnsavedBanner.vue';

const PAGES = {
  scenarios: { label: 'Scenarios', icon: FileCode },
  queue: { label: 'Queue', icon: ListOrdered },
  runs: { label: 'Runs', icon: Table2 },
  compare: { label: 'Compare', icon: ChartLine },
};
const THEME_LABELS = { system: 'Follow the system', light: 'Light', dark: 'Dark' };

const shell = useShell();
const queue = useQueue();
const runs = useRuns();
const overrides = computed(() => componentTheme(shell.isDark));
const themes = computed(() =>
  THEMES.map((theme) => ({
    label: `${THEME_LABELS[theme]}${shell.theme === theme ? ' ✓' : ''}`,
    run: () => (shell.theme = theme),
  })),
);
const files = [
  { label: 'Open a scenario…', run: () => perform('open') },
  { label: 'Import a trace…', run: () => perform('import-trace') },
  { label: 'Fit a dashboard’s figures…', run: () => perform('fit-figures') },
  { label: 'Import a bundle…', run: () => perform('import-bundle') },
  null,
  { label: 'Export the workspace as a bundle…', run: () => perform('export-bundle') },
  { label: 'Compact the workspace…', run: () => perform('compact') },
];
listenForCommands();
listenForDrops();
void takeOpened();
</script>

<template>
  <NConfigProvider abstract :theme="shell.isDark ? darkTheme : null" :theme-overrides="overrides">
    <div class="screen">
      <nav aria-label="Screens">
        <img :src="icon" alt="Rackbench" :title="`Workspace: ${shell.workspace.file}`" />
        <button
          v-for="(screen, index) in SCREENS"
          :key="screen"
          class="plain tab"
          :aria-current="shell.screen === screen ? 'page' : undefined"
          :title="`${MODIFIER}+${index + 1}`"
          @click="shell.screen = screen"
        >
          <component :is="PAGES[screen].icon" />
          {{ PAGES[screen].label }}
          <span v-if="screen === 'queue' && queue.runsLeft > 0" class="badge">{{
            queue.runsLeft > 999 ? '999+' : queue.runsLeft
          }}</span>
        </button>
        <span class="grow" />
        <MenuButton :icon="FolderInput" label="Files" :items="files" />
        <IconButton :icon="Keyboard" label="Keyboard shortcuts" @click="shell.showsShortcuts = true" />
        <MenuButton :icon="SunMoon" label="Theme" :items="themes" />
      </nav>
      <main class="grow">
        <UnsavedBanner />
        <!-- The editor keeps its cursor and undo history while another screen is shown. -->
        <RouterView v-slot="{ Component }"
          ><KeepAlive include="ScenariosScreen"><component :is="Component" /></KeepAlive
        ></RouterView>
      </main>
    </div>
    <div v-if="isDragging" class="drop"><strong class="card padded">Drop a scenario, a trace or a bundle</strong></div>
    <NoticeList />
    <LabelDialog v-if="runs.labelled" :experiment="runs.labelled" @close="runs.labelled = undefined" />
    <CompactDialog v-if="shell.asksToCompact" @close="shell.asksToCompact = false" />
    <ShortcutsDialog v-if="shell.showsShortcuts" @close="shell.showsShortcuts = false" />
  </NConfigProvider>
</template>

<style scoped>
nav {
  display: flex;
  flex: none;
  flex-direction: column;
  align-items: center;
  gap: 4px;
  width: 72px;
  padding: 10px 0;
  border-right: 1px solid var(--line);
}
main {
  display: flex;
  flex-direction: column;
}
main > :deep(.screen) {
  min-height: 0;
}
img {
  width: 28px;
  margin-bottom: 12px;
}
.tab {
  position: relative;
  display: grid;
  justify-items: center;
  gap: 3px;
  width: 62px;
  padding: 8px 0 6px;
  border-radius: 8px;
  font-size: 11px;
  color: var(--muted);
}
.tab .lucide {
  width: 19px;
  height: 19px;
}
.tab:hover {
  color: var(--text);
}
.tab[aria-current] {
  color: var(--accent);
  background: var(--selected);
}
.drop {
  position: fixed;
  inset: 8px;
  z-index: 4000;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: 12px;
  background: color-mix(in srgb, var(--page) 75%, transparent);
  pointer-events: none;
}
.badge {
  position: absolute;
  top: 2px;
  right: 4px;
  padding: 0 5px;
  border-radius: 8px;
  font-size: 10px;
  font-weight: 600;
  color: var(--surface);
  background: var(--accent);
}
</style>
