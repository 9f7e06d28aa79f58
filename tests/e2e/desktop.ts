import { join, resolve } from 'node:path';
import { _electron, test as base, expect } from '@playwright/test';

/** The real app on a workspace of its own. Native dialogs are answered for the user. */
export class Desktop {
  app;
  page;
  errors = [];

  constructor(folder) {
    this.folder = this.home = folder;
  }

  get workspace() {
    return join(this.folder, 'test.rackbench');
  }

  /** Keeps the app from the user's own default workspace and preferences. */
  get launch() {
    const [user, data] = ['user', 'data'].map((name) => join(this.home, name));
    return {
      args: ['.', `--user-data-dir=${user}`, '--disable-background-networking'],
      env: {
        ...process.env,
        XDG_DATA_HOME: data,
        LOCALAPPDATA: data,
        ...(process.platform === 'darwin' && { HOME: data }),
      },
    };
  }

  /** With a workspace of null, the app chooses. */
  async start(workspace = this.workspace) {
    const { args, env } = this.launch;
    if (workspace) args.push(`--workspace=${workspace}`);
    this.app = await _electron.launch({ args, env, colorScheme: null });
    this.page = await this.app.firstWindow();
    this.page.setDefaultTimeout(60_000);
    this.page.on('pageerror', (error) => error.name !== 'Canceled' && this.errors.push(error.message));
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await this.page.getByRole('navigation', { name: 'Screens' }).waitFor();
    this.firstSize ??= await this.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());
    return this.page;
  }

  /** Opens a new workspace in another folder, as a second launch would, and undoes what a test may have done to the window. */
  async moveTo(folder) {
    this.folder = folder;
    await this.page.emulateMedia({ colorScheme: null, reducedMotion: null });
    await this.page.mouse.move(0, 0);
    const loaded = this.page.waitForEvent('load', (page) => page.url() !== 'about:blank');
    await this.inMain(
      ({ app, BrowserWindow }, { workspace, size }) => {
        BrowserWindow.getAllWindows()[0].setSize(...size);
        app.emit('second-instance', {}, [], '', { workspace, files: [] });
      },
      { workspace: this.workspace, size: this.firstSize },
    );
    await loaded;
    await this.page.getByRole('navigation', { name: 'Screens' }).waitFor();
  }

  async restart() {
    await this.app.close();
    return this.start();
  }

  /** Ends the main process as a crash would, with no chance to tidy up. */
  async kill() {
    const closed = this.app.waitForEvent('close');
    process.kill(await this.app.evaluate(() => process.pid), 'SIGKILL');
    await closed;
  }

  /** Does something in the main process. If that was busy, V8 may collect the reply after the work is done. */
  async inMain(work, argument = undefined) {
    await this.app.evaluate(work, argument).catch((error) => {
      if (!error.message.includes('promise was garbage collected')) throw error;
    });
  }

  /** Makes the next dialog choose this file in the test's folder, and returns its path. */
  async willPick(name) {
    const path = join(this.folder, name);
    await this.inMain(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
    }, path);
    return path;
  }

  /** Runs an action that exports, and returns the path once the file is there. */
  async exported(name, action) {
    const path = await this.willPick(name);
    await action();
    await expect(this.page.getByText(`Exported ${name}.`)).toBeVisible();
    return path;
  }

  /** Answers message boxes with their first button. Returns a function that gives their messages. */
  async willDismiss() {
    await this.inMain(({ dialog }) => {
      globalThis.messages = [];
      dialog.showMessageBox = async (_, { message }) => (globalThis.messages.push(message), { response: 0 });
    });
    return () => this.app.evaluate(() => globalThis.messages);
  }

  /** Drops files from the disk on the window. */
  async drop(...files) {
    const input = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: files.map((file) => resolve(file)), dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await input.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  }

  menu(id) {
    return this.inMain(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id);
  }
}

/** The app that the last test left open for the next. */
let kept;

async function closeKept() {
  await kept?.app.close();
  kept = undefined;
}

const closing = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that are needed from this pattern
  closesKept: [({}, use) => use().then(closeKept), { scope: 'worker', auto: true }],
});

/** For a test that looks at the app's own folders, or leaves its main process changed. */
export const testInOwnApp = closing.extend({
  // eslint-disable-next-line no-empty-pattern -- as above
  desktop: async ({}, use, testInfo) => {
    await closeKept();
    const desktop = new Desktop(testInfo.outputPath());
    await desktop.start();
    await use(desktop);
    await desktop.app.close();
    expect(desktop.errors).toEqual([]);
  },
});

/** Gets a new workspace and a newly loaded page, in the app that earlier tests used. After a failure, the app is new too. */
export const test = closing.extend({
  // eslint-disable-next-line no-empty-pattern -- as above
  desktop: async ({}, use, testInfo) => {
    if (kept) await kept.moveTo(testInfo.outputPath());
    else await (kept = new Desktop(testInfo.outputPath())).start();
    await use(kept);
    expect(kept.errors).toEqual([]);
  },
});
