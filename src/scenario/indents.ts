// The YAML parser reports a bad indent near the line but seldom on it, and a key at the wrong depth just looks unknown.
// So the lines around an error are tried at other depths, and the move that best fits the schema is suggested.
import { sum } from 'd3-array';
import { quoted } from '../engine/options';
import { type Diagnostic, isError } from './diagnostics';
import { fitOf, TEXT } from './indent-fit';
import { type JsonSchema, jsonSchemaOf, modelNameOf } from './json-schema';

interface Line {
  number: number;
  indent: number;
  /** Without the indent. */
  text: string;
}

/** `count` lines from the one at `first` move sideways together, which puts that one at `indent`. */
interface Move {
  first: number;
  count: number;
  indent: number;
}

/** Only this many lines on each side of an error are parsed for each try, so that a long file costs no more. */
const NEARBY = 12;
const EXCERPT_CHARACTERS = 10_000;
/** The whole text is read again after each fixed line. This bounds the characters read in all. */
const REREAD_CHARACTERS = 200_000;
const MOST_MENDED = 10;
/** Errors that say nothing of the layout. */
const ABOUT_A_VALUE =
  /^(`[^`]*`|entry \d+ of `[^`]*`) (?!is empty|is given twice|cannot stand)|^--set |tabs|no-break|fence|comma is missing|never closed|closes nothing|does not close/;

/** Where the line's key starts, after any dashes. */
function keyColumn({ indent, text }: Line): number {
  return indent + (/^(- +)*/.exec(text)?.[0].length ?? 0);
}

/** A list may stand at the same indent as its key, and is still inside it. */
function depthOf(line: Line): number {
  return line.indent + (/^-( |$)/.test(line.text) ? 0.5 : 0);
}

