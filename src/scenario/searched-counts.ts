// Searches of a count, such as replicas or cores. The model's schema says which parameters are whole numbers.
import { childOf, isMapping, type Mapping, withValueAt } from './data';
import { formsOf, type JsonSchema, jsonSchemaOf, modelNameOf, schemasAt } from './json-schema';
import { FILE_LIMITS } from './limits';
import { expandRange, range } from './range';
import type { SearchSpec } from './search';

/** The schema of the parameter at a dotted path, if it is a whole number. The settings need not be valid. */
function countSchemaAt(settings: Mapping, dotted: string): JsonSchema | undefined {
  const change = withValueAt(settings, dotted, null);
  if ('problem' in change) return undefined;
  const root = jsonSchemaOf(modelNameOf(settings));
  return schemasAt(root, change.data, change.paths[0])
    .flatMap((schema) => formsOf(root, schema))
    .find(({ type }) => type === 'integer');
}

/** A sweep may supply the part of the scenario that holds the searched parameter. */
function atFirstPoint(settings: Mapping, sweep: unknown): Mapping {
  return Object.entries(isMapping(sweep) ? sweep : {}).reduce((data, [dotted, values]) => {
    const change = withValueAt(data, dotted, childOf(values, 0));
    return 'data' in change ? change.data : data;
  }, settings);
}

/** The `search` section as it was written, with `step: 1` added where it has no step and moves a count. */
export function withCountStep(search: unknown, settings: Mapping, sweep: unknown): unknown {
  if (!isMapping(search) || search.step !== undefined || typeof search.parameter !== 'string') return search;
  if (!countSchemaAt(atFirstPoint(settings, sweep), search.parameter)) return search;
  const bounds = range.safeParse({ from: search.from, to: search.to, step: 1 }).data;
  const values = bounds && expandRange(bounds);
  return Array.isArray(values) && values.length <= FILE_LIMITS.searchValues ? { ...search, step: 1 } : search;
}

/** Whether the range starts at the smallest value that the parameter can have. */
export function startsAtMinimum({ parameter, values: [first] }: SearchSpec, settings: Mapping): boolean {
  return parseFloat(String(first)) === 0 || first === countSchemaAt(settings, parameter)?.minimum;
}
