// Files of the two simulators that the models come from, turned into ordinary scenarios.
import { isError } from '../diagnostics';
import { FILE_LIMITS } from '../limits';
import type { ImportedScenario, ImportOptions } from './imported';
import { importMalcolm } from './malcolm';
import { importOmnetpp } from './omnetpp';

/** Undefined for any other text, such as a Rackbench scenario. */
export function importForeign(text: string, options: ImportOptions): ImportedScenario | undefined {
  const named = { ...options, fileName: options.fileName.split(/[\\/]/).at(-1) ?? '' };
  const imported = importOmnetpp(text, named) ?? importMalcolm(text, named);
  if (!imported) return undefined;
  const all = imported.diagnostics;
  // Warnings must not crowd out the reason why there is no scenario.
  const shown = [...all.filter(isError), ...all.filter((each) => !isError(each))].slice(0, FILE_LIMITS.diagnostics);
  return { ...imported, diagnostics: shown.sort((a, b) => a.line - b.line || a.column - b.column) };
}
