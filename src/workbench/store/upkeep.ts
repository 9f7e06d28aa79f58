import { existsSync, statSync } from 'node:fs';
import { sum } from 'd3-array';
import { WorkbenchError } from '../errors';
import { isSameFile, ordinaryFile, writeWhole } from '../whole-file';
import type { Database } from './database';
import { dropUnusedTraces } from './traces';

function bytesOf({ file }: Database): number {
  return sum([file, `${file}-wal`], (path) => statSync(path, { throwIfNoEntry: false })?.size);
}

/** Writes a copy that is whole even while runs are being saved. */
export async function backUp(database: Database, path: string, partialId?: string): Promise<void> {
  const target = ordinaryFile(path);
  if (isSameFile(target, database.file))
    throw new WorkbenchError('input', `${path} is the open workspace. Choose another name.`);
  // SQLite would apply that log to the copy.
  if (existsSync(`${target}-wal`)) throw new WorkbenchError('input', `${path} is in use. Choose another name.`);
  await writeWhole(target, (partial) => database.alone('VACUUM INTO ?', partial), partialId);
}

/** Removes deleted experiments, removed scenarios, earlier texts and unused traces for good, and gives their space back. */
export async function compact(database: Database): Promise<{ bytesBefore: number; bytesAfter: number }> {
  const bytesBefore = bytesOf(database);
  await database.write(() => {
    database.run('DELETE FROM experiments WHERE isDeleted');
    database.run('DELETE FROM scenarios WHERE removedAt IS NOT NULL');
    database.run('DELETE FROM scenarioVersions');
    dropUnusedTraces(database);
  });
  await database.alone('VACUUM');
  await database.alone('PRAGMA wal_checkpoint(TRUNCATE)');
  return { bytesBefore, bytesAfter: bytesOf(database) };
}
