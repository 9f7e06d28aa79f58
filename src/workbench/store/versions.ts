// The earlier texts of a scenario, so that an accident can be undone after the editor's own history is gone.
import type { SavedScenario, ScenarioVersion } from '../api';
import { WorkbenchError } from '../errors';
import type { Database } from './database';

/** An edit after this long begins another burst of typing. */
const PAUSE_MS = 5000;
/** An edit that removes this many characters is not a single keystroke. */
const LARGE_REMOVAL = 12;
/** Of older versions than these, only the first of each hour is kept. */
const RECENT_VERSIONS = 50;
const HOUR_MS = 3_600_000;

function lettersRemoved(before: string, after: string): number {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return before.length - head - tail;
}

/** Saves the stored text as a version, unless `next` continues the same burst of typing. Call inside a write. */
export function keepVersion(database: Database, { id, text, editedAt }: SavedScenario, next: string): void {
  const now = Date.now();
  const latest = database.get<{ text: string }>(
    'SELECT text FROM scenarioVersions WHERE scenario = ? ORDER BY id DESC LIMIT 1',
    id,
  );
  const isTyping = now - (editedAt ?? 0) < PAUSE_MS && lettersRemoved(text, next) < LARGE_REMOVAL;
  if (text === '' || (latest && (isTyping || latest.text === text))) return;
  database.run('INSERT INTO scenarioVersions (scenario, replacedAt, text) VALUES (?, ?, ?)', id, now, text);
  database.run(
    `DELETE FROM scenarioVersions WHERE scenario = :id
     AND id NOT IN (SELECT id FROM scenarioVersions WHERE scenario = :id ORDER BY id DESC LIMIT ${RECENT_VERSIONS})
     AND id NOT IN (SELECT min(id) FROM scenarioVersions WHERE scenario = :id GROUP BY replacedAt / ${HOUR_MS})`,
    { id },
  );
}

export function listVersions(database: Database, scenario: number): ScenarioVersion[] {
  return database.all(
    `SELECT id AS version, replacedAt, length(rtrim(text, char(10))) - length(replace(text, char(10), '')) + 1 AS lines
     FROM scenarioVersions WHERE scenario = ? ORDER BY id DESC`,
    scenario,
  );
}

export function textOfVersion(database: Database, version: number): string {
  const found = database.get<{ text: string }>('SELECT text FROM scenarioVersions WHERE id = ?', version);
  if (!found) throw new WorkbenchError('input', 'This version is no longer kept.');
  return found.text;
}
