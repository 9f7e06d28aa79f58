import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { storageProblem, WorkbenchError } from './errors';
import { isWorkspaceFile } from './store/identity';

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}/${stats.ino}`;
}

export function isSameFile(one: string, other: string): boolean {
  return identityOf(one) !== undefined && identityOf(one) === identityOf(other);
}

/** The file that writing to `path` replaces, beyond any link. Renaming onto a device or a pipe would destroy it. */
export function ordinaryFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() === false)
    throw new WorkbenchError('input', `${path} is a folder, a device or a pipe. Name an ordinary file.`);
  return stats ? realpathSync(path) : path;
}

/** The same, for anything but a backup: it is never a workspace, nor any of the `inputs` that the result is made from. */
export function replaceable(path: string, ...inputs: string[]): string {
  const target = ordinaryFile(path);
  if (isWorkspaceFile(target))
    throw new WorkbenchError('input', `${path} is a workspace, or is named like one. Choose another name.`);
  if (inputs.some((input) => isSameFile(input, target)))
    throw new WorkbenchError('input', `${path} is the file that is being read. Choose another name.`);
  return target;
}

/** How the name of every partial file for `path` starts. A hash, since the name itself may be as long as can be. */
function partialPrefixOf(path: string): string {
  return `.${createHash('sha256').update(basename(path)).digest('hex').slice(0, 16)}-`;
}

/** A hidden name beside `path`, for the file while it is being written. */
export function partialOf(path: string): string {
  return join(dirname(path), `${partialPrefixOf(path)}${randomUUID()}.part`);
}

/** Waits for a worker's `writeWhole`, and tidies up after a worker that was killed before it could. */
export async function leavingNoPart<Value>(path: string, writing: Promise<Value>): Promise<Value> {
  try {
    return await writing;
  } catch (error) {
    try {
      const target = ordinaryFile(path);
      const [folder, prefix] = [dirname(target), partialPrefixOf(target)];
      for (const name of readdirSync(folder)) if (name.startsWith(prefix)) rmSync(join(folder, name), { force: true });
    } catch {
      // The first error says what is wrong with the folder.
    }
    throw error;
  }
}

/** Has `write` make a file under another name, so that `target` appears whole or not at all. */
export async function writeWhole(target: string, write: (partial: string) => Promise<unknown>): Promise<void> {
  const partial = partialOf(target);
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
