// The lines and sections of an OMNeT++ ini file.
import { quoted, suggestion } from '../../engine/options';
import { FILE_START, type TextRange } from '../diagnostics';
import { FILE_LIMITS } from '../limits';
import type { ImportDraft } from './draft';

export const GENERAL = 'General';

export const INI_LIMITS = {
  sections: 1000,
  entries: 10_000,
  /** Characters in a key or in a section's name. */
  name: 200,
  /** These two bound the time that one key takes to match. */
  wildcards: 12,
  networkName: 60,
  /** Sections that one section inherits from, itself included. */
  lineage: FILE_LIMITS.nesting,
} as const;

export interface IniEntry {
  key: string;
  value: string;
  section: string;
  keyPlace: TextRange;
  place: TextRange;
}

export interface IniSection {
  name: string;
  place: TextRange;
  entries: IniEntry[];
}

/** A line with its continuations joined and its comment removed. */
interface Line {
  text: string;
  number: number;
  /** Where its first physical line ends. */
  width: number;
}

function linesOf(text: string): Line[] {
  const physical = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const lines: Line[] = [];
  for (let index = 0; index < physical.length; index++) {
    const first = index;
    while (isContinued(physical[index]) && index + 1 < physical.length) index++;
    const parts = physical
      .slice(first, index + 1)
      .map((part) => (isContinued(part) ? part.trimEnd().slice(0, -1) : part));
    const joined = withoutComment(parts.join('')).trimEnd();
    if (joined !== '') lines.push({ text: joined, number: first + 1, width: parts[0].length });
  }
  return lines;
}

/** Blanks after the backslash cannot be seen, so they make no difference. But a comment that has them just ends. */
function isContinued(line: string): boolean {
  return line.endsWith('\\') || (line.trimEnd().endsWith('\\') && withoutComment(line) === line);
}

function withoutComment(line: string): string {
  if (line.trimStart().startsWith(';')) return '';
  let isQuoted = false;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === '#' && !isQuoted) return line.slice(0, at);
    if (line[at] === '"') isQuoted = !isQuoted;
    else if (line[at] === '\\' && isQuoted) at++;
  }
  return line;
}

function placeIn({ number, width }: Line, start: number, end: number): TextRange {
  const column = Math.min(start, width) + 1;
  return { line: number, column, endLine: number, endColumn: Math.max(column, Math.min(end, width)) + 1 };
}

const HEADING = /^\[\s*(?:Config\s+)?([^\s[\]]+)\s*\]$/;
const ASSIGNMENT = /^[\w*?.[\]{}^\\:-]+\s*=/;

