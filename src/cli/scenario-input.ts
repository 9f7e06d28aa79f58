import { parse } from 'node:path';
import { type Diagnostic, formatDiagnostic } from '../scenario/diagnostics';
import { importForeign } from '../scenario/import';
import { type Override, type Plan, readScenario } from '../scenario/read';
import { WorkbenchError } from '../workbench/errors';
import { readScenarioFile } from '../workbench/scenario-file';

export interface ScenarioFlags {
  set?: Override[];
  config?: string;
}

export interface ScenarioInput {
  /** For a file of another simulator, the scenario that it became. */
  text: string;
  name: string;
  plan: Plan;
}

function print(file: string, diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(file, diagnostic));
}

/** Reads and validates a file, and prints what there is to say of it. On an error, sets the exit status as well. */
export async function loadScenario(file: string, { set, config }: ScenarioFlags): Promise<ScenarioInput | undefined> {
  const written = await readScenarioFile(file);
  const imported = importForeign(written, { fileName: file, config });
  if (config !== undefined && imported?.format !== 'omnetpp') {
    throw new WorkbenchError('input', `${file} is not an omnetpp.ini, so --config does not apply.`);
  }
  print(file, imported?.diagnostics ?? []);
  const text = imported ? imported.text : written;
  const { diagnostics = [], plan } = text === undefined ? {} : readScenario(text, set);
  print(imported ? `${file} (converted)` : file, diagnostics);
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
