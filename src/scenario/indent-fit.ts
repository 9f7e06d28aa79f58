import { isMap, isNode, isScalar, isSeq, LineCounter, type Node } from 'yaml';
import { formsOf, type JsonSchema, schemasBelow } from './json-schema';
import { compose } from './source';

/** The score of a known key without a value. A layout that gives it a value scores higher. */
const EMPTY = 0.5;
/** The score of a line in a block of text. It is low, since any line at all can be part of one. */
export const TEXT = 0.25;

/** For each line, from 0 to 1, how well what starts on it suits the schema. From the first syntax error on it is 0. */
export function fitOf(root: JsonSchema, text: string): number[] {
  const lines = new LineCounter();
  const documents = compose(text, lines);
  if (typeof documents === 'number') return [];
  const fits = lines.lineStarts.map(() => 0);
  const lineAt = (offset = 0): number => lines.linePos(offset).line - 1;
  const isFree = (schemas: JsonSchema[]): boolean => schemas.some((schema) => Object.keys(schema).length === 0);

  function shapeFit(node: unknown, schemas: JsonSchema[]): number {
    if (schemas.length === 0) return 0;
    if (!isNode(node) || (isScalar(node) && node.value === null)) return EMPTY;
    const types = schemas.flatMap((schema) => formsOf(root, schema)).map(({ type }) => type);
    if (isFree(schemas)) return 1;
    if (isScalar(node)) return Number(types.some((type) => type !== 'object' && type !== 'array'));
    return Number(isMap(node) ? types.includes('object') : !isSeq(node) || types.includes('array'));
  }

  /** Scores the continuation lines of a value. */
  function fill({ range }: Node, fit: number): void {
    for (let line = lineAt(range?.[0]) + 1; line <= lineAt((range?.[1] ?? 1) - 1); line++) fits[line] = fit;
  }

  function walk(node: unknown, schemas: JsonSchema[]): void {
    if (isScalar(node) && node.type?.startsWith('BLOCK')) return fill(node, TEXT);
    if (!isMap(node) && !isSeq(node)) return;
    if (node.flow) return fill(node, 1);
    const below = (step: string | number): JsonSchema[] =>
      isFree(schemas) ? [{}] : schemasBelow(root, schemas, step, isMap(node) ? node.get('type') : undefined);
    const seen = new Set<unknown>();
    const children = isSeq(node)
      ? node.items.map((item, index) => ({ start: item, value: item, allowed: below(index) }))
      : node.items.map(({ key, value }) => {
          const name = isScalar(key) ? key.value : undefined;
          const isRepeated = seen.size === seen.add(name).size;
          return {
            start: key,
            value,
            allowed: isRepeated ? [] : typeof name === 'symbol' ? [{}] : below(String(name)),
          };
        });
    for (const { start, value, allowed } of children) {
      const fit = shapeFit(value, allowed);
      if (isNode(start)) fits[lineAt(start.range?.[0])] = fit;
      if (fit > 0) walk(value, allowed);
    }
  }

  const [{ contents, errors }] = documents;
  walk(contents, [root]);
  return fits.fill(0, Math.min(...errors.map(({ pos }) => lineAt(pos[0]))));
}
