import { existsSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { BrowserWindow, dialog } from 'electron';
import { z } from 'zod';
import { type FileKind, kindOf, kindWith } from '../scenario/file-kinds';
import { startOf } from '../traces/source';
import type { JobOptions, Opened } from '../workbench/api';
import { toFailure, WorkbenchError } from '../workbench/errors';
import { setDefaultWorkspace } from '../workbench/paths';
import { networkDiskWarning } from '../workbench/store/network-disk';
import { fileAt } from '../workbench/traces/file';
import { Workbench } from '../workbench/workbench';
import { askToOpen, askToSave, filterOf, parent } from './dialogs';
import { LinkedFiles } from './linked-files';
import { Preference } from './preferences';
import { PAGE_URL } from './security';
import { useTheme } from './theme';
import { startUtilityProcess } from './utility-process';

/** Once for each workspace. */
async function warnOfNetworkDisk(workspace: string): Promise<void> {
  const message = networkDiskWarning(workspace);
  const warned = new Preference('network-workspaces', z.array(z.string()), []);
  if (!message || warned.read().includes(workspace)) return;
  warned.write([...warned.read(), workspace]);
  const detail = 'Choose File, Back Up Workspace to copy it to a local disk, and open the copy.';
  await dialog.showMessageBox(parent(), { type: 'warning', title: 'Rackbench', message, detail });
}

/** The app's one open workspace, and the ways in which the user changes it. */
export class Session {
  readonly files = new LinkedFiles();
  /** Set by the first `use` that succeeds, before which there is no window. */
  workbench!: Workbench;

  /** The workspace that was open stays so if this one cannot be opened. */
  async use(workspace: string): Promise<void> {
    const previous = this.workbench as Workbench | undefined;
    if (previous?.database.file === workspace) return;
    const workbench = await Workbench.open({
      workspace,
      startProcess: startUtilityProcess,
      folderOf: (handle) => this.files.folderOf(handle),
    });
    // The page must be gone first, or an edit of its own could land in the other workspace.
    const [window] = BrowserWindow.getAllWindows();
    try {
      await window?.loadURL('about:blank');
    } catch {
      await workbench.close();
      throw new WorkbenchError('input', 'The workspace stays open, since it has unsaved text.');
    }
    await previous?.close();
    this.workbench = workbench;
    await this.followTheme();
    workbench.onChange((topics) => {
      for (const { webContents } of BrowserWindow.getAllWindows()) webContents.send('change', topics);
      if (topics.includes('settings')) void this.followTheme();
    });
    workbench.queue.start();
    // Earlier addresses name the other workspace's runs and scenarios.
    void window?.loadURL(PAGE_URL).then(
      () => window.webContents.navigationHistory.clear(),
      () => undefined,
    );
    await warnOfNetworkDisk(workspace);
  }

  /** Asks for a workspace, which the next start and the command line then use too. False when the user cancels. */
  async choose(which: 'new' | 'existing'): Promise<boolean> {
    const path =
      which === 'new'
        ? await askToSave('workspace.rackbench', filterOf('workspace'))
        : (await askToOpen('workspace')).at(0);
    if (!path) return false;
    if (which === 'new' && existsSync(path))
      throw new WorkbenchError(
        'input',
        `${basename(path)} exists, and Rackbench never replaces a workspace. Open it, or choose another name.`,
      );
    await this.use(path);
    setDefaultWorkspace(path);
    return true;
  }

  async backUp(job: JobOptions): Promise<void> {
    const { workbench } = this;
    const name = `${parse(workbench.database.file).name}-${new Date().toISOString().slice(0, 10)}.rackbench`;
    const path = await askToSave(name, filterOf('workspace'));
    if (path === null) return;
    await workbench.backUp(path, job);
    // Not awaited, so that the page stops showing the backup's progress.
    void dialog.showMessageBox(parent(), {
      message: `Backed up to ${basename(path)}.`,
      detail: 'To go back to it, choose File, Open Workspace.',
    });
  }

  /** A workspace gives null, since the page is loaded anew. */
  async open(path: string, job: JobOptions, named: FileKind = kindOf(path) ?? 'trace'): Promise<Opened | null> {
    const kind = kindWith(named, named === 'scenario' ? await startOf(fileAt(path)).catch(() => '') : '');
    if (kind === 'scenario') return { kind, file: await this.files.open(path) };
    if (kind !== 'workspace') return this.workbench.receive(kind, path, basename(path), job);
    if (!existsSync(path)) throw new WorkbenchError('input', `There is no workspace ${path}.`);
    await this.use(path);
    return null;
  }

  private async followTheme(): Promise<void> {
    useTheme((await this.workbench.call('workspace.info', {})).settings.theme);
  }
}

/** Opens the first workspace. Where that fails, says why and offers another. False when the user gives up. */
export async function startSession(session: Session, workspace: string): Promise<boolean> {
  let attempt = (): Promise<boolean> => session.use(workspace).then(() => true);
  let detail = '';
  for (;;) {
    try {
      if (await attempt()) return true;
    } catch (error) {
      detail = toFailure(error).message;
      console.error(detail);
    }
    const { response } = await dialog.showMessageBox({
      type: 'error',
      title: 'Rackbench',
      message: 'Rackbench cannot open its workspace.',
      detail,
      buttons: ['Quit', 'New Workspace…', 'Open Another…'],
      cancelId: 0,
    });
    if (response === 0) return false;
    attempt = () => session.choose(response === 1 ? 'new' : 'existing');
  }
}
