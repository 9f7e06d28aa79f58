// What a workspace remembers of the Compare screen, which several windows may have open at once.
import { z } from 'zod';
import { type Comparison, comparison, SUGGESTED } from './comparison';

const edited = z.object({
  /** What it was last saved or opened as. */
  name: z.string().catch(''),
  view: comparison.catch(() => comparison.parse({ unchosen: SUGGESTED })),
  /** What was saved under that name at the time. */
  saved: comparison.optional(),
  /** The window that has it open. */
  page: z.string().optional(),
});

/** A comparison with figure edits that were not saved when another took its place. */
const unsavedComparison = edited.extend({ leftAt: z.number() });

export const openComparison = edited.extend({
  hasEdits: z.boolean().optional(),
  unsaved: z.array(unsavedComparison).catch([]),
});

export type Unsaved = z.output<typeof unsavedComparison>;
export type OpenComparison = z.output<typeof openComparison>;

export function areAlike(one: Comparison, other: Comparison): boolean {
  return JSON.stringify(comparison.parse(one)) === JSON.stringify(comparison.parse(other));
}

function editsOf({ view: { figures, styles, report } }: OpenComparison): string {
  return JSON.stringify([figures, styles, report]);
}

/**
 * A three-way merge: the entries of `now`, plus those that another window added and minus those that it removed between
 * `was` and `stored`.
 */
export function mergedUnsaved(was: Unsaved[], stored: Unsaved[], now: Unsaved[]): Unsaved[] {
  const isIn = (list: Unsaved[], { name, leftAt }: Unsaved): boolean =>
    list.some((other) => other.name === name && other.leftAt === leftAt);
  return [
    ...stored.filter((each) => !isIn(was, each) && !isIn(now, each)),
    ...now.filter((each) => isIn(stored, each) || !isIn(was, each)),
  ];
}

/**
 * The state to store when a window that last read `was` saves `now`. If another window has stored edits since, they
 * move to the unsaved list.
 */
export function mergedOpen(
  was: OpenComparison,
  stored: OpenComparison,
  now: OpenComparison,
  at: number,
): OpenComparison {
  const { hasEdits, unsaved, ...other } = stored;
  const isDisplaced = hasEdits && other.page !== now.page && ![was, now].map(editsOf).includes(editsOf(stored));
  const kept = mergedUnsaved(was.unsaved, unsaved, now.unsaved).filter(({ page }) => !page || page !== now.page);
  return { ...now, unsaved: isDisplaced ? [{ ...other, leftAt: at }, ...kept] : kept };
}
