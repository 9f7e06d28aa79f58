// Writes trace sections into a scenario's text, keeping its comments and the rest of its layout.
import { type Document, isCollection, isMap, parseDocument, visit } from 'yaml';
import { isMapping, type Mapping, valueAt } from './data';
import { parseSource } from './source';
import { traceOwners } from './trace-sections';

const OTHER_ARRIVALS = ['rate', 'load', 'gap', 'perSlice', 'sliceRate', 'profile'];

/** Undefined where the text is not a mapping that can be edited. */
function edited(text: string, edit: (document: Document, data: Mapping) => void): string | undefined {
  const source = parseSource(text);
  if (Array.isArray(source)) return undefined;
  const document = parseDocument(text, { merge: true, uniqueKeys: false });
  edit(document, source.data);
  return document.toString({ lineWidth: 0 });
}

/** Makes a trace the scenario's arrivals, or its first client's. The run then lasts as long as the trace. */
export function withTrace(text: string, trace: Mapping): string | undefined {
  return edited(text, (document, data) => {
    const isExecutors = data.model === 'executors';
    const path = isExecutors ? ['clients', 0] : ['workload'];
    if (isExecutors && !isCollection(document.get('clients'))) document.set('clients', document.createNode([]));
    const written = valueAt(data, path);
    if (!isMap(document.getIn(path))) document.setIn(path, document.createNode(isMapping(written) ? written : {}));
    const owner = document.getIn(path);
    if (!isMap(owner)) return;
    const mapped = ['cpu', 'io', 'payload'].filter((key) => key in trace);
    for (const key of [...OTHER_ARRIVALS, ...mapped, ...(mapped.includes('cpu') ? ['work'] : [])]) owner.delete(key);
    const section = document.createNode(trace);
    visit(section, { Map: (_, node) => void (node.flow = node !== section) });
    owner.flow = false;
    owner.set('trace', section);
    for (const key of ['duration', 'warmup']) document.delete(key);
    document.set('drain', true);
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
