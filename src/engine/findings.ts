export type Path = readonly (string | number)[];

/** Something wrong or doubtful at a place in a scenario. The message is a whole statement with its fix. */
export interface Finding {
  severity: 'error' | 'warning';
  path: Path;
  message: string;
  /** Marks an error about a setting that is merely ineffective. It is waived for scenarios that have already run. */
  isHarmless?: boolean;
}

export const error = (path: Path, message: string): Finding => ({ severity: 'error', path, message });
export const warning = (path: Path, message: string): Finding => ({ severity: 'warning', path, message });
