import { join } from 'node:path';
import { _electron, test as base, expect } from '@playwright/test';

/** The real app on a workspace of its own. Native dialogs are answered for the user. */
export class Desktop {
  app;
  page;
  errors = [];

  constructor(readonly folder) {}

  get workspace() {
    return join(this.folder, 'test.rackbench');
  }

  async start() {
    const flags = [
      `--user-data-dir=${join(this.folder, 'user')}`,
      `--workspace=${this.workspace}`,
      '--disable-background-networking',
    ];
    this.app = await _electron.launch({ args: ['.', ...flags], colorScheme: null });
    this.page = await this.app.firstWindow();
    this.page.setDefaultTimeout(30_000);
    this.page.on('pageerror', (error) => error.name !== 'Canceled' && this.errors.push(error.message));
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await this.page.getByRole('navigation', { name: 'Screens' }).waitFor();
    return this.page;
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

  /** Makes the next dialog choose this file in the test's folder, and returns its path. */
  async willPick(name) {
    const path = join(this.folder, name);
    await this.app.evaluate(({ dialog }, filePath) => {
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

  menu(id) {
    return this.app.evaluate(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id);
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the fixtures that are needed from this pattern
  desktop: async ({}, use, testInfo) => {
    const desktop = new Desktop(testInfo.outputPath());
    await desktop.start();
    await use(desktop);
    await desktop.app.close();
    expect(desktop.errors).toEqual([]);
  },
});
