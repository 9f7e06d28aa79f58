// An experiment's name, tags and note, which other windows and other workspaces may edit too. Call inside a write.
import { isDeepStrictEqual } from 'node:util';
import { labelProblems, type Labels, mergedLabels, oneLine } from '../../analysis/experiment-labels';
import type { Params } from '../api';
import { WorkbenchError } from '../errors';
import type { Database } from './database';
import { getExperiment } from './experiments';

const FIELDS = ['name', 'tags', 'note'] as const;
const QUOTED_LETTERS = 120;

/** When the name was last changed, and when the tags or the note were. 0 where that is not known. */
interface Times {
  namedAt: number;
  labelledAt: number;
}

export function storeLabels(database: Database, experiment: number, labels: Labels & Times): void {
  const { name, tags, note, namedAt, labelledAt } = labels;
  const sql = 'UPDATE experiments SET name = ?, tags = ?, note = ?, namedAt = ?, labelledAt = ? WHERE number = ?';
  database.run(sql, name, JSON.stringify(tags), note, namedAt, labelledAt, experiment);
}

function storedLabels(database: Database, experiment: number): Labels & Times {
  const { name, tags, note } = getExperiment(database, experiment);
  const [times] = database.all<Times>('SELECT namedAt, labelledAt FROM experiments WHERE number = ?', experiment);
  return { name, tags, note, ...times };
}

function problemOf(labels: Labels): string | undefined {
  return Object.values(labelProblems(labels)).find(Boolean);
}

export function labelExperiment(
  database: Database,
  { experiment, was, ...edited }: Params<'experiments.label'>,
): Labels {
  const stored = storedLabels(database, experiment);
  const labels = mergedLabels(was ?? stored, stored, edited);
  const problem = problemOf(labels);
  if (problem) throw new WorkbenchError('input', `With what another window has added, this is too much. ${problem}`);
  storeLabels(database, experiment, {
    ...labels,
    namedAt: labels.name === stored.name ? stored.namedAt : Date.now(),
    labelledAt: differences({ ...labels, name: stored.name }, stored) ? Date.now() : stored.labelledAt,
  });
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
export function importLabels(database: Database, experiment: number, bundled: Labels & Times): string[] {
  const own = storedLabels(database, experiment);
  if (!differences(bundled, own)) return [];
  const subject = `#${experiment} “${own.name}”`;
  // Bundles before version 3 have no times, and then either name may be the later one.
  const { name, namedAt } = bundled.namedAt > own.namedAt ? bundled : own;
  const joined = mergedLabels({ name, tags: [], note: '' }, own, bundled);
  const isTaken = (bundled.labelledAt >= own.labelledAt || bundled.labelledAt === 0) && !problemOf(joined);
  const labelledAt = Math.max(bundled.labelledAt, own.labelledAt);
  const merged = { ...(isTaken ? { ...joined, labelledAt } : own), name, namedAt };
  if (!differences(merged, own)) return [`${subject} keeps its labels. The bundle has ${differences(bundled, own)}.`];
  storeLabels(database, experiment, merged);
  const otherName = name === bundled.name ? '' : ` The bundle calls it “${bundled.name}”.`;
  return [`${subject} now has ${differences(merged, own)}.${otherName}`];
}
