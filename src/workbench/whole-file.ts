import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { storageProblem, WorkbenchError } from './errors';

function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}/${stats.ino}`;
}

/** Has `write` make a file under another name, so that `path` appears whole or not at all, and is never the workspace. */
export async function writeWhole(
  path: string,
  workspace: string,
  write: (partial: string) => Promise<unknown>,
): Promise<void> {
  const partial = join(dirname(path), `.${randomUUID()}.part`);
  try {
    if (identityOf(path) === identityOf(workspace))
      throw new WorkbenchError('input', `${path} is the open workspace. Choose another name.`);
    await write(partial);
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (!(error as NodeJS.ErrnoException).code || error instanceof WorkbenchError) throw error;
    const reason = storageProblem(error) ?? (error as Error).message.replace(/, \w+ '.*$/, '');
    throw new WorkbenchError('failed', `Cannot write ${path}: ${reason}`);
  }
}
