// Counts the rows that are skipped, and refuses a file of which too little is left.
import { sum } from 'd3-array';
import { quoted } from '../../engine/options';
import type { SkippedRows } from '../preview';
import type { CellFault } from './column';
import { formatCount, TraceError } from '../error';
import type { Requirement } from './filter';

type Kind = 'aside' | 'malformed' | 'faulty' | 'filtered' | 'outside';

interface Entry extends SkippedRows {
  kind: Kind;
  key: string[];
  /** What the first such row has. */
  text: string;
}

export class SkipTally {
  /** The file that is being read, where there are several. */
  file?: string;
  private readonly entries = new Map<string, Entry>();

  aside(reason: string, line: number): void {
    this.add('aside', reason, line, ['file'], '');
  }

  malformed(reason: string, line: number, text: string): void {
    this.add('malformed', reason, line, ['file'], text);
  }

  faulty({ reason, column }: CellFault, cells: string[], line: number): void {
    this.add('faulty', reason, line, column.key, column.text(cells));
  }

  filtered({ reason, column }: Requirement, cells: string[], line: number): void {
    this.add('filtered', reason, line, column.key, column.text(cells));
  }

  outside(line: number): void {
    this.add('outside', 'outside the window', line, ['window'], '');
  }

  /** In the order of their first lines. */
  skipped(): SkippedRows[] {
    return [...this.entries.values()].map(({ reason, count, firstLine, firstFile, kind }) => ({
      reason,
      count,
      firstLine,
      ...(firstFile && { firstFile }),
      ...((kind === 'filtered' || kind === 'outside') && { isChosen: true }),
    }));
  }

  has(reason: string): boolean {
    return this.entries.has(reason);
  }

  count(...kinds: Kind[]): number {
    return sum(this.of(kinds), ({ count }) => count);
  }

  /** Throws if most rows could not be read, or the filter left none. */
  check(kept: number): void {
    const readable = kept + this.count('outside');
    const failed = this.count('malformed', 'faulty');
    const [filtered] = this.of(['filtered']);
    // A malformed row might not have met the filter, so it is weighed against all rows.
    if (failed > readable + this.count('filtered') || this.count('faulty') > readable) {
      const [{ key, firstLine, text, reason, kind }] = this.of(['malformed', 'faulty']).sort(
        (a, b) => b.count - a.count,
      );
      const extent =
        readable === 0
          ? 'no row can be read'
          : `${formatCount(failed)} of ${formatCount(failed + readable)} rows cannot be read`;
      const fix =
        kind === 'faulty'
          ? 'name another column, mend the rows, or leave them out with `filter`'
          : 'mend the rows, or export the file again';
      throw new TraceError(
        key,
        `${extent}; line ${firstLine} has ${text ? quoted(text) : 'no value'}: ${reason}; ${fix}`,
      );
    }
    if (readable === 0 && filtered) {
      const { key, firstLine, text } = filtered;
      const example = `line ${firstLine}, for one, has ${text ? quoted(text) : 'no value'} in ${quoted(key[1])}`;
      throw new TraceError(key, `no row meets the filter; ${example}; change or remove the condition`);
    }
  }

  private of(kinds: Kind[]): Entry[] {
    return [...this.entries.values()].filter(({ kind }) => kinds.includes(kind));
  }

  private add(kind: Kind, reason: string, firstLine: number, key: string[], text: string): void {
    const entry = this.entries.get(reason);
    if (entry) entry.count++;
    else this.entries.set(reason, { kind, reason, count: 1, firstLine, firstFile: this.file, key, text });
  }
}

export function skippedInWords({ reason, count, firstLine, firstFile }: SkippedRows): string {
  const line = `line ${firstLine}${firstFile ? ` of ${firstFile}` : ''}`;
  return `${count === 1 ? `${line} is skipped` : `${formatCount(count)} rows are skipped, the first at ${line}`}: ${reason}`;
}
