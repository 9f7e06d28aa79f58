import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import type { ExportRequest, LinkedFile } from '../workbench/api';
import { readScenarioFile } from '../workbench/scenario-file';
import type { Workbench } from '../workbench/workbench';
import { Preference } from './preferences';

const picked = z.array(z.object({ handle: z.string(), path: z.string(), modifiedAt: z.number() }));

const SCENARIO_FILTER = { name: 'Scenarios', extensions: ['yaml', 'yml', 'json'] };

/** The files that the user picked in a dialog. A page knows them by handle, and can reach no other. */
export class Files {
  private readonly picked = new Preference('files', picked, []);
  private readonly lastFolder = new Preference('folder', z.string(), app.getPath('documents'));

  constructor(
    private readonly window: BrowserWindow,
    private readonly workbench: Workbench,
  ) {}

  async openScenario(): Promise<LinkedFile | null> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: this.lastFolder.read(),
      properties: ['openFile'],
      filters: [
        { ...SCENARIO_FILTER, extensions: [...SCENARIO_FILTER.extensions, 'ini'] },
        { name: 'All files', extensions: ['*'] },
      ],
    });
    return canceled ? null : this.link(filePaths[0], await readScenarioFile(filePaths[0]));
  }

  /** Asks where to, unless the file has a handle. */
  async saveScenario({ handle, name, text }: LinkedFile): Promise<LinkedFile | null> {
    const known = this.picked.read().find((file) => file.handle === handle);
    const modifiedAt = known && statSync(known.path, { throwIfNoEntry: false })?.mtimeMs;
    if (known && modifiedAt !== undefined && modifiedAt !== known.modifiedAt) {
      const { response } = await dialog.showMessageBox(this.window, {
        type: 'warning',
        message: `${basename(known.path)} has changed since Rackbench last read it.`,
        detail: 'Saving replaces those changes.',
        buttons: ['Cancel', 'Replace'],
        cancelId: 0,
      });
      if (response === 0) return null;
    }
    const path = known && modifiedAt !== undefined ? known.path : await this.askWhere(name, SCENARIO_FILTER);
    if (path === null) return null;
    await writeFileAtomic(path, text);
    return this.link(path, text);
  }

  async exportFile(request: ExportRequest, fileName: string): Promise<{ fileName: string; warnings: string[] } | null> {
    const path = await this.askWhere(fileName, { name: request.format.toUpperCase(), extensions: [request.format] });
    return path === null ? null : { fileName: basename(path), warnings: await this.workbench.exportTo(request, path) };
  }

  private async askWhere(fileName: string, filter: Electron.FileFilter): Promise<string | null> {
    const defaultPath = join(this.lastFolder.read(), basename(fileName));
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, { defaultPath, filters: [filter] });
    if (canceled) return null;
    this.lastFolder.write(dirname(filePath));
    return filePath;
  }

  private link(path: string, text: string): LinkedFile {
    const files = this.picked.read();
    const handle = files.find((file) => file.path === path)?.handle ?? randomUUID();
    this.picked.write([
      ...files.filter((file) => file.path !== path),
      { handle, path, modifiedAt: statSync(path).mtimeMs },
    ]);
    this.lastFolder.write(dirname(path));
    return { handle, name: basename(path), text };
  }
}
