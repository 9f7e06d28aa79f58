// What every importer takes and gives.
import type { Diagnostic } from '../diagnostics';

export interface ImportedScenario {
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
