// YAML text to plain data, keeping the place of every key and value.
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  type Scalar,
  visit,
  type YAMLError,
} from 'yaml';
import type { Path } from '../engine/findings';
import { quoted } from '../engine/options';
import { COMMA_IN_NUMBER } from '../engine/quantities/units';
import { bracketProblem } from './brackets';
import { countValues, entryKey, isMapping, type Mapping } from './data';
import { type Diagnostic, FILE_START, type TextRange } from './diagnostics';
import { FILE_LIMITS, TOO_LARGE } from './limits';

export interface Source {
  data: Mapping;
  /**
   * The place of the value or key at `path`, or else of the nearest key above it that was written. A number after a
   * block of text is a line of it.
   */
  placeOf(path: Path, part?: 'key' | 'value'): TextRange;
}

const TOO_DEEP = `nesting is over the limit of ${FILE_LIMITS.nesting} levels; check for unclosed brackets`;
const RUNAWAY = `aliases expand past the limit of ${FILE_LIMITS.values.toLocaleString('en')} values, or refer to themselves; use fewer`;

const OUT_OF_LINE = 'this is out of line; indent entries of one list or mapping alike, and close every bracket';
const SYNTAX_FIXES: Partial<Record<YAMLError['code'], string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'this line does not fit here; check its indentation, and quote any text that has `: ` in it',
  MULTILINE_IMPLICIT_KEY: 'this key runs into the next line; write `key: value`, with a space after the colon',
  BAD_INDENT: OUT_OF_LINE,
};

const STRAY_TEXT: [RegExp, string][] = [
  [/^ *\t(?=[\t ]{0,64}(- |\w+:))/m, 'YAML cannot be indented with tabs; use spaces'],
  [/(?<=:|^ {0,64})\u00a0/m, 'this is a no-break space, as text copied from a page may have; type an ordinary one'],
  [/^```/m, 'this is a Markdown fence; remove both fence lines'],
  [/(?<=^[ \t]{0,64})\/\//m, 'comments start with `#`, not `//`'],
];

function syntaxFix(code: YAMLError['code'], message: string): string {
  if (message.startsWith('Implicit map keys need')) return 'this key has no value; write `key: value`';
  if (message.startsWith('Sequence item without')) return OUT_OF_LINE;
  return SYNTAX_FIXES[code] ?? message;
}

/** YAML counts a lone carriage return as a line break, but the library does not. No offset moves. */
export function withKnownBreaks(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** The documents in a text, errors and all, or else the offset at which it nests too deeply. */
export function compose(text: string, lines = new LineCounter()): Document.Parsed[] | number {
  // The parser is fed token by token, so that deep nesting is refused before anything recurses into it.
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(withKnownBreaks(text))) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > FILE_LIMITS.nesting + 2) return parser.offset - 1;
  }
  tokens.push(...parser.end());
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ merge: true, uniqueKeys: false, stringKeys: false, logLevel: 'error' });
  return [...composer.compose(tokens, true, text.length)];
}

export function parseSource(text: string): Source | Diagnostic[] {
  const lines = new LineCounter();
  const placeAt = (start: number, end: number): TextRange => {
    const [from, to] = [start, Math.max(end, start + 1)].map((offset) => lines.linePos(offset));
    return { line: from.line, column: from.col, endLine: to.line, endColumn: to.col };
  };
  const placeOfNode = ({ range }: Node): TextRange => (range ? placeAt(range[0], range[1]) : FILE_START);
  const placeOfLine = (line: number): TextRange => {
    const start = lines.lineStarts[Math.min(line, lines.lineStarts.length) - 1];
    const [, indent, rest] = /^( *)(.*)/.exec(text.slice(start)) ?? [];
    return placeAt(start + indent.length, start + indent.length + rest.length);
  };
  const errorAt = (place: TextRange, message: string): Diagnostic => ({ ...place, severity: 'error', message });

  if (text.length > FILE_LIMITS.bytes) return [errorAt(FILE_START, TOO_LARGE)];
  const documents = compose(text, lines);
  if (typeof documents === 'number') return [errorAt(placeAt(documents, 0), TOO_DEEP)];
  const [document, ...others] = documents;
  const second = others.find(({ contents }) => !isScalar(contents) || contents.value !== null);
  const errors = [
    ...document.errors.map(({ pos, code, message }) => errorAt(placeAt(...pos), syntaxFix(code, message))),
    ...structureProblems(document).map(([node, message]) => errorAt(placeOfNode(node), message)),
    ...(second ? [errorAt(placeAt(second.range[0], 0), 'a file holds one scenario; remove this `---`')] : []),
  ];
  if (errors.length > 0) {
    // The parser reports these causes some way further on, with messages that do not name them.
    const causes =
      document.errors.length === 0
        ? []
        : STRAY_TEXT.flatMap(([pattern, message]) => {
            const match = pattern.exec(text);
            return match ? [errorAt(placeAt(match.index, match.index + match[0].length), message)] : [];
          });
    const bracket = causes.length === 0 && document.errors.length > 0 ? bracketProblem(text) : undefined;
    if (!bracket) return causes.length > 0 ? causes : errors;
    const { at, message, mend } = bracket;
    const edits = mend && [
      {
        ...placeAt(mend.at, 0),
        endLine: lines.linePos(mend.at).line,
        endColumn: lines.linePos(mend.at).col,
        text: mend.text,
      },
    ];
    const found = { ...errorAt(placeAt(at, 0), message), fix: edits && { title: `Add ${mend.text.trim()}`, edits } };
    // Whatever the parser says from there on follows from this.
    return [...errors.filter(({ line }) => line < found.line), found];
  }

  const data = expand(document);
  if (countValues(data) === Infinity || data === undefined) return [errorAt(FILE_START, RUNAWAY)];
  if (!isMapping(data)) {
    return [errorAt(FILE_START, 'a scenario is a mapping of keys; start with a line such as `duration: 10s`')];
  }
  return {
    data,
    placeOf(path, part = 'value') {
      const line = path.at(-1);
      const block = typeof line === 'number' && nodeAt(document, path.slice(0, -1), 'value');
      if (isScalar(block) && block.type === 'BLOCK_LITERAL') return placeOfLine(placeOfNode(block).line + Number(line));
      const node = nodeAt(document, path, part);
      return node ? placeOfNode(node) : FILE_START;
    },
  };
}

