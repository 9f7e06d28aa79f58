import { Document, isCollection, isMap, isNode, isScalar, visit } from 'yaml';
import type { Path } from '../../engine/findings';
import { quoted } from '../../engine/options';
import type { Mapping } from '../data';
import { type Diagnostic, FILE_START, isError, type TextRange } from '../diagnostics';
import { FILE_LIMITS } from '../limits';
import { readScenario } from '../read';
import { parseSource } from '../source';

/** Users' text as a scenario's `name`. */
export function asLabel(text: string): string {
  return (
    text
      .replace(/\p{Cc}/gu, ' ')
      .trim()
      .slice(0, 200) || 'Imported'
  );
}

/** Collects what an importer finds, and writes the scenario. */
export class ImportDraft {
  private readonly found = new Map<string, Diagnostic>();
  private readonly origins: { path: Path; place: TextRange }[] = [];
  private readonly comments: { path: Path; text: string }[] = [];
  private readonly leftOut: string[] = [];
  hasErrors = false;

  get diagnostics(): Diagnostic[] {
    return [...this.found.values()];
  }

  /** Returns undefined, which stands for the value that could not be read. */
  error(place: TextRange, message: string): undefined {
    this.hasErrors = true;
    this.add({ ...place, severity: 'error', message });
    return undefined;
  }

  warn(place: TextRange, message: string): void {
    this.add({ ...place, severity: 'warning', message });
  }

  notUnderstood(place: TextRange, key: string, fix?: string): void {
    this.leftOut.push(`  line ${place.line}: ${quoted(key)}`);
    this.warn(place, `${quoted(key)} is not understood, and is left out${fix ? `; ${fix}` : ''}`);
  }

  /** Says where in the original a part of the scenario comes from. */
  noteOrigin(path: Path, place: TextRange): void {
    this.origins.push({ path, place });
  }

  /** A comment after a part of the scenario, or above it if the part takes several lines. */
  comment(path: Path, text: string): void {
    this.comments.push({ path, text });
  }

  /** The scenario's text, unless there were errors or the scenario itself has some. */
  finish(settings: Mapping, header: readonly string[], oneLine: readonly Path[] = []): string | undefined {
    if (this.hasErrors) return undefined;
    const text = this.write(settings, header, oneLine);
    const errors = readScenario(text).diagnostics.filter(isError);
    if (errors.length === 0) return text;
    const source = parseSource(text);
    const written = Array.isArray(source)
      ? []
      : this.origins.map(({ path, place }) => ({ at: source.placeOf(path, 'key'), place }));
    const order = (a: TextRange, b: TextRange): number => a.line - b.line || a.column - b.column;
    written.sort((a, b) => order(a.at, b.at));
    for (const error of errors) {
      const place = written.findLast(({ at }) => order(at, error) <= 0)?.place ?? FILE_START;
      this.error(place, `in the converted scenario, ${error.message}`);
    }
    return undefined;
  }

  private write(settings: Mapping, header: readonly string[], oneLine: readonly Path[]): string {
    const document = new Document(settings, { aliasDuplicateObjects: false });
    visit(document, {
      Collection(_, node) {
        node.flow = isMap(node) ? node.has('type') : node.items.every(isScalar);
      },
    });
    for (const node of oneLine.map((path) => document.getIn(path))) if (isCollection(node)) node.flow = true;
    for (const { path, text } of this.comments) {
      const node = document.getIn(path, true);
      if (isNode(node)) node[isCollection(node) && !node.flow ? 'commentBefore' : 'comment'] = ` ${text}`;
    }
    const listed = this.leftOut.slice(0, FILE_LIMITS.diagnostics);
    const unlisted = this.leftOut.length - listed.length;
    document.commentBefore = [
      ...header,
      ...(listed.length > 0 ? ['Not understood, and left out:', ...listed] : []),
      ...(unlisted > 0 ? [`  and ${unlisted} more`] : []),
    ]
      .map((line) => ` ${line}`)
      .join('\n');
    return document.toString({ lineWidth: 0 });
  }

  private add(diagnostic: Diagnostic): void {
    this.found.set(`${diagnostic.line}:${diagnostic.column}:${diagnostic.message}`, diagnostic);
  }
}