/** The first line that is not a comment decides, since no scenario can begin with a heading or an assignment. */
export function looksLikeIni(text: string, fileName: string): boolean {
  const first = linesOf(text.slice(0, FILE_LIMITS.bytes)).at(0)?.text.trim() ?? '';
  if (/^(---|[{%]|["']?\w+["']?\s*:)/.test(first)) return false;
  return /\.ini$/i.test(fileName) || /^\[\s*(General|Config\s)/.test(first) || ASSIGNMENT.test(first);
}

/** General comes first, and takes the keys above the first heading. A heading that is repeated goes on. */
export function parseIni(text: string, draft: ImportDraft): Map<string, IniSection> {
  let section: IniSection = { name: GENERAL, place: FILE_START, entries: [] };
  const sections = new Map([[GENERAL, section]]);
  let previous: IniEntry | undefined;
  let entries = 0;
  for (const line of linesOf(text)) {
    const content = line.text.trimStart();
    const indent = line.text.length - content.length;
    const place = placeIn(line, indent, line.text.length);
    const name = HEADING.exec(content)?.[1];
    const equals = content.indexOf('=');
    const key = name ?? content.slice(0, Math.max(0, equals)).trimEnd();
    if (name === undefined && indent > 0 && previous && !ASSIGNMENT.test(content)) {
      previous.value += ` ${content}`;
      continue;
    }
    previous = undefined;
    if (key.length > INI_LIMITS.name) {
      draft.error(place, `this name is over the limit of ${INI_LIMITS.name} characters`);
    } else if ((key.match(/\*+|[?{]/g)?.length ?? 0) > INI_LIMITS.wildcards) {
      draft.error(place, `this key is over the limit of ${INI_LIMITS.wildcards} wildcards`);
    } else if (name !== undefined) {
      section = sections.get(name) ?? { name, place, entries: [] };
      sections.set(name, section);
    } else if (/^include\s+[^\s=]/.test(content)) {
      draft.error(place, 'other files are not read; put the included lines in place of this one');
    } else if (key === '') {
      draft.error(
        place,
        'this line is neither `key = value` nor a heading such as `[Config Name]`; comments begin with `#`',
      );
    } else {
      const value = content.slice(equals + 1).trimStart();
      previous = {
        key,
        value,
        section: section.name,
        keyPlace: placeIn(line, indent, indent + key.length),
        place: placeIn(line, line.text.length - value.length, line.text.length),
      };
      section.entries.push(previous);
      entries++;
    }
    if (entries > INI_LIMITS.entries || sections.size > INI_LIMITS.sections) {
      const [keys, headings] = [INI_LIMITS.entries, INI_LIMITS.sections].map((limit) => limit.toLocaleString('en'));
      draft.error(place, `the file is over the limit of ${keys} keys or ${headings} sections; split it`);
      break;
    }
  }
  return sections;
}

/** For each section, those that are searched for a key, in order: itself, what it extends, and General last. */
export function lineagesOf(sections: ReadonlyMap<string, IniSection>, draft: ImportDraft): Map<string, IniSection[]> {
  const lineages = new Map<string, IniSection[]>();

  function lineageOf(section: IniSection, descendants: readonly IniSection[]): IniSection[] {
    const known = lineages.get(section.name);
    if (known) return known;
    const entry = section.entries.find(({ key }) => key === 'extends');
    const place = entry?.place ?? section.place;
    const named = new Set(entry?.value.split(/[\s,]+/).filter(Boolean));
    if (named.size === 0 && section.name !== GENERAL) named.add(GENERAL);
    const tooMany = `a section may inherit from at most ${INI_LIMITS.lineage - 1} others; extend fewer`;
    const path = [...descendants, section];
    const isTooMany = Math.max(path.length, named.size) > INI_LIMITS.lineage;
    if (isTooMany) draft.error(place, tooMany);
    const bases = [...named].flatMap((name) => {
      // One fault is enough, and the sections that depend on it would only repeat it.
      if (draft.hasErrors) return [];
      const base = sections.get(name);
      if (!base)
        return (
          draft.error(place, `there is no section ${quoted(name)}; ${suggestion(name, [...sections.keys()])}`) ?? []
        );
      return path.includes(base)
        ? (draft.error(place, `${quoted(name)} extends itself; break the circle`) ?? [])
        : base;
    });
    const inherited = merged([...bases.map((base) => lineageOf(base, path)), bases]);
    if (!inherited) draft.error(place, 'these sections inherit in orders that contradict each other; reorder them');
    else if (inherited.length >= INI_LIMITS.lineage) draft.error(place, tooMany);
    const lineage = [section, ...(draft.hasErrors ? [] : (inherited ?? []))];
    lineages.set(section.name, lineage);
    return lineage;
  }

  for (const section of sections.values()) lineageOf(section, []);
  return lineages;
}

/** The C3 merge: one order that agrees with each of `orders`, or undefined if there is none. */
function merged(orders: readonly IniSection[][]): IniSection[] | undefined {
  const result: IniSection[] = [];
  let left = orders.filter(({ length }) => length > 0);
  while (left.length > 0 && result.length < INI_LIMITS.lineage) {
    const next = left.map(([head]) => head).find((head) => left.every((order) => order.indexOf(head) <= 0));
    if (!next) return undefined;
    result.push(next);
    left = left.map((order) => order.filter((each) => each !== next)).filter(({ length }) => length > 0);
  }
  return result;
}
