// The small print that keeps a figure honest.
import { formatValue, largest } from '../format';
import type { Group } from '../groups';
import { lostShare } from '../metrics';

export function lostShareOf({ runs }: Group): number {
  return runs.reduce((total, { summary }) => total + lostShare(summary), 0) / runs.length;
}

/** Goes under every chart of latency, so that nothing looks fast by dropping work. */
export function lostNote(groups: readonly Group[]): string {
  const most = largest(groups.map(lostShareOf));
  if (most === 0) return 'No task failed or was left unfinished.';
  const share = most < 0.0001 ? 'under 0.01%' : `${groups.length > 1 ? 'up to ' : ''}${formatValue(most, 'share')}`;
  return `Failed or unfinished tasks (${share}) are left out.`;
}

/** A line's name in a chart of latency, which says so where the line leaves out much. */
export function nameWithLosses(name: string, groups: readonly Group[]): string {
  const most = largest(groups.map(lostShareOf));
  return most < 0.01 ? name : `${name} (${groups.length > 1 ? '≤ ' : ''}${Math.round(most * 100)}% not done)`;
}

export function intervalNote(groups: readonly Group[], shape: 'Bands' | 'Bars'): string {
  const counts = groups.map(({ runs }) => runs.length).filter((count) => count > 1);
  if (counts.length === 0) return '';
  const most = largest(counts);
  return `${shape}: 95% intervals over ${counts.every((count) => count === most) ? '' : 'up to '}${most} replications.`;
}

export function joinNotes(...notes: (string | false)[]): string {
  return notes.filter(Boolean).join(' ');
}

/** More groups than this would take long to load, and could not be told apart. */
export const MAX_DRAWN_GROUPS = 128;

export function omittedNote(groups: readonly Group[]): string | false {
  return groups.length > MAX_DRAWN_GROUPS && `Only the first ${MAX_DRAWN_GROUPS} of ${groups.length} groups are drawn.`;
}
