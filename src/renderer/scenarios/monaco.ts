// Monaco with YAML and no other language, and only the features that editing a scenario needs.
import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeEditor/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/cursorUndo/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/snippet/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/tokenization/register';
import 'monaco-editor/features/wordHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
// The feature called `suggest` leaves out the list of suggestions itself.
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/editor/browser/coreCommands';
import 'monaco-editor/languages/definitions/yaml/register';
import { configureMonacoYaml, type JSONSchema } from 'monaco-yaml';
import { DARK, LIGHT } from '../../analysis/palette';
import { editorSchema } from '../../scenario/json-schema';
import { completeScript, explainScript } from './script-completion';
import { completeSweep } from './sweep-completion';
import YamlWorker from './yaml.worker?worker';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

/** monaco-yaml expects Monaco to start its worker and hand it `createData`, which Monaco no longer does. */
function createWebWorker({ createData }: { createData: unknown }): monaco.editor.MonacoWebWorker<object> {
  const worker = new YamlWorker();
  // The worker discards its first message.
  worker.postMessage(null);
  worker.postMessage(createData);
  return monaco.editor.createWebWorker({ worker });
}

// The schema gives completion and hover help. Markers come from the validator that the engine uses too.
configureMonacoYaml(
  { ...monaco, editor: { ...monaco.editor, createWebWorker } } as unknown as Parameters<typeof configureMonacoYaml>[0],
  {
    validate: false,
    enableSchemaRequest: false,
    hoverSchemaSource: false,
    schemas: [{ uri: 'rackbench:scenario', fileMatch: ['*'], schema: editorSchema() as JSONSchema }],
  },
);
monaco.languages.registerCompletionItemProvider('yaml', {
  triggerCharacters: ['.', '['],
  provideCompletionItems: completeSweep,
});
monaco.languages.registerCompletionItemProvider('yaml', {
  triggerCharacters: ['.'],
  provideCompletionItems: completeScript,
});
monaco.languages.registerHoverProvider('yaml', { provideHover: explainScript });

for (const [name, theme, [key, value]] of [
  ['light', LIGHT, ['1d62c9', '157a4c']],
  ['dark', DARK, ['8dbbfa', '7fd6ad']],
] as const) {
  monaco.editor.defineTheme(name, {
    base: name === 'dark' ? 'vs-dark' : 'vs',
    inherit: true,
    rules: [
      { token: 'type', foreground: key },
      { token: 'string.yaml', foreground: theme.text },
      { token: 'number', foreground: value },
      { token: 'comment', foreground: theme.mutedText },
    ],
    colors: {
      'editor.background': theme.background,
      'editor.foreground': theme.text,
      'editorLineNumber.foreground': theme.mutedText,
    },
  });
}

export const EDITOR_OPTIONS = {
  automaticLayout: true,
  fontFamily: "ui-monospace, 'Cascadia Code', Menlo, Consolas, 'DejaVu Sans Mono', monospace",
  fontSize: 13,
  lineHeight: 21,
  lineNumbersMinChars: 3,
  minimap: { enabled: false },
  padding: { top: 12, bottom: 12 },
  scrollBeyondLastLine: false,
  renderFinalNewline: 'on',
  renderLineHighlight: 'none',
  hideCursorInOverviewRuler: true,
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  quickSuggestions: { other: true, strings: true, comments: false },
} satisfies monaco.editor.IEditorOptions;

export { monaco };
