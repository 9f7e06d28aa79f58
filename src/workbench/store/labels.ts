// An experiment's name, tags and note, which other windows and other workspaces may edit too. Call inside a write.
import { isDeepStrictEqual } from 'node:util';
import { labelProblems, type Labels, mergedLabels, oneLine } from '../../analysis/experiment-labels';
import type { Params } from '../api';
import { WorkbenchError } from '../errors';
import type { Database } from './database';
import { getExperiment } from './experiments';

const FIELDS = ['name', 'tags', 'note'] as const;
const QUOTED_LETTERS = 120;

export function storeLabels(database: Database, experiment: number, { name, tags, note }: Labels, at: number): void {
  const sql = 'UPDATE experiments SET name = ?, tags = ?, note = ?, labelledAt = ? WHERE number = ?';
  database.run(sql, name, JSON.stringify(tags), note, at, experiment);
}

function problemOf(labels: Labels): string | undefined {
  return Object.values(labelProblems(labels)).find(Boolean);
}

export function labelExperiment(
  database: Database,
  { experiment, was, ...edited }: Params<'experiments.label'>,
): Labels {
  const stored = getExperiment(database, experiment);
  const labels = mergedLabels(was ?? stored, stored, edited);
  const problem = problemOf(labels);
  if (problem) throw new WorkbenchError('input', `With what another window has added, this is too much. ${problem}`);
  storeLabels(database, experiment, labels, Date.now());
  return labels;
}

function differences(one: Labels, other: Labels): string {
  const described = FIELDS.filter((field) => !isDeepStrictEqual(one[field], other[field])).map((field) => {
    const text = oneLine([one[field]].flat().join(', '));
    const cut = text.length > QUOTED_LETTERS ? `${text.slice(0, QUOTED_LETTERS)}…` : text;
    return text ? `the ${field} “${cut}”` : `no ${field}`;
  });
  return new Intl.ListFormat('en').format(described);
}

/**
 * Takes a bundle's labels, unless the workspace's were edited later. No tag or word of a note is lost here.
 * Returns a sentence on what differed, if anything did.
 */
export function importLabels(database: Database, experiment: number, bundled: Labels, labelledAt: number): string[] {
  const own = getExperiment(database, experiment);
  if (!differences(bundled, own)) return [];
  const [{ ownAt }] = database.all<{ ownAt: number }>(
    'SELECT labelledAt AS ownAt FROM experiments WHERE number = ?',
    experiment,
  );
  const subject = `#${experiment} “${own.name}”`;
  // Bundles before version 3 have no time, and then either name may be the later one.
  const name = labelledAt > ownAt ? bundled.name : own.name;
  const merged = { ...mergedLabels({ name, tags: [], note: '' }, own, bundled), name };
  const isTaken = (labelledAt >= ownAt || labelledAt === 0) && !problemOf(merged) && differences(merged, own);
  if (!isTaken) return [`${subject} keeps its labels. The bundle has ${differences(bundled, own)}.`];
  storeLabels(database, experiment, merged, Math.max(labelledAt, ownAt));
  const otherName = name === bundled.name ? '' : ` The bundle calls it “${bundled.name}”.`;
  return [`${subject} now has ${differences(merged, own)}.${otherName}`];
}
