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

const SCENARIO_KEY = /"(?:nodes|workload|services|clients|executors|recording|MalcolmNodes|Tasks)"\s*:/;

/** A JSON file is a scenario only where it shows that, since a scenario's text is kept, and travels in bundles. */
export function kindWith(kind: FileKind, start: string): FileKind {
  const text = start.trimStart();
  if (kind !== 'scenario' || !/^(?:\{\s*"|\[\s*[[{])/.test(text)) return kind;
  const isRows = text.startsWith('[') || /^\{.*\}\s*\n\s*\{/.test(text) || /^\}\s*\n\{/m.test(text);
  return isRows || spanFormatOf(text) || !hasScenarioKey(text) ? 'trace' : kind;
}

/** At the top of the object. The text may be cut short, or broken. */
function hasScenarioKey(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"(?:\s*:)?|[{}[\]]/g)) {
    if (token.length === 1) depth += '{['.includes(token) ? 1 : -1;
    else if (depth === 1 && SCENARIO_KEY.test(token)) return true;
  }
  return false;
}
