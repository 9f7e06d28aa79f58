import { basename, dirname, join } from 'node:path';
import { app, BrowserWindow, dialog } from 'electron';
import { z } from 'zod';
import { ENDINGS, type FileKind } from '../scenario/file-kinds';
import { toFailure } from '../workbench/errors';
import { Preference } from './preferences';

const NAMES: Record<FileKind, string> = {
  scenario: 'Scenarios',
  trace: 'Traces',
  bundle: 'Bundles',
  workspace: 'Workspaces',
};

function lastFolder(): Preference<string> {
  return new Preference('folder', z.string(), app.getPath('documents'));
}

/** Before the window opens there is none, which Electron accepts. */
export function parent(): BrowserWindow {
  return BrowserWindow.getAllWindows()[0];
}

export function filterOf(kind: FileKind): Electron.FileFilter {
  return { name: NAMES[kind], extensions: ENDINGS[kind] };
}

/** Null when the user cancels, here and below. */
export async function askToOpen(kind: FileKind): Promise<string | null> {
  const { canceled, filePaths } = await dialog.showOpenDialog(parent(), {
    defaultPath: lastFolder().read(),
    properties: ['openFile'],
    filters: [filterOf(kind), { name: 'All files', extensions: ['*'] }],
  });
  if (canceled) return null;
  lastFolder().write(dirname(filePaths[0]));
  return filePaths[0];
}

export async function askToSave(fileName: string, filter: Electron.FileFilter): Promise<string | null> {
  const defaultPath = join(lastFolder().read(), basename(fileName));
  const { canceled, filePath } = await dialog.showSaveDialog(parent(), { defaultPath, filters: [filter] });
  if (canceled) return null;
  lastFolder().write(dirname(filePath));
  return filePath;
}

export async function showFailure(error: unknown): Promise<void> {
  const { message } = toFailure(error);
  console.error(message);
  await dialog.showMessageBox(parent(), { type: 'error', title: 'Rackbench', message });
}
