// What users keep besides runs: scenarios, saved comparisons and settings.
import { type Comparison, comparison } from '../../analysis/comparison';
import type { SavedScenario } from '../api';
import type { Database } from './database';

export function listScenarios(database: Database): SavedScenario[] {
  return database
    .all<Omit<SavedScenario, 'file'> & { file: string }>('SELECT * FROM scenarios ORDER BY id DESC')
    .map((row) => ({ ...row, file: JSON.parse(row.file) as SavedScenario['file'] }));
}

/** An edit is kept even if another window has deleted its scenario meanwhile. */
export function saveScenario(database: Database, scenario: Omit<SavedScenario, 'id'> & { id?: number }): SavedScenario {
  const { id = null, name, text, file } = scenario;
  const { lastInsertRowid } = database.run(
    'REPLACE INTO scenarios VALUES (?, ?, ?, ?)',
    id,
    name,
    text,
    JSON.stringify(file),
  );
  return { ...scenario, id: Number(lastInsertRowid) };
}

export function deleteScenario(database: Database, id: number): void {
  database.run('DELETE FROM scenarios WHERE id = ?', id);
}

export function listComparisons(database: Database): { name: string; view: Comparison }[] {
  return database
    .all<{ name: string; view: string }>('SELECT * FROM comparisons ORDER BY name COLLATE NOCASE')
    .map(({ name, view }) => ({ name, view: comparison.parse(JSON.parse(view)) }));
}

export function saveComparison(database: Database, name: string, view: Comparison): void {
  database.run('REPLACE INTO comparisons VALUES (?, ?)', name, JSON.stringify(view));
}

export function deleteComparison(database: Database, name: string): void {
  database.run('DELETE FROM comparisons WHERE name = ?', name);
}

export function getSetting(database: Database, key: string): unknown {
  const row = database.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key);
  return row && JSON.parse(row.value);
}

export function setSetting(database: Database, key: string, value: unknown): void {
  database.run('REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
}
