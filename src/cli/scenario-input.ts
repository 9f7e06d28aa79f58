import { existsSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { type Diagnostic, formatDiagnostic } from '../scenario/diagnostics';
import { importForeign } from '../scenario/import';
import { withLastingLoad } from '../scenario/lasting-load';
import type { Override } from '../scenario/overrides';
import type { Plan } from '../scenario/plan';
import type { Reading } from '../scenario/read';
import { parseSource } from '../scenario/source';
import { WorkbenchError } from '../workbench/errors';
import { defaultWorkspace } from '../workbench/paths';
import { readWithTraces } from '../workbench/planning';
import { readScenarioFile } from '../workbench/scenario-file';
import { Database } from '../workbench/store/database';
import { TraceFinder } from '../workbench/traces/finder';
import { withProgressBar } from './progress-bar';

export interface ScenarioFlags {
  set?: Override[];
  config?: string;
  lasting?: boolean;
}

export interface ScenarioInput {
  /** For a file of another simulator, the scenario that it became. */
  text: string;
  name: string;
  plan: Plan;
}

/** In place of a file's name. The paths of traces then start from the working folder. */
export const STANDARD_INPUT = '-';

/** What messages call the file. */
export function shownName(file: string): string {
  return file === STANDARD_INPUT ? 'stdin' : file;
}

function print(file: string, diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(file, diagnostic));
}

/** The workspace may hold a trace whose file has moved. It is opened only for a scenario that has a trace. */
async function read(
  file: string,
  text: string,
  overrides?: Override[],
  target?: () => Promise<Database>,
): Promise<Reading> {
  let database: Database | undefined;
  let finder: TraceFinder | undefined;
  const find: TraceFinder['find'] = async (request, place, keeps) => {
    if (!finder && (target || existsSync(defaultWorkspace())))
      database = await (target?.() ?? Database.open(defaultWorkspace()));
    const ready = (finder ??= new TraceFinder(database));
    return withProgressBar('Reading', (onProgress) => ready.find(request, place, keeps, onProgress));
  };
  try {
    return await readWithTraces(
      { text, overrides },
      { find },
      { folder: dirname(resolve(file)) },
      target !== undefined,
    );
  } finally {
    if (!target) await database?.close();
  }
}

/** A text that is not YAML is left for the validator to explain. */
function lastingText(file: string, text: string, set: Override[] = []): string {
  const lasting = withLastingLoad(text, Number(set.findLast(({ path }) => path === 'traffic')?.value) || undefined);
  if (lasting !== undefined || Array.isArray(parseSource(text))) return lasting ?? text;
  throw new WorkbenchError(
    'input',
    `${file} does not replay the benchmark that it was fitted to, so --lasting does not apply.`,
  );
}

/**
 * Reads and validates a file, and prints what there is to say of it. On an error, sets the exit status as well.
 * The rows of its traces are stored in the workspace that `target` opens.
 */
export async function loadScenario(
  path: string,
  { set, config, lasting }: ScenarioFlags,
  target?: () => Promise<Database>,
): Promise<ScenarioInput | undefined> {
  const file = shownName(path);
  const written = await readScenarioFile(file, path === STANDARD_INPUT ? process.stdin : undefined);
  const imported = importForeign(written, { fileName: file, config });
  if (config !== undefined && imported?.format !== 'omnetpp') {
    throw new WorkbenchError('input', `${file} is not an omnetpp.ini, so --config does not apply.`);
  }
  print(file, imported?.diagnostics ?? []);
  const text = lasting ? lastingText(file, written, set) : imported ? imported.text : written;
  const { diagnostics = [], plan } = text === undefined ? {} : await read(file, text, set, target);
  print(imported ? `${file} (converted)` : text === written ? file : `${file} (lasting)`, diagnostics);
  if (text === undefined || !plan) {
    process.exitCode = 2;
    return undefined;
  }
  const name =
    parse(file)
      .name.replace(/\p{Cc}/gu, ' ')
      .slice(0, 200)
      .trim() || 'scenario';
  return { text, name, plan };
}
