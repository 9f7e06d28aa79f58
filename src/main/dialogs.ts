import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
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

/** None when the user cancels. */
export async function askToOpen(kind: FileKind): Promise<string[]> {
  const { canceled, filePaths } = await dialog.showOpenDialog(parent(), {
    defaultPath: lastFolder().read(),
    properties: kind === 'workspace' ? ['openFile'] : ['openFile', 'multiSelections'],
    filters: [filterOf(kind), { name: 'All files', extensions: ['*'] }],
  });
  if (canceled) return [];
  lastFolder().write(dirname(filePaths[0]));
  return filePaths;
}

export async function mayReplace(message: string, detail: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(parent(), {
    type: 'warning',
    title: 'Rackbench',
    message,
    detail,
    buttons: ['Cancel', 'Replace'],
    cancelId: 0,
  });
  return response === 1;
}

/** Null when the user cancels. Gives a file that exists only if the user agreed to replace it. A name without an ending gets the filter's first. */
export async function askToSave(fileName: string, filter: Electron.FileFilter): Promise<string | null> {
  const { canceled, filePath } = await dialog.showSaveDialog(parent(), {
    defaultPath: join(lastFolder().read(), basename(fileName)),
    filters: [filter],
    // Only Linux needs to be told to ask.
    properties: ['showOverwriteConfirmation', 'createDirectory'],
  });
  if (canceled) return null;
  lastFolder().write(dirname(filePath));
  if (extname(filePath) !== '') return filePath;
  // The dialog has asked only about the name that was typed.
  const path = `${filePath}.${filter.extensions[0]}`;
  return !existsSync(path) || (await mayReplace(`${basename(path)} exists.`, 'Saving replaces all that it holds.'))
    ? path
    : null;
}

export async function showFailure(error: unknown): Promise<void> {
  const { message } = toFailure(error);
  console.error(message);
  await dialog.showMessageBox(parent(), { type: 'error', title: 'Rackbench', message });
}
