import { resolve } from 'node:path';
import { app, dialog, nativeTheme } from 'electron';
import { toFailure } from '../workbench/errors';
import { defaultWorkspace } from '../workbench/paths';
import { Workbench } from '../workbench/workbench';
import { connect } from './bridge';
import { installMenu, markTheme } from './menu';
import { hardenSession, registerScheme } from './security';
import { startUtilityProcess } from './utility-process';
import { openWindow } from './window';

async function start(): Promise<void> {
  const workspace = resolve(app.commandLine.getSwitchValue('workspace') || defaultWorkspace());
  const workbench = await Workbench.open({ workspace, startProcess: startUtilityProcess });
  const followTheme = async (): Promise<void> => {
    const { theme } = (await workbench.call('workspace.info', {})).settings;
    nativeTheme.themeSource = theme === 'light' || theme === 'dark' ? theme : 'system';
  };
  await followTheme();
  hardenSession();
  const window = openWindow();
  connect(window, workbench);
  installMenu(window);
  workbench.onChange((topics) => {
    if (topics.includes('settings')) void followTheme().then(markTheme);
  });
  workbench.queue.start();

  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void workbench.close().finally(() => app.exit());
  });
}

registerScheme();
// Awaiting this at the top level would deadlock an ES module entry.
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    console.error(toFailure(error).message);
    dialog.showErrorBox('Rackbench cannot start', toFailure(error).message);
    app.exit(1);
  });
