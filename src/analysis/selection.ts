// Titles, axis ranges and notes are written for particular runs. This decides whether they stay when the user picks
// other runs.
import { type Comparison, comparison } from './comparison';

/** `7` and `7.2` have runs in common. */
function overlap(one: string, other: string): boolean {
  return `${one}.`.startsWith(`${other}.`) || other.startsWith(`${one}.`);
}

export function deletedNote(experiments: readonly number[]): string {
  const listed = new Intl.ListFormat('en').format(experiments.slice(0, 20).map((number) => `#${number}`));
  return `This comparison lacks what has been deleted: ${listed}${experiments.length > 20 ? ', and more' : ''}.`;
}

function hasEdits({ figures, styles, report }: Comparison): boolean {
  return figures.length + Object.keys(styles).length > 0 || report.title + report.note !== '';
}

/**
 * Adding runs keeps all edits, and so does removing some. Putting another run in the place of one begins a new
 * comparison, which has the same controls and no edits. `left` is then the one before, if it had any edits.
 */
export function withPicks(view: Comparison, picks: string[]): { view: Comparison; isNew?: true; left?: Comparison } {
  const editedFor = view.editedFor ?? view.picks;
  const isAmong = (others: string[]) => (pick: string) => others.some((other) => overlap(pick, other));
  if (editedFor.every(isAmong(picks)) || picks.every(isAmong(editedFor)))
    return { view: { ...view, picks, editedFor: editedFor.length > 0 ? editedFor : null } };
  const { figures, styles, report } = comparison.parse({});
  const window = picks.some(isAmong(editedFor)) ? view.window : null;
  return {
    view: { ...view, picks, editedFor: null, figures, styles, report, window },
    isNew: true,
    left: hasEdits(view) ? { ...view, picks: editedFor, editedFor: null } : undefined,
  };
}
