// Finds the key or value at the cursor in a text that is being typed, and so is seldom valid YAML.
import { type Document, isCollection, isMap, isScalar, isSeq, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import type { Path } from '../../engine/findings';
import { countValues, isMapping, type Mapping } from '../data';
import { FILE_LIMITS } from '../limits';
import { compose, expand } from '../source';

export interface Cursor {
  /** `text` is inside a block of text, such as a script. */
  role: 'key' | 'value' | 'text';
  /** The path of the value, or for a key, of the mapping that holds it. */
  path: Path;
  /** The word that the cursor touches, which may be empty, and its offsets. */
  word: string;
  start: number;
  end: number;
  /** The scenario as far as it can be read, without a key that is the word. */
  data: Mapping;
  isInBrackets: boolean;
  /**
   * The word is in quotes, or is a key that already has its colon. Completion may then replace only the word, and add
   * no snippet.
   */
  isBare: boolean;
}

/** Takes the word's place, so that the parser has something to find even where nothing is typed yet. */
const MARK = 'rackbench0cursor0';
const WORD = /[^\s,:{}[\]"'#]/;

interface Found {
  scalar: Scalar;
  parent?: YAMLMap | YAMLSeq;
  path: Path;
  isKey: boolean;
}

function find(node: unknown, path: Path, parent?: YAMLMap | YAMLSeq, isKey = false): Found | undefined {
  if (isScalar(node)) return String(node.value).includes(MARK) ? { scalar: node, parent, path, isKey } : undefined;
  if (!isCollection(node)) return undefined;
  let found: Found | undefined;
  if (isSeq(node)) node.items.forEach((item, index) => (found ??= find(item, [...path, index], node)));
  else
    for (const { key, value } of node.items)
      found ??= find(key, path, node, true) ?? find(value, [...path, String(isScalar(key) ? key.value : key)], node);
  return found;
}

function parsedWith(before: string, mark: string, after: string): (Found & { document: Document }) | undefined {
  const documents = compose(before + mark + after);
  if (typeof documents === 'number') return undefined;
  const found = find(documents[0].contents, []);
  return found && { ...found, document: documents[0] };
}

/** Undefined in a comment, or amid a value of several words. */
export function cursorAt(text: string, offset: number): Cursor | undefined {
  if (text.length > FILE_LIMITS.bytes) return undefined;
  let [start, end] = [offset, offset];
  while (start > 0 && WORD.test(text[start - 1])) start--;
  while (end < text.length && WORD.test(text[end])) end++;
  const [before, word, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  const hasColon = /^["']? *:/.test(after);
  const startsLine = /^ *(- +)*$/.test(before.slice(before.lastIndexOf('\n') + 1));
  // Between `{ ` and a key, the new key needs a comma after it.
  const gap = word === '' && /^ +[^\s,\]}#]/.test(after) ? ',' : '';

  let found = parsedWith(before, MARK + gap, after);
  const isText = found?.scalar.type?.startsWith('BLOCK') === true;
  // A word alone on its line would be read as a value, or as more of the value above.
  if (startsLine && !hasColon && !isText && !found?.parent?.flow) found = parsedWith(before, `${MARK}: `, after);
  if (!found || (!isText && found.scalar.value !== MARK)) return undefined;

  const { scalar, parent, path, isKey, document } = found;
  if (isKey && isMap(parent)) parent.delete(MARK);
  else scalar.value = String(scalar.value).replace(MARK, () => word);
  const data = expand(document);
  return {
    role: isText ? 'text' : isKey ? 'key' : 'value',
    path,
    word,
    start,
    end,
    data: isMapping(data) && countValues(data) < Infinity ? data : {},
    isInBrackets: parent?.flow === true,
    isBare: scalar.type !== 'PLAIN' || (isKey && hasColon),
  };
}
