import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import type { LinkedFile } from '../workbench/api';
import { readScenarioFile } from '../workbench/scenario-file';
import { replaceable } from '../workbench/whole-file';
import { askToSave, mayReplace } from './dialogs';
import { Preference } from './preferences';

const picked = z.array(z.object({ handle: z.string(), path: z.string(), modifiedAt: z.number() }));

/** The scenario files that the user picked. A page knows them by handle, and can write no other. */
export class LinkedFiles {
  private readonly picked = new Preference('files', picked, []);

  async open(path: string): Promise<LinkedFile> {
    return this.link(path, await readScenarioFile(path));
  }

  /** Asks where to, unless the file has a handle. */
  async save({ handle, name, text }: LinkedFile): Promise<LinkedFile | null> {
    const known = this.picked.read().find((file) => file.handle === handle);
    const modifiedAt = known && statSync(known.path, { throwIfNoEntry: false })?.mtimeMs;
    if (known && modifiedAt !== undefined && modifiedAt !== known.modifiedAt) {
      const message = `${basename(known.path)} has changed since Rackbench last read it.`;
      if (!(await mayReplace(message, 'Saving replaces those changes.'))) return null;
    }
    const filter = { name: 'Scenarios', extensions: ['yaml', 'yml', 'json'] };
    const path = known && modifiedAt !== undefined ? known.path : await askToSave(name, filter);
    if (path === null) return null;
    await writeFileAtomic(replaceable(path), text);
    return this.link(path, text);
  }

  folderOf(handle: string): string | undefined {
    const known = this.picked.read().find((file) => file.handle === handle);
    return known && dirname(known.path);
  }

  private link(path: string, text: string): LinkedFile {
    const files = this.picked.read();
    const handle = files.find((file) => file.path === path)?.handle ?? randomUUID();
    this.picked.write([
      ...files.filter((file) => file.path !== path),
      { handle, path, modifiedAt: statSync(path).mtimeMs },
    ]);
    return { handle, name: basename(path), text };
  }
}