function keyOf({ text }: Line): string | undefined {
  return /^(?:- +)*([^\s:{[#][^:]{0,200}):(?: |$)/.exec(text)?.[1];
}

function contentLines(texts: readonly string[]): Line[] {
  return texts.flatMap((whole, index) => {
    const indent = whole.search(/[^ \uFEFF]/);
    const text = whole.slice(indent).trimEnd();
    return indent < 0 || text === '' || text.startsWith('#') ? [] : [{ number: index + 1, indent, text }];
  });
}

/** The lines around the one at `index`, below the keys of all the mappings that they lie in. */
function excerptAround(lines: readonly Line[], index: number): Line[] {
  let start = Math.max(0, index - NEARBY);
  while (start > 0 && /^[\]}]/.test(lines[start].text)) start--;
  const above: Line[] = [];
  let depth = depthOf(lines[start]);
  for (const line of lines.slice(0, start).reverse()) {
    const key = keyOf(line);
    if (depthOf(line) < depth) above.unshift(line);
    else if (line.indent === depth && key && !line.text.startsWith('-') && above.length < 2 * NEARBY)
      above.unshift(key === 'type' ? line : { ...line, text: `${key}:` });
    depth = Math.min(depth, depthOf(line));
  }
  return [...above, ...lines.slice(start, index + NEARBY)];
}

function moved(lines: readonly Line[], { first, count, indent }: Move): Line[] {
  const by = indent - lines[first].indent;
  return lines.map((line, at) => (at >= first && at < first + count ? { ...line, indent: line.indent + by } : line));
}

/** How far each line that opens a level stands from the key above it. */
function stepsOf(lines: readonly Line[]): number[] {
  return lines.flatMap((line, at) =>
    at > 0 && (/:( [|>].?)?$/.test(lines[at - 1].text) || line.indent > keyColumn(lines[at - 1]))
      ? [line.indent - keyColumn(lines[at - 1])]
      : [],
  );
}

/**
 * The moves to try, each to every nearby indent: the line alone, the line with its children, and the line with the
 * siblings that follow it.
 */
function movesOf(lines: readonly Line[], first: number, step: number): Move[] {
  const line = lines[first];
  const lengthWhile = (holds: (other: Line) => boolean): number =>
    1 +
    lines
      .slice(first + 1)
      .concat({ number: 0, indent: -1, text: '' })
      .findIndex((other) => !holds(other));
  const counts = [
    1,
    lengthWhile((other) => depthOf(other) > depthOf(line)),
    lengthWhile((other) => other.indent >= line.indent),
  ];
  const [previous, next] = [lines[first - 1], lines.at(first + 1)] as (Line | undefined)[];
  const indents = [
    0,
    ...lines.slice(0, first).flatMap((other) => [other.indent, keyColumn(other)]),
    ...(previous ? [keyColumn(previous) + step] : []),
    ...(next ? [next.indent, next.indent - 2, next.indent - step] : []),
  ].filter((indent) => indent >= 0 && indent !== line.indent);
  return [...new Set(counts)].flatMap((count) => [...new Set(indents)].map((indent) => ({ first, count, indent })));
}

function bestMove(root: JsonSchema, lines: readonly Line[], index: number): Move | undefined {
  const fit = (tried: readonly Line[]): number[] =>
    fitOf(root, tried.map(({ indent, text }) => `${' '.repeat(indent)}${text}\n`).join(''));
  const steps = stepsOf(lines);
  const step = steps.filter((each) => each === 4).length > steps.filter((each) => each === 2).length + 1 ? 4 : 2;
  const present = sum(fit(lines));
  const ranked = [index, index + 1, index - 1, index - 2]
    .filter((first) => first >= 0 && first < lines.length)
    .flatMap((first) => movesOf(lines, first, step))
    .flatMap((move) => {
      const tried = moved(lines, move);
      const fits = fit(tried);
      // A move that only hides another kind of error, as by ending the section that has it, is not a fix.
      const isMend = [move.first - 1, move.first, index].every((at) => at < 0 || fits[at] > 0) && sum(fits) > present;
      // Text that starts at the margin is more likely a key that lacks its colon.
      const isSwallowed =
        lines[move.first].indent === 0 && fits[move.first] === TEXT && fits[move.first + move.count] !== TEXT;
      const oddSteps = stepsOf(tried).filter((each) => each !== step).length;
      const distance = Math.abs(move.indent - lines[move.first].indent);
      return isMend && !isSwallowed ? [{ move, costs: [-sum(fits), move.count, oddSteps, distance] }] : [];
    });
  return ranked.sort((a, b) => a.costs.map((cost, at) => cost - b.costs[at]).find((gap) => gap !== 0) ?? 0)[0]?.move;
}

function explained(lines: readonly Line[], { first, count, indent }: Move): Diagnostic {
  const line = lines[first];
  const isEntry = depthOf(line) > line.indent;
  const key = isEntry ? undefined : keyOf(line);
  const subject = key ? quoted(key) : isEntry ? 'this entry' : 'this line';
  const above = lines.slice(0, first).findLast((other) => other.indent <= indent);
  const neighbour = above && keyOf(above);
  let relation = neighbour ? `, under ${quoted(neighbour)}` : '';
  if (isEntry && above?.indent === indent && depthOf(above) > indent)
    relation = `, like the dash on line ${above.number}`;
  else if (!isEntry && neighbour && keyColumn(above) === indent) relation = `, in line with ${quoted(neighbour)}`;
  const spaces = indent === 1 ? '1 space' : `${indent} spaces`;
  const others = count === 1 ? '' : `, and move the ${count === 2 ? 'line' : `${count - 1} lines`} below with it`;
  const advice = indent === 0 ? 'remove its indent' : `indent it by ${spaces}${relation}`;
  return {
    severity: 'error',
    message: `${subject} is indented too ${indent > line.indent ? 'little' : 'far'}; ${advice}${others}`,
    line: line.number,
    column: line.indent + 1,
    endLine: line.number,
    endColumn: line.indent + 1 + (key ?? line.text).length,
    fix: {
      title: indent === 0 ? 'Remove the indent' : `Indent by ${spaces}`,
      edits: lines.slice(first, first + count).map(({ number, indent: own }) => ({
        line: number,
        column: 1,
        endLine: number,
        endColumn: own + 1,
        text: ' '.repeat(own + indent - line.indent),
      })),
    },
  };
}

/** The diagnostic for the first of the errors that moving some lines would mend. */
function badIndent(texts: readonly string[], errors: readonly Diagnostic[]): Diagnostic | undefined {
  const suspects = errors.filter((each) => isError(each) && !ABOUT_A_VALUE.test(each.message)).map(({ line }) => line);
  if (suspects.length === 0) return undefined;
  const lines = contentLines(texts);
  const model = texts.map((text) => /^ *model: *["']?(\w+)/.exec(text)?.[1]).find(Boolean);
  for (const number of [...new Set(suspects)].sort((a, b) => a - b).slice(0, 3)) {
    const index = lines.findLastIndex((line) => line.number <= number);
    if (index < 0) continue;
    const excerpt = excerptAround(lines, index);
    if (sum(excerpt, ({ indent, text }) => indent + text.length) > EXCERPT_CHARACTERS) continue;
    const move = bestMove(jsonSchemaOf(modelNameOf({ model })), excerpt, excerpt.indexOf(lines[index]));
    const first = move ? lines.indexOf(excerpt[move.first]) : -1;
    if (!move || first < 0) continue;
    // A block that reaches the end of the excerpt goes on beyond it.
    const isCut = move.count > 1 && move.first + move.count === excerpt.length;
    const wholes = movesOf(lines, first, 2).map(({ count }) => count);
    return explained(lines, {
      ...move,
      first,
      count: isCut ? Math.min(...wholes.filter((count) => count >= move.count)) : move.count,
    });
  }
  return undefined;
}

/** Puts each bad indent in the place of the errors that it causes. `check` gives the diagnostics of a mended text. */
export function withIndentsExplained(
  text: string,
  diagnostics: Diagnostic[],
  check: (text: string) => Diagnostic[],
): Diagnostic[] {
  if (!diagnostics.some(isError)) return diagnostics;
  const texts = text.split(/\r\n?|\n/);
  const found: Diagnostic[] = [];
  const mended = new Set<number>();
  let rest = diagnostics;
  while (found.length < MOST_MENDED) {
    const next = badIndent(texts, rest);
    const edits = next?.fix?.edits ?? [];
    if (!next || edits.some(({ line }) => mended.has(line))) break;
    found.push(next);
    if (found.length * text.length > REREAD_CHARACTERS) return found;
    for (const { line, endColumn, text: indent } of edits) {
      texts[line - 1] = indent + texts[line - 1].slice(endColumn - 1);
      mended.add(line);
    }
    rest = check(texts.join('\n'));
  }
  // On a line that has moved, the columns of other errors would be wrong.
  return [...found, ...rest.filter(({ line }) => !mended.has(line))];
}
