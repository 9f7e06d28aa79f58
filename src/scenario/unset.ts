// Describes the default of a parameter that a scenario leaves out, where the schema has no default value to fill in.
import { modelOf } from '../engine/models';
import { type Mapping, valueAt, withValueAt } from './data';
import { jsonSchemaOf, modelNameOf, schemasAt } from './json-schema';
import type { ResolvedParameters } from './parameters';

/** As a key's help states it: "Defaults to no limit." or "`live` (the default)". */
const STATED_DEFAULT = /defaults to (.+?)(?:[.;,](?: |$))|`([^`]+)`,? \(?(?:the|as by) default/i;

/** Undefined where the scenario has no place for it, as for a key of a client that it lacks. */
export function unsetValueOf(settings: Mapping, parameters: ResolvedParameters, path: string): string | undefined {
  const inherited = modelOf(settings).inherits?.(path, parameters);
  if (inherited !== undefined && Object.hasOwn(parameters, inherited)) return String(parameters[inherited]);
  const change = withValueAt(settings, path, null);
  if ('problem' in change) return undefined;
  const [steps] = change.paths;
  const root = jsonSchemaOf(modelNameOf(settings));
  const [schema] = schemasAt(root, change.data, steps);
  if (!schema) return undefined;
  // The default of `retry.backoff` holds only where there is a `retry`.
  if (schema.default !== undefined && valueAt(settings, steps.slice(0, -1)) === undefined) return 'none';
  const [, phrase, word] = STATED_DEFAULT.exec(schema.description ?? '') ?? [];
  return (phrase ?? word ?? 'none').replaceAll('`', '');
}
