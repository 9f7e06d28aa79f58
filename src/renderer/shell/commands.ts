// One place for what the menu and the keyboard can do.
import type { Command } from '../../workbench/host-api';
import { useCompare } from '../compare/store';
import { useQueue } from '../queue/store';
import { useRuns } from '../runs/store';
import { useScenarios } from '../scenarios/store';
import { isDialogOpen } from '../shared/dialogs';
import { backUp, exportBundle, exportData } from '../shared/exporting';
import { host, isDesktop } from '../shared/host';
import { notify } from '../shared/notices';
import { openFile, takeOpened } from './opening';
import { type Screen, type ThemeChoice, useShell } from './store';

export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

export const SHORTCUTS: { keys: string; command: Command; label: string }[] = [
  { keys: 'Enter', command: 'queue', label: 'Queue the scenario' },
  { keys: 'N', command: 'new', label: 'New scenario' },
  { keys: 'O', command: 'open', label: 'Open a scenario file' },
  { keys: 'S', command: 'save', label: 'Save to a file' },
  { keys: 'Shift+S', command: 'save-as', label: 'Save to another file' },
  { keys: 'Shift+P', command: 'pause', label: 'Pause or resume the queue' },
  { keys: 'E', command: 'export-summary', label: 'Export the summary CSV' },
  { keys: 'Shift+E', command: 'export-series', label: 'Export the series CSV' },
  { keys: '1', command: 'screen:scenarios', label: 'Scenarios' },
  { keys: '2', command: 'screen:queue', label: 'Queue' },
  { keys: '3', command: 'screen:runs', label: 'Runs' },
  { keys: '4', command: 'screen:compare', label: 'Compare' },
];

async function exportShown(data: 'summary' | 'series'): Promise<void> {
  const view = useShell().screen === 'runs' ? useRuns().shownView : await useCompare().shownView();
  if (view.picks.length > 0) await exportData(view, data);
  else notify({ kind: 'info', text: 'Choose the runs to export first, in Runs or Compare.' });
}

/** All other commands are ignored while a dialog is open, since they would act on what it covers. */
const WORK_BEHIND_A_DIALOG = ['theme', 'take-opened', 'back-up'];

export async function perform(command: Command): Promise<void> {
  const [shell, scenarios] = [useShell(), useScenarios()];
  const [name, argument] = command.split(':');
  if (isDialogOpen() && !WORK_BEHIND_A_DIALOG.includes(name)) return;
  const actions: Record<string, () => unknown> = {
    new: scenarios.showExamples,
    open: () => openFile('scenario'),
    'import-trace': () => openFile('trace'),
    'fit-figures': () => scenarios.openFit('figures'),
    'import-bundle': () => openFile('bundle'),
    'export-bundle': () => exportBundle([]),
    'take-opened': takeOpened,
    'back-up': backUp,
    compact: () => (shell.asksToCompact = true),
    save: () => scenarios.saveFile(false),
    'save-as': () => scenarios.saveFile(true),
    queue: scenarios.queue,
    pause: useQueue().togglePause,
    'export-summary': () => exportShown('summary'),
    'export-series': () => exportShown('series'),
    shortcuts: () => (shell.showsShortcuts = true),
    back: () => history.back(),
    forward: () => history.forward(),
    screen: () => (shell.screen = argument as Screen),
    theme: () => (shell.theme = argument as ThemeChoice),
  };
  await actions[name]();
}

export function listenForCommands(): void {
  // The promise is not returned: in the preload script, its failure would never reach the page's error handler.
  host.onCommand?.((command) => void perform(command));
  // A browser gives the mouse's side buttons this meaning by itself.
  if (isDesktop)
    window.addEventListener('mouseup', ({ button }) => button > 2 && void perform(button === 3 ? 'back' : 'forward'));
  // Capturing puts these before Monaco's own keys. A key that the page has handled never reaches the native menu.
  window.addEventListener(
    'keydown',
    (event) => {
      if (!(MODIFIER === 'Ctrl' ? event.ctrlKey : event.metaKey) || event.altKey) return;
      const pressed = `${event.shiftKey ? 'Shift+' : ''}${event.key}`.toLowerCase();
      const shortcut = SHORTCUTS.find(({ keys }) => keys.toLowerCase() === pressed);
      if (!shortcut) return;
      event.preventDefault();
      if (isDialogOpen()) return;
      event.stopPropagation();
      if (!event.repeat) void perform(shortcut.command);
    },
    { capture: true },
  );
}
