// The names, tags and notes that users give experiments, and how they are searched.
import { max } from 'd3-array';

export const LABEL_LIMITS = { letters: 200, tags: 50, noteLetters: 100_000 } as const;

export interface Labels {
  name: string;
  tags: string[];
  note: string;
}

/** For each label that cannot be stored, the message that tells the user why. */
export function labelProblems({ name, tags, note }: Labels): Partial<Record<keyof Labels, string>> {
  const over = (what: string, count: number, limit: number, unit = ' characters'): string | undefined =>
    count > limit
      ? `${what} ${count.toLocaleString('en')}${unit}, and the limit is ${limit.toLocaleString('en')}.`
      : undefined;
  const longestTag = max(tags, (tag) => [...tag].length) ?? 0;
  return {
    name: name === '' ? 'Give it a name.' : over('The name has', [...name].length, LABEL_LIMITS.letters),
    tags:
      over('There are', tags.length, LABEL_LIMITS.tags, ' tags') ??
      over('One tag has', longestTag, LABEL_LIMITS.letters)?.concat(' Separate tags with commas, or use the note.'),
    note: over('The note has', note.length, LABEL_LIMITS.noteLetters),
  };
}

function mergedNote(base: string, stored: string, arriving: string): string {
  if (stored === base || arriving === base) return stored === base ? arriving : stored;
  if (stored.includes(arriving)) return stored;
  if (arriving.includes(stored)) return arriving;
  return `${stored}\n\n${base && arriving.startsWith(base) && stored.startsWith(base) ? arriving.slice(base.length).trim() : arriving}`;
}

/**
 * A three-way merge of two edits of `base`. If both changed the note, both texts are kept. If both changed the name,
 * `arriving` wins.
 */
export function mergedLabels(base: Labels, stored: Labels, arriving: Labels): Labels {
  const isKept = (tag: string): boolean =>
    !base.tags.includes(tag) || (stored.tags.includes(tag) && arriving.tags.includes(tag));
  return {
    name: arriving.name === base.name ? stored.name : arriving.name,
    tags: [...new Set([...arriving.tags, ...stored.tags])].filter(isKept),
    note: mergedNote(base.note, stored.note, arriving.note),
  };
}

/** Typed or pasted text as a name or a tag: tabs and other control characters become spaces. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}

/**
 * Normalizes text for searching. Upper case makes ß equal SS, and the two sigmas equal. Only combining accents of
 * alphabets are dropped.
 */
function folded(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toUpperCase();
}

/** Matches where every word of `search` is the experiment's number or is in its text, in any order, case or accent. */
export function searchFor(search: string): (number: number, text: string) => boolean {
  const words = folded(search).split(/\s+/).filter(Boolean);
  return (number, text) => {
    const searched = folded(text);
    return words.every((word) => searched.includes(word) || word.replace(/^#/, '') === String(number));
  };
}
