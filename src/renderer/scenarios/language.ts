// Connects Monaco to the scenario language, whose rules are in scenario/editing.
import { editor, type IRange, languages, MarkerSeverity, Range } from 'monaco-editor/editor';
import 'monaco-editor/languages/definitions/javascript/register';
import { conf, language } from 'monaco-editor/languages/definitions/yaml/yaml';
import { type Diagnostic, type Fix, isError, type TextRange } from '../../scenario/diagnostics';
import { completionsAt } from '../../scenario/editing/completion';
import { fixesFor } from '../../scenario/editing/fixes';
import { helpAt } from '../../scenario/editing/hover';
import { NEW_LINE_RULES } from '../../scenario/editing/new-line';

const LANGUAGE = 'yaml';
const { CompletionItemKind: Kind, CompletionItemInsertTextRule: Rule } = languages;
const KINDS = {
  key: Kind.Property,
  value: Kind.EnumMember,
  function: Kind.Function,
  variable: Kind.Variable,
  snippet: Kind.Snippet,
};

const shown = new WeakMap<editor.ITextModel, readonly Diagnostic[]>();

function rangeOf({ line, column, endLine, endColumn }: TextRange): Range {
  return new Range(line, column, endLine, endColumn);
}

function rangeBetween(model: editor.ITextModel, { start, end }: { start: number; end: number }): IRange {
  return Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}

export function editsOf({ edits }: Fix): { range: Range; text: string }[] {
  return edits.map((edit) => ({ range: rangeOf(edit), text: edit.text }));
}

/** Marks these problems, which were found in the model's present text, and offers their fixes until it changes. */
export function showProblems(model: editor.ITextModel, problems: readonly Diagnostic[]): void {
  shown.set(model, problems);
  const markers = problems.map((problem) => ({
    ...rangeOf(problem),
    severity: isError(problem) ? MarkerSeverity.Error : MarkerSeverity.Warning,
    // A marker's hover is plain text.
    message: problem.message.replace(/`([^`]*)`/g, '“$1”'),
  }));
  editor.setModelMarkers(model, 'rackbench', markers);
}

editor.onDidCreateModel((model) => model.onDidChangeContent(() => shown.delete(model)));

languages.register({ id: LANGUAGE });
languages.setLanguageConfiguration(LANGUAGE, {
  ...conf,
  onEnterRules: NEW_LINE_RULES.map(({ line, spaces }) => ({
    beforeText: line,
    action: { indentAction: languages.IndentAction.None, appendText: ' '.repeat(spaces) },
  })),
});

// The lines below `code: |` are JavaScript for as long as they are indented further than the key.
const opensScript = (keyIndent: string): languages.IExpandedMonarchLanguageAction => ({
  token: 'operators',
  next: `@script.${keyIndent}`,
  nextEmbedded: 'javascript',
});
languages.setMonarchTokensProvider(LANGUAGE, {
  ...language,
  tokenizer: {
    ...language.tokenizer,
    root: [
      [/^( *)(code)(: +\|[+-]? *)$/, ['white', 'type', opensScript('$1')]],
      [/^( *)(- )(code)(: +\|[+-]? *)$/, ['white', 'operators', 'type', opensScript('$1  ')]],
      ...language.tokenizer.root,
    ],
    script: [[/^(?!$S2 | *$)/, { token: '@rematch', next: '@pop', nextEmbedded: '@pop' }]],
  },
});

languages.registerCompletionItemProvider(LANGUAGE, {
  triggerCharacters: ['.'],
  provideCompletionItems(model, position) {
    const found = completionsAt(model.getValue(), model.getOffsetAt(position));
    if (!found) return { suggestions: [] };
    const range = rangeBetween(model, found);
    return {
      // Asks again at each letter of a value, so that the list closes once that is complete.
      incomplete: found.suggestions.some(({ kind }) => kind === 'value'),
      suggestions: found.suggestions.map(({ label, kind, help, note, snippet, asksAgain }, index) => ({
        label: { label, description: note },
        kind: KINDS[kind],
        documentation: help && { value: help },
        range,
        sortText: String(index).padStart(6, '0'),
        filterText: label.replace(/\(.*/, ''),
        insertText: snippet ?? label,
        insertTextRules: snippet ? Rule.InsertAsSnippet : Rule.None,
        command: asksAgain ? { id: 'editor.action.triggerSuggest', title: 'Suggest' } : undefined,
      })),
    };
  },
});

languages.registerHoverProvider(LANGUAGE, {
  provideHover(model, position) {
    const help = helpAt(model.getValue(), model.getOffsetAt(position));
    return help && { range: rangeBetween(model, help), contents: [{ value: help.paragraphs.join('\n\n') }] };
  },
});

languages.registerCodeActionProvider(LANGUAGE, {
  provideCodeActions(model, { startLineNumber, endLineNumber }) {
    const lines = model.getLinesContent();
    const actions = (shown.get(model) ?? [])
      .filter(({ line, endLine }) => line <= endLineNumber && endLine >= startLineNumber)
      .flatMap((problem) => fixesFor(problem, lines))
      .map((fix) => ({
        title: fix.title,
        kind: 'quickfix',
        edit: {
          edits: editsOf(fix).map((textEdit) => ({ resource: model.uri, versionId: model.getVersionId(), textEdit })),
        },
      }));
    return { actions, dispose: () => undefined };
  },
});
