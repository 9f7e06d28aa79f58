import { scramble } from '../engine/kernel/random';
import { MODELS, type Scenario } from '../engine/models';
import { formatQuantity, parseQuantity } from '../engine/quantities/units';
import { childOf, entryKey, isMapping, type Mapping } from './data';
import { formOf, type JsonSchema, jsonSchemaOf, resolved } from './json-schema';
import { EXPERIMENT_KEYS } from './sweep';

export type ParameterValue = string | number | boolean;
export type ResolvedParameters = Record<string, ParameterValue>;

/** These say nothing about what is simulated. */
const LABELS = new Set(['version', 'name', 'description', 'fitted', ...EXPERIMENT_KEYS]);

/**
 * Valid settings as a flat list by dotted path, with defaults filled in and each quantity in one spelling, so that
 * two scenarios differ here only where they really differ. A `type` stands at the path of what it is the type of.
 */
export function resolveParameters(settings: Mapping): ResolvedParameters {
  const model = (settings.model ?? 'cluster') as Scenario['model'];
  const root = jsonSchemaOf(model);
  const implied = MODELS[model].impliedAmounts?.(settings) ?? {};
  const parameters: ResolvedParameters = {};

  function add(path: string, schema: JsonSchema, written: unknown): void {
    const { default: fallback, policyOf } = resolved(root, schema);
    let value = written ?? fallback ?? childOf(implied, path);
    if (value === undefined) return;
    if (policyOf && typeof value === 'string') value = { type: value };
    if (isMapping(value) && value.type === 'constant' && formOf(root, schema, value).properties) value = value.value;
    const form = formOf(root, schema, value);
    if (Array.isArray(value)) {
      value.forEach((entry, index) => add(`${path}.${entryKey(entry, index)}`, form.items ?? {}, entry));
    } else if (isMapping(value) && !form.properties) {
      for (const [key, each] of Object.entries(value)) {
        // A list of mappings, such as an endpoint's steps, has parameters of its own.
        if (Array.isArray(each) && each.some(isMapping))
          add(`${path}.${key}`, form.additionalProperties as JsonSchema, each);
        else parameters[`${path}.${key}`] = typeof each === 'object' ? describeValue(each) : (each as ParameterValue);
      }
    } else if (isMapping(value)) {
      for (const [key, child] of Object.entries(form.properties ?? {})) {
        if (key !== 'name') add(key === 'type' ? path : `${path}.${key}`, child, value[key]);
      }
    } else {
      parameters[path] = path.endsWith('.code') ? digestOf(String(value)) : spelled(form, value as ParameterValue);
    }
  }

  for (const [key, child] of Object.entries(root.properties ?? {}))
    if (!LABELS.has(key)) add(key, child, settings[key]);
  return parameters;
}

function spelled({ dimension }: JsonSchema, value: ParameterValue): ParameterValue {
  const parsed = dimension && parseQuantity(dimension, String(value));
  if (!dimension || !parsed || 'problem' in parsed) return value;
  return dimension === 'count' ? parsed.value : formatQuantity(dimension, parsed.value);
}

/** Stands for a script's code, which is too long for a table or a legend. */
function digestOf(code: string): string {
  const hash = [...code].reduce((mixed, letter) => scramble(mixed + letter.charCodeAt(0)), 0);
  return `script ${(hash >>> 8).toString(16).padStart(6, '0')}`;
}

/** A swept value on one line: `random`, `power-of-d (d 3)`. */
export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(describeValue).join('; ')}]`;
  if (typeof value === 'string' && /\bpick ?[(=]/.test(value)) return digestOf(value);
  if (!isMapping(value)) return String(value);
  if (value.type === 'script') {
    const { code, name = code, params, ...rest } = value;
    return describeValue({ ...(params as Mapping), ...rest, type: name });
  }
  const { type, ...rest } = value;
  const options = Object.entries(rest)
    .map(([key, each]) => `${key} ${describeValue(each)}`)
    .join(', ');
  if (type === undefined) return options || 'default';
  return options ? `${describeValue(type)} (${options})` : describeValue(type);
}
