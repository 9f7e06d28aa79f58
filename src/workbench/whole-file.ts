import { randomUUID } from 'node:crypto';
import { realpathSync, rmSync, statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { storageProblem, WorkbenchError } from './errors';
import { isWorkspaceFile } from './store/identity';

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}/${stats.ino}`;
}

export function isSameFile(one: string, other: string): boolean {
  return identityOf(one) !== undefined && identityOf(one) === identityOf(other);
}

/** The file that writing to `path` replaces, after following links. Renaming onto a device or a pipe would destroy it. */
export function ordinaryFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() === false)
    throw new WorkbenchError('input', `${path} is a folder, a device or a pipe. Name an ordinary file.`);
  return stats ? realpathSync(path) : path;
}

/** Like `ordinaryFile`, but also refuses a workspace and any of the `inputs` that the result is made from. */
export function replaceable(path: string, ...inputs: string[]): string {
  const target = ordinaryFile(path);
  if (isWorkspaceFile(target))
    throw new WorkbenchError('input', `${path} is a workspace, or is named like one. Choose another name.`);
  if (inputs.some((input) => isSameFile(input, target)))
    throw new WorkbenchError('input', `${path} is the file that is being read. Choose another name.`);
  return target;
}

/** A hidden name beside `path`, for the file while it is being written. */
export function partialOf(path: string, id: string = randomUUID()): string {
  return join(dirname(path), `.${id}.part`);
}

/** For a worker's `writeWhole`, which gets the `id`: removes its partial file if it was killed before it could. */
export async function withPartialRemoved<Value>(path: string, write: (id: string) => Promise<Value>): Promise<Value> {
  const id = randomUUID();
  try {
    return await write(id);
  } catch (error) {
    try {
      // SQLite keeps a journal beside a backup while it writes.
      for (const ending of ['', '-journal']) rmSync(partialOf(ordinaryFile(path), id) + ending, { force: true });
    } catch {
      // The first error says what is wrong with the folder.
    }
    throw error;
  }
}

/** Has `write` make a file under another name, so that `target` appears whole or not at all. */
export async function writeWhole(
  target: string,
  write: (partial: string) => Promise<unknown>,
  id?: string,
): Promise<void> {
  const partial = partialOf(target, id);
  try {
    await write(partial);
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (!(error as NodeJS.ErrnoException).code || error instanceof WorkbenchError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      throw new WorkbenchError('input', `Cannot write ${target}: There is no such folder.`);
    const reason = storageProblem(error) ?? (error as Error).message.replace(/, \w+ '.*$/, '');
    throw new WorkbenchError('failed', `Cannot write ${target}: ${reason}`);
  }
}

export function writeText(target: string, text: string, mode?: number): Promise<void> {
  return writeWhole(target, (partial) => writeFile(partial, text, { mode }));
}
