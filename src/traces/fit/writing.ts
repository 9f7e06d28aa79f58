// Writes a scenario for people to read: one step on a line, with comments beside it.
import { stringify } from 'yaml';

export interface Step {
  keys: Record<string, unknown>;
  /** The key of the list that it holds, and that list. */
  inner?: ['steps' | 'parallel' | 'oneOf', Step[]];
}

const COMMENT_WIDTH = 76;
const STEP_WIDTH = 90;

/** Any value on one line, quoted where YAML needs that. */
export function inline(value: unknown): string {
  const options = {
    collectionStyle: 'flow',
    lineWidth: 0,
    blockQuote: false,
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
  } as const;
  return stringify([value], options).trim().slice(1, -1).trim();
}

export function indented(lines: string[], steps = 1): string[] {
  return lines.map((line) => '  '.repeat(steps) + line);
}

export function listEntry([first, ...rest]: string[]): string[] {
  return [`- ${first}`, ...indented(rest)];
}

export function comment(text: string): string[] {
  const lines = text.replace(/[\p{Cc}\s]+/gu, ' ').match(new RegExp(`\\S.{0,${COMMENT_WIDTH}}(?= |$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => `# ${line}`);
}

export function stepLines({ keys, inner }: Step): string[] {
  const entries = Object.entries(keys).filter(([, value]) => value !== undefined);
  const lines = entries.map(([key, value]) => `${key}: ${inline(value)}`);
  if (inner) return listEntry([...lines, `${inner[0]}:`, ...indented(inner[1].flatMap(stepLines))]);
  return listEntry(lines.length > 1 && lines.join().length < STEP_WIDTH ? [`{ ${lines.join(', ')} }`] : lines);
}

export function some(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
