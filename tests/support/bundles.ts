import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

export const BUNDLE_1 = 'tests/fixtures/version-1.rackbundle';

export function recordsIn(path) {
  return gunzipSync(readFileSync(path))
    .toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function bundleOf(records) {
  return gzipSync(records.map((record) => `${JSON.stringify(record)}\n`).join(''), { level: 1 });
}

/** Every row of a workspace, for telling whether anything has changed. */
export function contentsOf(database) {
  const tables = database.all(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence'`);
  return JSON.stringify(
    tables.map(({ name }) => database.all(`SELECT * FROM ${name}`)),
    (_, value) => (value?.type === 'Buffer' ? value.data.length : value),
  );
}
