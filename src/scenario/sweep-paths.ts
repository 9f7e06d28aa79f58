import { MODELS, type Scenario } from '../engine/models';
import { childOf, entryKey, isMapping, type Mapping } from './data';
import { formOf, formsOf, type JsonSchema, jsonSchemaOf, resolved } from './json-schema';

export interface SweepPath {
  path: string;
  help: string;
  /** The names that it can take, where it is a choice. */
  choices: string[];
}

const UNSWEPT = new Set(['version', 'name', 'description', 'model', 'replications', 'sweep', 'search', 'type']);

export function modelOf({ model }: Mapping): Scenario['model'] {
  return typeof model === 'string' && Object.hasOwn(MODELS, model) ? (model as Scenario['model']) : 'cluster';
}

/** The dotted paths that a sweep over these settings could set. The settings need not be valid. */
export function sweepPathsOf(settings: Mapping): SweepPath[] {
  const root = jsonSchemaOf(modelOf(settings));

  function below(prefix: string, schema: JsonSchema, written: unknown): SweepPath[] {
    const { default: fallback, policyOf } = resolved(root, schema);
    const given = written ?? fallback;
    const value = policyOf && typeof given === 'string' ? { type: given } : given;
    const forms = formsOf(root, schema);
    const { items, properties = {} } = forms.length === 1 ? forms[0] : formOf(root, schema, value);
    if (items)
      return Array.isArray(value)
        ? value.flatMap((entry, index) => below(`${prefix}${entryKey(entry, index)}.`, items, entry))
        : [];
    if (prefix.endsWith('.params.') && isMapping(value))
      return Object.keys(value).map((key) => ({ path: prefix + key, help: 'A parameter of the script.', choices: [] }));
    return Object.entries(properties)
      .filter(([key]) => !UNSWEPT.has(key))
      .flatMap(([key, child]) => {
        const choices = formsOf(root, child).flatMap((form) => form.enum?.map(String) ?? []);
        const own = { path: prefix + key, help: resolved(root, child).description ?? '', choices };
        return [own, ...below(`${own.path}.`, child, isMapping(value) ? childOf(value, key) : undefined)];
      });
  }

  return below('', root, settings);
}
