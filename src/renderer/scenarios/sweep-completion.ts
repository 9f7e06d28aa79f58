// Completion under `sweep`, whose keys depend on the scenario itself and so cannot come from a fixed schema.
import { type editor, languages, type Position } from 'monaco-editor/editor';
import { parseSource } from '../../scenario/source';
import { sweepPathsOf } from '../../scenario/sweep-paths';

export function completeSweep(model: editor.ITextModel, { lineNumber, column }: Position): languages.CompletionList {
  const lines = model.getLinesContent();
  const isTopLevel = (line: string): boolean => /^[^\s#]/.test(line);
  const first = lines.slice(0, lineNumber).findLastIndex(isTopLevel);
  const before = lines[lineNumber - 1].slice(0, column - 1);
  if (!/^sweep\s*:/.test(lines[first] ?? '')) return { suggestions: [] };

  // The sweep is half typed, so the paths come from the rest of the text.
  const end = lines.findIndex((line, index) => index >= lineNumber && isTopLevel(line));
  const source = parseSource([...lines.slice(0, first), ...(end < 0 ? [] : lines.slice(end))].join('\n'));
  const paths = sweepPathsOf(Array.isArray(source) ? {} : source.data);
  const typed = /[\w.-]*$/.exec(before)?.[0] ?? '';
  const head = before.slice(0, before.length - typed.length);
  const range = {
    startLineNumber: lineNumber,
    endLineNumber: lineNumber,
    startColumn: column - typed.length,
    endColumn: column,
  };

  const listOf = /([\w.-]+):\s*\[[^\]]*$/.exec(head)?.[1];
  if (listOf) {
    const choices = paths.find(({ path }) => path === listOf)?.choices ?? [];
    return {
      suggestions: choices.map((label) => ({
        label,
        insertText: label,
        kind: languages.CompletionItemKind.EnumMember,
        range,
      })),
    };
  }
  if (!/^\s+$|^sweep\s*:\s*\{(.*[\]}]\s*,)?\s*$/.test(head)) return { suggestions: [] };
  return {
    suggestions: paths.map(({ path, help }) => ({
      label: path,
      documentation: { value: help },
      insertText: `${path.replace(/[$}\\]/g, '\\$&')}: [$0]`,
      insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
      kind: languages.CompletionItemKind.Property,
      range,
    })),
  };
}
