// Files of the two simulators that the models come from, turned into ordinary scenarios.
import { type Diagnostic, isError } from '../diagnostics';
import { FILE_LIMITS } from '../limits';
import { importMalcolm } from './malcolm';
import { importOmnetpp } from './omnetpp';

export interface Imported {
  format: 'malcolm' | 'omnetpp';
  /** The sections of an `omnetpp.ini` that can be run. */
  configs: string[];
  /** A scenario that passes `readScenario`. Absent when a diagnostic is an error. */
  text?: string;
  /** These point into the original file. */
  diagnostics: Diagnostic[];
}

export interface ImportOptions {
  fileName: string;
  config?: string;
}

/** Undefined for any other text, such as a Rackbench scenario. */
export function importForeign(text: string, options: ImportOptions): Imported | undefined {
  const named = { ...options, fileName: options.fileName.split(/[\\/]/).at(-1) ?? '' };
  const imported = importOmnetpp(text, named) ?? importMalcolm(text, named);
  if (!imported) return undefined;
  const all = imported.diagnostics;
  // Warnings must not crowd out the reason why there is no scenario.
  const shown = [...all.filter(isError), ...all.filter((each) => !isError(each))].slice(0, FILE_LIMITS.diagnostics);
  return { ...imported, diagnostics: shown.sort((a, b) => a.line - b.line || a.column - b.column) };
}
