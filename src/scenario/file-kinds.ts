import { spanFormatOf } from '../traces/spans/formats';

export type FileKind = 'scenario' | 'trace' | 'bundle' | 'workspace';

/** The endings that file dialogs offer. */
export const ENDINGS: Record<FileKind, string[]> = {
  scenario: ['yaml', 'yml', 'json', 'ini'],
  trace: ['csv', 'tsv', 'tab', 'txt', 'dat', 'log', 'jtl', 'json', 'jsonl', 'ndjson', 'ltsv', 'swf', 'parquet', 'gz'],
  bundle: ['rackbundle'],
  workspace: ['rackbench'],
};

/** Undefined where the name's ending says nothing. */
export function kindOf(name: string): FileKind | undefined {
  const ending = name.slice(name.lastIndexOf('.') + 1).toLowerCase();
  return (Object.keys(ENDINGS) as FileKind[]).find((kind) => ENDINGS[kind].includes(ending));
}

/** "Open a file" takes any kind that its name tells, and the other dialogs only their own. */
export function pickedKindOf(name: string, asked: FileKind): FileKind {
  return asked === 'scenario' ? (kindOf(name) ?? asked) : asked;
}

/** How much of a file `kindWith` needs. */
export const TELLING_BYTES = 250_000;

/** A JSON file may be a scenario, or a list of rows, or spans. */
export function kindWith(kind: FileKind, start: string): FileKind {
  const text = start.trimStart();
  const isRows = /^\[\s*[[{]/.test(text) || /^\{.*\}\s*\n\s*\{/.test(text);
  return kind === 'scenario' && (isRows || spanFormatOf(text)) ? 'trace' : kind;
}