/** The messages of the diagnostics that lie in each entry of a top-level list, by the entry's name. */
export function messagesByEntry(text: string, list: string, diagnostics: readonly Diagnostic[]): Map<string, string[]> {
  const source = diagnostics.length > 0 ? parseSource(text) : [];
  const entries = Array.isArray(source) ? undefined : source.data[list];
  if (Array.isArray(source) || !Array.isArray(entries)) return new Map();
  return new Map(
    entries.map((entry, index) => {
      const { line, column, endLine, endColumn } = source.placeOf([list, index]);
      const inside = diagnostics.filter(
        (each) =>
          (each.line - line || each.column - column) >= 0 && (each.line - endLine || each.column - endColumn) < 0,
      );
      return [entryKey(entry, index), inside.map(({ message }) => message)];
    }),
  );
}

/** Undefined where the aliases run away. */
export function expand(document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: FILE_LIMITS.aliases });
  } catch {
    return undefined;
  }
}

/** Between braces, the comma of `1,000/s` ends the value. */
function isOneNumber(value: Scalar, key: Scalar): boolean {
  return (
    typeof value.value === 'number' && /^\d/.test(key.source ?? '') && key.range?.[0] === (value.range?.[1] ?? 0) + 1
  );
}

function structureProblems(document: Document): [Node, string][] {
  const problems: [Node, string][] = [];
  const anchors = new Map<string, Node>();
  let aliases = 0;
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) {
        if (++aliases === FILE_LIMITS.aliases) problems.push([node, RUNAWAY]);
        if (!anchors.has(node.source))
          problems.push([node, `no anchor ${quoted(`&${node.source}`)} stands above this alias`]);
        return;
      }
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isMap(node)) return;
      const seen = new Set<unknown>();
      for (const [index, { key, value }] of node.items.entries()) {
        const before = node.items[index - 1]?.value;
        if (node.flow && isScalar(before) && isScalar(key) && value === null && isOneNumber(before, key)) {
          problems.push([before, `this ${COMMA_IN_NUMBER}`]);
        } else if (!isScalar(key)) {
          problems.push([isNode(key) ? key : node, 'a key must be a plain word']);
        } else if (typeof key.value === 'symbol') {
          const merged = (isSeq(value) ? value.items : [value]).map((item) =>
            isAlias(item) ? anchors.get(item.source) : item,
          );
          if (!merged.every(isMap)) problems.push([key, '`<<` needs a mapping, or the alias of one']);
        } else if (seen.size === seen.add(key.value).size) {
          problems.push([key, `${quoted(key.value)} is given twice; remove one`]);
        }
      }
    },
  });
  return problems;
}

function nodeAt(document: Document, path: Path, part: 'key' | 'value'): Node | undefined {
  let value: unknown = document.contents;
  let key: unknown;
  for (const step of path) {
    const parent = isAlias(value) ? value.resolve(document) : value;
    const pair = isMap(parent)
      ? parent.items.find((item) => isScalar(item.key) && String(item.key.value) === String(step))
      : undefined;
    const item = isSeq(parent) ? parent.items[Number(step)] : undefined;
    if (!pair && !item) return isNode(key) ? key : undefined;
    [key, value] = pair ? [pair.key, pair.value] : [item, item];
  }
  const node = part === 'value' && isScalar(value) && value.value !== null ? value : key;
  return isNode(node) ? node : undefined;
}
