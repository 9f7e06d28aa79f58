// JSON objects as the rows of a table. A nested key is a column with a dotted name, such as `data.time`.
import { checkColumnCount } from '../table';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const DEEPEST = 4;
const MAY_LOSE_DIGITS = /\d(?:[\d.]{15}|e[+-]?\d+\s*[,}])/i;
/** Strings are matched so that digits inside them are passed over. An unclosed one matches too, which keeps this linear. */
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d(?:[\d.]{15,}(?:e[+-]?\d+)?|[\d.]*e[+-]?\d+)/gi;

/** The object on a line, if there is one. Numbers that a double might round are kept as text. */
export function parseJsonLine(line: string): JsonObject | undefined {
  if (!line.startsWith('{') || !line.endsWith('}')) return undefined;
  const exact = MAY_LOSE_DIGITS.test(line)
    ? line.replace(STRING_OR_LONG_NUMBER, (token) => (token.startsWith('"') ? token : `"${token}"`))
    : line;
  try {
    return JSON.parse(exact) as JsonObject;
  } catch {
    return undefined;
  }
}

/** The path of keys to each value in an object. */
function pathsIn(object: JsonObject, above: string[] = []): string[][] {
  return Object.entries(object).flatMap(([key, value]) => {
    const path = [...above, key];
    return isObject(value) && path.length < DEEPEST ? pathsIn(value, path) : [path];
  });
}

/** A list of numbers or hashes is spelled out, since it may name the blocks of a prompt. */
function listCell(list: readonly unknown[]): string {
  const text = list.every((item) => typeof item !== 'object') ? `[${list.join(', ')}]` : '';
  return isListCell(text) ? text : '[…]';
}

export function isListCell(text: string): boolean {
  return /^\[(?:…|[\da-f, -]*)\]$/i.test(text);
}

function cellAt(object: JsonObject, path: readonly string[]): string {
  let value: unknown = object;
  for (const key of path) value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  if (value === undefined || value === null) return '';
  if (typeof value === 'object') return Array.isArray(value) ? listCell(value) : '{…}';
  return String(value);
}

/** The keys that occur in the first objects of a file. */
export class JsonColumns {
  readonly names: string[];
  private readonly paths: string[][];

  constructor(objects: readonly JsonObject[]) {
    const byName = new Map<string, string[]>();
    for (const object of objects) {
      for (const path of pathsIn(object)) byName.set(path.join('.'), path);
      checkColumnCount(byName.size);
    }
    this.names = [...byName.keys()];
    this.paths = [...byName.values()];
  }

  cellsOf(object: JsonObject, wanted: Iterable<number> = this.paths.keys()): string[] {
    const cells = Array<string>(this.paths.length);
    for (const column of wanted) cells[column] = cellAt(object, this.paths[column]);
    return cells;
  }
}
