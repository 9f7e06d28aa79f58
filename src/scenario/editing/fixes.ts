// Quick fixes. Every message already ends in its fix, so they are read from there, and a new rule has them for free.
import { USUAL_UNITS } from '../../engine/quantities/units';
import type { Diagnostic, Fix } from '../diagnostics';

/** Of the usual units, those that a bare number most often means. */
const UNITS_OFFERED = ['ms', 's', 'us', 'B', 'kB', 'MB', 'Gbit/s', 'Mbit/s', '/s'];
const NUMBER = /^["']?[\d.]/;

/** The ways to mend a problem, the likeliest first. `lines` are those of the text that it was found in. */
export function fixesFor(problem: Diagnostic, lines: readonly string[]): Fix[] {
  const { fix, message, line, column, endLine, endColumn } = problem;
  if (fix) return [fix];
  if (message.startsWith('YAML cannot be indented with tabs')) return [untabbed(lines)];
  const marked = line === endLine ? (lines[line - 1] ?? '').slice(column - 1, endColumn - 1) : '';
  const change = (text: string, from = 0, length = marked.length): Fix => ({
    title: `Change to ${text}`,
    edits: [{ line, endLine, column: column + from, endColumn: column + from + length, text }],
  });

  const [, model] = /is a key of the model `\w+`; add `(model: \w+)`$/.exec(message) ?? [];
  const before = (lines[line - 1] ?? '').slice(0, column - 1);
  if (model) {
    const [key, value] = model.split(': ');
    const text = marked.startsWith('"')
      ? `"${key}": "${value}", `
      : before.trim()
        ? `${model}, `
        : `${model}\n${before}`;
    return [{ ...change(text, 0, 0), title: `Add ${model}` }];
  }
  if (/is a key of the model .*; remove it$/.test(message) && column === 1) return [commentedOut(lines, line)];

  const [, digits, usual] = /needs a unit, such as `([\d.e+-]+)([^`]+)`$/.exec(message) ?? [];
  if (usual) {
    const units = Object.values(USUAL_UNITS).find((each) => each.includes(usual)) ?? [];
    const others = UNITS_OFFERED.filter((unit) => unit !== usual && units.includes(unit));
    return NUMBER.test(marked) ? [usual, ...others].map((unit) => change(digits + unit)) : [];
  }
  const [, number] = /(?:; write|unknown unit `[^`]*`; did you mean) `([\d.][^`]*)`\??$/.exec(message) ?? [];
  if (number) return NUMBER.test(marked) ? [change(number)] : [];

  const [, wrong, right] = /`([^`]+)`[^`]*; did you mean `([^`…]+)`\?$/.exec(message) ?? [];
  if (!right) return [];
  // The marker may cover more than the word: a dotted path, or a line of a script.
  const escaped = wrong.replace(/[^\w\s]/g, '\\$&');
  const at = [`(?<=params\\.)${escaped}\\b`, `(?<![\\w-])${escaped}(?![\\w-])`]
    .map((pattern) => marked.search(new RegExp(pattern)))
    .find((index) => index >= 0);
  return at === undefined ? [] : [change(right, at, wrong.length)];
}

/** A top-level key with all that stands under it. */
function commentedOut(lines: readonly string[], line: number): Fix {
  const length = lines.slice(line).findIndex((text) => /^[^\s#\]}-]/.test(text));
  const edits = lines
    .slice(line - 1, length < 0 ? undefined : line + length)
    .flatMap((text, at) =>
      /^\s*(#|$)/.test(text) ? [] : { line: line + at, endLine: line + at, column: 1, endColumn: 1, text: '# ' },
    );
  return { title: 'Comment it out', edits };
}

function untabbed(lines: readonly string[]): Fix {
  const edits = lines.flatMap((text, index) => {
    const [indent] = /^[ \t]*/.exec(text) ?? [''];
    const place = { line: index + 1, column: 1, endLine: index + 1, endColumn: indent.length + 1 };
    return indent.includes('\t') ? [{ ...place, text: indent.replaceAll('\t', '  ') }] : [];
  });
  return { title: 'Indent with spaces', edits };
}
