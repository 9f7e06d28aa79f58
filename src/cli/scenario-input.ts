import { parse } from 'node:path';
import { formatDiagnostic } from '../scenario/diagnostics';
import { type Override, type Plan, readScenario } from '../scenario/read';
import { readScenarioFile } from '../workbench/scenario-file';

export interface ScenarioFlags {
  set?: Override[];
}

export interface ScenarioInput {
  text: string;
  name: string;
  plan: Plan;
}

/** Reads and validates a file, and prints what there is to say of it. On an error, sets the exit status as well. */
export async function loadScenario(file: string, flags: ScenarioFlags): Promise<ScenarioInput | undefined> {
  const text = await readScenarioFile(file);
  const { diagnostics, plan } = readScenario(text, flags.set);
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(file, diagnostic));
  if (!plan) process.exitCode = 2;
  const name =
    parse(file)
      .name.replace(/\p{Cc}/gu, ' ')
      .slice(0, 200)
      .trim() || 'scenario';
  return plan && { text, name, plan };
}
