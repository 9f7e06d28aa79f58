import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Command } from '../workbench/host-api';
import { PATHS } from '../workbench/paths';
import { showFailure } from './dialogs';
import type { Session } from './session';
import { markTheme } from './theme';

const separator: MenuItemConstructorOptions = { type: 'separator' };

export function installMenu(window: BrowserWindow, session: Session): void {
  const isMac = process.platform === 'darwin';
  const item = (label: string, command: Command, keys?: string): MenuItemConstructorOptions => ({
    id: command,
    label,
    accelerator: keys && `CmdOrCtrl+${keys}`,
    click: () => window.webContents.send('command', command),
  });
  const action = (label: string, id: string, run: () => Promise<unknown>): MenuItemConstructorOptions => ({
    id,
    label,
    click: () => void run().catch(showFailure),
  });
  const themes = Object.entries({ system: 'Follow the System', light: 'Light', dark: 'Dark' }).map(
    ([theme, label]): MenuItemConstructorOptions => ({
      ...item(label, `theme:${theme}` as Command),
      type: 'radio',
    }),
  );
  app.setAboutPanelOptions({
    applicationName: 'Rackbench',
    applicationVersion: app.getVersion(),
    iconPath: PATHS.icon,
  });
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' as const }] : []),
    {
      label: 'File',
      submenu: [
        item('New Scenario', 'new', 'N'),
        item('Open Scenario…', 'open', 'O'),
        item('Save Scenario', 'save', 'S'),
        item('Save Scenario As…', 'save-as', 'Shift+S'),
        separator,
        item('Import Trace…', 'import-trace'),
        item('Fit a Dashboard’s Figures…', 'fit-figures'),
        item('Import Bundle…', 'import-bundle'),
        separator,
        item('Export Bundle…', 'export-bundle'),
        item('Export Summary CSV…', 'export-summary', 'E'),
        item('Export Series CSV…', 'export-series', 'Shift+E'),
        separator,
        action('New Workspace…', 'new-workspace', () => session.choose('new')),
        action('Open Workspace…', 'open-workspace', () => session.choose('existing')),
        item('Back Up Workspace…', 'back-up'),
        item('Compact Workspace…', 'compact'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: 'Run',
      submenu: [item('Queue Scenario', 'queue', 'Enter'), item('Pause or Resume the Queue', 'pause', 'Shift+P')],
    },
    {
      label: 'View',
      submenu: [
        item('Scenarios', 'screen:scenarios', '1'),
        item('Queue', 'screen:queue', '2'),
        item('Runs', 'screen:runs', '3'),
        item('Compare', 'screen:compare', '4'),
        separator,
        { ...item('Back', 'back'), accelerator: isMac ? 'Cmd+[' : 'Alt+Left' },
        { ...item('Forward', 'forward'), accelerator: isMac ? 'Cmd+]' : 'Alt+Right' },
        { role: 'reload' },
        separator,
        { label: 'Theme', submenu: themes },
        separator,
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'resetZoom' },
        { role: 'togglefullscreen' },
      ],
    },
    ...(isMac ? [{ role: 'windowMenu' as const }] : []),
    { role: 'help', submenu: [item('Keyboard Shortcuts', 'shortcuts'), { role: 'about' }] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  markTheme();
}
