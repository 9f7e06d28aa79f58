import { resolve } from 'node:path';
import { app, BrowserWindow } from 'electron';
import { kindOf } from '../scenario/file-kinds';
import { defaultWorkspace } from '../workbench/paths';
import { connect } from './bridge';
import { showFailure } from './dialogs';
import { installMenu } from './menu';
import { hardenSession, registerScheme } from './security';
import { Session, startSession } from './session';
import { openWindow } from './window';

interface Launch {
  workspace?: string;
  files: string[];
}

/** A workspace among the files is the one to open, as if it followed `--workspace`. */
function launchOf(paths: string[], workspace?: string): Launch {
  const isWorkspace = (path: string): boolean => kindOf(path) === 'workspace';
  return { workspace: paths.findLast(isWorkspace) ?? workspace, files: paths.filter((path) => !isWorkspace(path)) };
}

// An Electron that is not packaged takes the app's folder as its first word.
const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
const named = app.commandLine.getSwitchValue('workspace');
const launch = launchOf(
  words.slice(app.isPackaged ? 0 : 1).map((word) => resolve(word)),
  named ? resolve(named) : undefined,
);
const session = new Session();

/** For a second launch, and for the way in which macOS hands over files. */
async function onLaunch({ workspace, files }: Launch): Promise<void> {
  const [window] = BrowserWindow.getAllWindows();
  if (!window) launch.workspace = workspace ?? launch.workspace;
  if (window?.isMinimized()) window.restore();
  window?.show();
  window?.focus();
  if (window && workspace) await session.use(workspace);
  launch.files.push(...files);
  window?.webContents.send('command', 'take-opened');
}

async function start(): Promise<void> {
  if (!(await startSession(session, launch.workspace ?? resolve(defaultWorkspace())))) return app.exit(1);
  hardenSession();
  const window = openWindow();
  connect(window, session, launch.files);
  installMenu(window, session);

  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void session.workbench.close().finally(() => app.exit());
  });
}

if (app.requestSingleInstanceLock(launch)) {
  registerScheme();
  app.on('second-instance', (_event, _words, _folder, other) => void onLaunch(other as Launch).catch(showFailure));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    onLaunch(launchOf([path])).catch(showFailure);
  });
  // Awaiting this at the top level would deadlock an ES module entry.
  app
    .whenReady()
    .then(start)
    .catch((error: unknown) => showFailure(error).finally(() => app.exit(1)));
} else {
  app.quit();
}
