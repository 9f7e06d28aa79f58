/** Lines and columns count from 1, and the end is exclusive. */
export interface TextRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

/** A change to the text that mends a problem. */
export interface Fix {
  title: string;
  edits: (TextRange & { text: string })[];
}

export interface Diagnostic extends TextRange {
  severity: 'error' | 'warning';
  message: string;
  /** Only for a fix that `fixesFor` cannot derive from the message. */
  fix?: Fix;
}

export const FILE_START: TextRange = { line: 1, column: 1, endLine: 1, endColumn: 2 };

export function isError({ severity }: { severity: Diagnostic['severity'] }): boolean {
  return severity === 'error';
}

export function formatDiagnostic(file: string, diagnostic: Diagnostic): string {
  const { line, column, message } = diagnostic;
  return `${file}:${line}:${column}: ${isError(diagnostic) ? '' : 'warning: '}${message}`;
}
