// What users keep besides runs: scenarios, saved comparisons and settings.
import { isDeepStrictEqual } from 'node:util';
import { type Comparison, comparison } from '../../analysis/comparison';
import { mergedOpen, openComparison, type Unsaved } from '../../analysis/open-comparison';
import type { Params, RemovedScenario, SavedScenario } from '../api';
import type { Database } from './database';
import { keepVersion } from './versions';

function selectScenarios(database: Database, clauses: string, ...values: unknown[]): SavedScenario[] {
  return database
    .all<Omit<SavedScenario, 'file'> & { file: string }>(
      `SELECT id, name, text, file, editedAt FROM scenarios ${clauses}`,
      ...values,
    )
    .map((row) => ({ ...row, file: JSON.parse(row.file) as SavedScenario['file'] }));
}

export function listScenarios(database: Database): SavedScenario[] {
  return selectScenarios(database, 'WHERE removedAt IS NULL ORDER BY id DESC');
}

export function listRemovedScenarios(database: Database): RemovedScenario[] {
  return database.all(
    'SELECT id, name, text, removedAt FROM scenarios WHERE removedAt IS NOT NULL ORDER BY removedAt DESC, id DESC',
  );
}

export function createScenario(database: Database, { name, text, file }: Params<'scenarios.create'>): SavedScenario {
  const sql = 'INSERT INTO scenarios (name, text, file, editedAt) VALUES (?, ?, ?, ?)';
  const editedAt = Date.now();
  const id = Number(database.run(sql, name, text, JSON.stringify(file), editedAt).lastInsertRowid);
  return { id, name, text, file, editedAt };
}

/**
 * Stores the fields that differ from `was`, and brings a removed scenario back if its text is one of them. False, with
 * nothing stored, where that would overwrite a text that the editor has not seen, or the scenario is gone for good.
 */
export function updateScenario(database: Database, { id, was, now }: Params<'scenarios.update'>): boolean {
  const [stored] = selectScenarios(database, 'WHERE id = ?', id);
  const isEdited = now.text !== was.text;
  if (!stored) return !isEdited;
  if (isEdited && stored.text !== was.text && stored.text !== now.text) return false;
  const latest = <Key extends keyof typeof now>(key: Key): (typeof now)[Key] =>
    (isDeepStrictEqual(now[key], was[key]) ? stored : now)[key];
  const isNewText = latest('text') !== stored.text;
  const editedAt = isNewText ? Date.now() : stored.editedAt;
  if (isNewText) keepVersion(database, stored, now.text);
  const sql = 'UPDATE scenarios SET name = ?, text = ?, file = ?, editedAt = ? WHERE id = ?';
  database.run(sql, latest('name'), latest('text'), JSON.stringify(latest('file')), editedAt, id);
  if (isEdited) setScenarioRemoved(database, id, false);
  return true;
}

/** Only compacting removes a scenario for good. */
export function setScenarioRemoved(database: Database, id: number, isRemoved: boolean): void {
  database.run('UPDATE scenarios SET removedAt = ? WHERE id = ?', isRemoved ? Date.now() : null, id);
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

export function rememberComparison(database: Database, { was, now }: Params<'comparisons.remember'>): Unsaved[] {
  const merged = mergedOpen(was, openComparison.parse(getSetting(database, 'comparison') ?? {}), now, Date.now());
  setSetting(database, 'comparison', merged);
  return merged.unsaved;
}

export function getSetting(database: Database, key: string): unknown {
  const row = database.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key);
  return row && JSON.parse(row.value);
}

export function setSetting(database: Database, key: string, value: unknown): void {
  database.run('REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
}
