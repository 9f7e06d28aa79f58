// Writes trace sections into a scenario's text, keeping its comments and the rest of its layout.
import { isCollection, isMap, stringify, visit } from 'yaml';
import type { Path } from '../engine/findings';
import type { TraceOwner } from '../engine/model';
import { MODELS } from '../engine/models';
import { quoted } from '../engine/options';
import { isMapping, type Mapping, startsWith, valueAt, withValueAt } from './data';
import { jsonSchemaOf, modelNameOf, schemasAt } from './json-schema';
import { parseSource, type Source } from './source';
import { edited } from './text-edits';
import { hasModelServer, traceOwners } from './trace-sections';

const ARRIVALS = ['rate', 'load', 'gap', 'perSlice', 'sliceRate', 'users', 'think', 'profile', 'trace'];

/** The model's first place for a trace, with the keys there that each field of a trace stands in for. */
function ownerOf(data: Mapping): { path: Path; replaces: TraceOwner['replaces'] } | undefined {
  const name = modelNameOf(data);
  const owner = MODELS[name].traceOwners?.at(0);
  if (!owner) return undefined;
  const isList = schemasAt(jsonSchemaOf(name), data, [owner.key, 0]).length > 0;
  return { path: isList ? [owner.key, 0] : [owner.key], replaces: owner.replaces };
}

/** The paths of the settings that a trace replaces. `hasTokens` is for a file that counts tokens. */
function displaced(data: Mapping, trace: Mapping, hasTokens: boolean): Path[] {
  const owner = ownerOf(data);
  if (!owner) return [];
  const own = [
    ...ARRIVALS,
    ...(hasTokens ? ['tokens'] : []),
    ...Object.entries(owner.replaces).flatMap(([field, key]) => (field in trace ? key : [])),
  ];
  const paths = [['duration'], ['warmup'], ...own.map((key) => [...owner.path, key])];
  // A variant, a sweep or a search would put them back.
  const setsOne = (dotted: unknown): boolean => {
    const change = withValueAt(data, String(dotted), null);
    return (
      'paths' in change &&
      change.paths.some((set) => paths.some((path) => path.at(-1) !== 'trace' && startsWith(set, path)))
    );
  };
  const keysAt = (path: Path): string[] => {
    const value = valueAt(data, path);
    return isMapping(value) ? Object.keys(value) : [];
  };
  /** `whole` cannot stay once none of these keys is left. */
  const among = (path: Path, whole?: Path): Path[] => {
    const gone = keysAt(path).filter(setsOne);
    const isEmptied = whole && gone.length > 0 && gone.length === keysAt(path).length;
    return isEmptied ? [whole] : gone.map((dotted) => [...path, dotted]);
  };
  return [
    ...paths.filter((path) => valueAt(data, path) !== undefined),
    ...keysAt(['variants']).flatMap((name) => among(['variants', name])),
    ...among(['sweep'], ['sweep']),
    ...among(['search', 'over'], ['search']),
    ...(setsOne(valueAt(data, ['search', 'parameter'])) ? [['search']] : []),
  ];
}

/** Makes a trace the scenario's arrivals, or its first client's. The run then lasts as long as the trace. */
export function withTrace(text: string, trace: Mapping, hasTokens = false): string | undefined {
  return edited(text, (document, data) => {
    const path = ownerOf(data)?.path;
    if (!path) return;
    if (path.length > 1 && !isCollection(document.get(path[0]))) document.set(path[0], document.createNode([]));
    const written = valueAt(data, path);
    if (!isMap(document.getIn(path))) document.setIn(path, document.createNode(isMapping(written) ? written : {}));
    const owner = document.getIn(path);
    if (!isMap(owner)) return;
    // A variant's name may be a number in the document, though it is text in the data.
    const asWritten = (each: Path): Path =>
      each[0] === 'variants' && !document.hasIn(each) ? each.with(1, Number(each[1])) : each;
    for (const each of displaced(data, trace, hasTokens).map(asWritten))
      if (document.hasIn(each)) document.deleteIn(each);
    const section = document.createNode(trace);
    visit(section, { Map: (_, node) => void (node.flow = node !== section) });
    owner.flow = false;
    owner.set('trace', section);
    document.set('drain', true);
  });
}

/** A sentence that names the user's settings that `withTrace` would remove or change, if there are any. */
export function replacedByTrace(text: string, trace: Mapping, hasTokens = false): string | undefined {
  const source = parseSource(text);
  if (Array.isArray(source)) return undefined;
  const { data } = source;
  const settings = [...displaced(data, trace, hasTokens), ...(data.drain === false ? [['drain']] : [])].map((path) =>
    quoted(`${path.at(-1)}: ${stringify(valueAt(data, path), { collectionStyle: 'flow', lineWidth: 0 }).trim()}`),
  );
  return settings.length > 0 ? `The trace replaces ${new Intl.ListFormat('en').format(settings)}.` : undefined;
}

/** Whether a trace of tokens can be the scenario's workload with no costs of its own. */
export function servesTokens(text: string): boolean {
  const source = parseSource(text);
  return !Array.isArray(source) && hasModelServer(source.data);
}

/** The files that each of a scenario's traces names, and the start of their sum if it gives that. */
export function tracesIn(text: string): { files: string[]; pin?: string }[] {
  const source = parseSource(text);
  return (Array.isArray(source) ? [] : traceOwners(source.data)).map((path) => {
    const [file, pin] = ['file', 'sha256'].map((key) => valueAt((source as Source).data, [...path, 'trace', key]));
    return { files: [file].flat().map(String), pin: typeof pin === 'string' ? pin : undefined };
  });
}

/** Gives each trace the `sha256` that `sumFor` knows for its file. Returns the same text where it knows none. */
export function withPins(text: string, sumFor: (file: string) => string | undefined): string {
  let isChanged = false;
  const pinned = edited(text, (document, data) => {
    for (const path of traceOwners(data)) {
      const section = document.getIn([...path, 'trace']);
      const sum = sumFor(String(valueAt(data, [...path, 'trace', 'file'])));
      if (!isMap(section) || !sum || sum.startsWith(String(section.get('sha256')))) continue;
      section.set('sha256', sum.slice(0, 12));
      isChanged = true;
    }
  });
  return isChanged && pinned ? pinned : text;
}
