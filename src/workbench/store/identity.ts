// What tells a workspace from any other file.
import { closeSync, openSync, readSync } from 'node:fs';

/** "Rack" in ASCII, which SQLite keeps in the file's header. */
export const APPLICATION_ID = 0x5261636b;
const APPLICATION_ID_OFFSET = 68;

function hasOurId(path: string): boolean {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    const id = Buffer.alloc(4);
    readSync(file, id, 0, 4, APPLICATION_ID_OFFSET);
    return id.readUInt32BE() === APPLICATION_ID;
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/**
 * Judges by the file's name, which also protects a damaged workspace, and by its contents. SQLite's `-wal` and `-shm`
 * files count too.
 */
export function isWorkspaceFile(path: string): boolean {
  const main = path.replace(/-(wal|shm)$/, '');
  return /\.rackbench$/i.test(main) || hasOurId(main);
}
