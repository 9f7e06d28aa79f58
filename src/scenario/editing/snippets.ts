// The text that completion inserts, in the snippet syntax of editors: `${1:text}` is a field, and `$0` is the end.
import { parse } from 'yaml';
import { USUAL_UNITS } from '../../engine/quantities/units';
import { isMapping, type Mapping } from '../data';
import { exampleOf } from '../examples';
import { formsOf, type JsonSchema, modelNameOf, resolved, typeOf } from '../json-schema';
import { choicesIn, type CursorContext, contextAt } from './context';

export interface Snippet {
  text: string;
  /** Its first field is empty, and there are words to choose from. */
  asksAgain: boolean;
}

const SCRIPT = '|\n\tfunction pick(nodes) {\n\t\t${0:return nodes[0];}\n\t}';

export function escaped(text: string): string {
  return text.replace(/[$}\\]/g, '\\$&');
}

/** The keys that a mapping cannot do without, each with a value to start from. */
export function neededKeys(context: CursorContext, form: JsonSchema): Mapping {
  const { properties = {}, required = [] } = form;
  const isLognormal = typeOf(form) === 'lognormal';
  return Object.fromEntries(
    [...required, ...(isLognormal ? ['p50', 'p99'] : [])].map((key) => [
      key,
      properties[key].const ?? startingValue(context, key, properties[key]),
    ]),
  );
}

/** The value that a snippet starts with for a key. Null where there is no sensible one. */
function startingValue(context: CursorContext, key: string, schema: JsonSchema): unknown {
  const { root, data } = context;
  const { dimension, distributionOf = dimension } = resolved(root, schema);
  const forms = formsOf(root, schema);
  const isPlain = forms.some(({ type }) => type !== 'object' && type !== 'array');
  const example = exampleOf(key, modelNameOf(data));
  const value: unknown = example && parse(example);
  // A key may mean several things, as `cpu` does in a workload and in a trace.
  if (example && (typeof value === 'object') !== isPlain) return value;
  if (distributionOf) return `1${USUAL_UNITS[distributionOf][0]}`;
  if (isPlain || forms.length !== 1) return null;
  const [form] = forms;
  if (!form.items) return neededKeys(context, form);
  const entries = formsOf(root, form.items);
  return entries[0].type === 'object' ? [entries.length === 1 ? neededKeys(context, entries[0]) : { type: null }] : [];
}

function isFilledList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0;
}

/** A value on one line, with a field for each of its parts. A list may have its entries on the lines below instead. */
export function valueSnippet(context: CursorContext, value: unknown, isBlock = false): Snippet {
  let fields = 0;
  let asksAgain = false;
  const write = (each: unknown, path: CursorContext['path'], isAlone: boolean): string => {
    if (isFilledList(each))
      return `[${each.map((entry, index) => write(entry, [...path, index], isAlone)).join(', ')}]`;
    if (isMapping(each) && Object.keys(each).length > 0) {
      const keys = Object.keys(each);
      const pairs = keys.map((key) =>
        key === 'type' && each.type && path === context.path
          ? `type: ${each.type}`
          : `${key}: ${write(each[key], [...path, key], isAlone && keys.length === 1)}`,
      );
      return `{ ${pairs.join(', ')} }`;
    }
    const field = ++fields;
    const isOpen = each === null || typeof each === 'object';
    const hasChoices =
      (isOpen || (isAlone && !/^\d/.test(String(each)))) && choicesIn(contextAt(context.data, path)).length > 0;
    asksAgain ||= field === 1 && (hasChoices || isMapping(each));
    if (Array.isArray(each)) return `[$${field}]`;
    if (isMapping(each)) return `{ $${field} }`;
    const text = String(each);
    return isOpen || hasChoices
      ? `$${field}`
      : `\${${field}:${escaped(/[{,]/.test(text) ? JSON.stringify(text) : text)}}`;
  };
  // An entry that holds a list will grow, so it gets a line for each key.
  const below = (list: unknown[], path: CursorContext['path'], indent: string): string => {
    const [entry] = list;
    if (!isMapping(entry) || !Object.values(entry).some(isFilledList))
      return `\n${indent}- ${write(entry, [...path, 0], true)}`;
    const lines = Object.entries(entry).map(([key, each]) =>
      isFilledList(each)
        ? `${key}:${below(each, [...path, 0, key], `${indent}\t\t`)}`
        : `${key}: ${write(each, [...path, 0, key], false)}`,
    );
    return `\n${indent}- ${lines.join(`\n${indent}\t`)}`;
  };
  const text = isBlock && isFilledList(value) ? below(value, context.path, '\t') : write(value, context.path, true);
  return { text, asksAgain };
}

/** A key with what it needs. `context` is that of its value. */
export function keySnippet(context: CursorContext, isInBrackets: boolean): Snippet {
  const { path, schemas } = context;
  const key = String(path.at(-1));
  if (!isInBrackets && key === 'code') return { text: `code: ${SCRIPT}`, asksAgain: false };
  if (key === 'sweep') return { text: isInBrackets ? 'sweep: { $1 }' : 'sweep:\n\t$1', asksAgain: true };
  const value = startingValue(context, key, schemas[0]);
  const { text, asksAgain } = valueSnippet(context, typeof value === 'object' ? value : null, !isInBrackets);
  // With one field at its very end, there is nothing to step through.
  return { text: `${key}:${text.startsWith('\n') ? '' : ' '}${text === '$1' ? '' : text}`, asksAgain };
}
