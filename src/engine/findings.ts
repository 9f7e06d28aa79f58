export type Path = readonly (string | number)[];

/** Something wrong or doubtful at a place in a scenario. The message is a whole statement with its fix. */
export interface Finding {
  severity: 'error' | 'warning';
  path: Path;
  message: string;
  /** An error about something that only has no effect. A scenario that has already run is not held to it. */
  isHarmless?: boolean;
}

export const error = (path: Path, message: string): Finding => ({ severity: 'error', path, message });
export const warning = (path: Path, message: string): Finding => ({ severity: 'warning', path, message });
