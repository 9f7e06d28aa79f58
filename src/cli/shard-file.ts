// Finds a file name for a shard's bundle that does not overwrite other results.
import { open, rename } from 'node:fs/promises';
import { BundleProblem, recordsOf } from '../workbench/bundles/file';

/** What a bundle holds: its experiments, and each finished run by its place in one. */
async function contentsOf(path: string): Promise<string[]> {
  const contents: string[] = [];
  let uuid = '';
  for await (const record of recordsOf(path)) {
    if (record.is === 'experiment') contents.push((uuid = record.uuid));
    else if (record.is === 'run' && record.outcome) contents.push(`${uuid}/${record.point}/${record.replication}`);
  }
  return contents;
}

/** Claims a name by creating an empty file. If two jobs try at once, only one succeeds. */
async function claim(path: string): Promise<boolean> {
  try {
    await (await open(path, 'wx')).close();
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return false;
  }
}

async function hasAllOf(written: string, other: string): Promise<boolean> {
  try {
    const own = new Set(await contentsOf(written));
    return (await contentsOf(other)).every((each) => own.has(each));
  } catch (error) {
    // It may be another job's claim.
    if (error instanceof BundleProblem) return false;
    throw error;
  }
}

/** Moves `written` to `wanted`, or to a numbered name if that would overwrite other results. Returns the path. */
export async function placeShard(written: string, wanted: string): Promise<string> {
  for (let copy = 1; ; copy++) {
    const path = copy === 1 ? wanted : wanted.replace(/\.rackbundle$/, `.${copy}$&`);
    if (!(await claim(path)) && !(await hasAllOf(written, path))) continue;
    await rename(written, path);
    return path;
  }
}
