/** Something about a trace that its user should know. */
export interface TraceNote {
  /** The path inside the `trace` section that it concerns, such as `['time', 'column']`. */
  key: string[];
  /** A whole statement with the fix. It names lines of the file, but not the file. */
  message: string;
}

/** A trace file, or its mapping, that the user has to mend. */
export class TraceError extends Error implements TraceNote {
  /** The name of the file that it concerns, where that is known. */
  file?: string;

  constructor(
    readonly key: string[],
    message: string,
  ) {
    super(message);
  }
}

export function fileError(message: string): TraceError {
  return new TraceError(['file'], message);
}

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

/** Marks the errors of `work` as those of one file. */
export async function within<Result>({ name }: { name: string }, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TraceError) error.file ??= name;
    throw error;
  }
}

/** As in "1 request" or "1,200 requests". */
export function some(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function quotedNames(names: string[]): string {
  const shown = names.slice(0, 8).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - shown.length} more` : '');
}
