// The amounts of a scenario, such as rates, times and counts, and how to make one smaller or larger.
import type { Path } from '../engine/findings';
import { modelOf, type Scenario } from '../engine/models';
import { distribution } from '../engine/quantities/distribution-options';
import { formatQuantity, recognizeQuantity } from '../engine/quantities/units';
import { childOf, entryKey, isMapping, type Mapping } from './data';
import { formOf, formsOf, type JsonSchema, jsonSchemaOf, resolved } from './json-schema';

export interface Amount {
  /** Dotted. */
  path: string;
  /** As it is written, or its default. */
  value: unknown;
  isCount: boolean;
}

/** A parameter of a scenario, with its place as keys and indexes. */
export interface Parameter extends Amount {
  place: Path;
  schema: JsonSchema;
}

/** Every parameter that valid settings write or have a default for, outer ones first. */
export function parametersOf(settings: Mapping, scenario: Scenario): Parameter[] {
  const root = jsonSchemaOf(scenario.model);
  const implied = modelOf(scenario).impliedAmounts?.(settings) ?? {};

  function at(steps: string[], place: Path, schema: JsonSchema, written: unknown): Parameter[] {
    const whole = resolved(root, schema);
    const path = steps.join('.');
    const value = written ?? whole.default ?? childOf(implied, path);
    if (value === undefined) return [];
    const isCount = typeof value === 'number' && formsOf(root, schema).some(({ type }) => type === 'integer');
    const inner = whole.policyOf && typeof value === 'string' ? { type: value } : value;
    return [{ path, place, value, isCount, schema: whole }, ...below(steps, place, formOf(root, schema, inner), inner)];
  }

  function below(steps: string[], place: Path, form: JsonSchema, value: unknown): Parameter[] {
    if (Array.isArray(value))
      return value.flatMap((entry, index) =>
        at([...steps, entryKey(entry, index)], [...place, index], form.items ?? {}, entry),
      );
    if (!isMapping(value)) return [];
    const other = isMapping(form.additionalProperties) ? form.additionalProperties : {};
    return Object.keys(form.properties ?? value).flatMap((key) =>
      at([...steps, key], [...place, key], form.properties?.[key] ?? other, childOf(value, key)),
    );
  }

  return below([], [], root, settings);
}

/** The parameters that the model counts as amounts, but for those that are 0 or a word such as `unlimited`. */
export function amountsAmong(parameters: readonly Parameter[], scenario: Scenario): Parameter[] {
  const pattern = modelOf(scenario).amounts;
  return parameters.filter(
    (each) =>
      pattern?.test(each.place.map((step) => (typeof step === 'number' ? '*' : step)).join('/')) && isScalable(each),
  );
}

export function isScalable(amount: Amount): boolean {
  return amount.isCount || JSON.stringify(scaledAmount(amount, 2)) !== JSON.stringify(scaledAmount(amount, 3));
}

/** A distribution's keys that have no unit. */
const SHAPES = ['type', 'shape', 'weight'];

function scaledQuantities(value: unknown, factor: number): unknown {
  if (Array.isArray(value)) return value.map((entry) => scaledQuantities(entry, factor));
  if (isMapping(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, SHAPES.includes(key) ? each : scaledQuantities(each, factor)]),
    );
  const quantity = recognizeQuantity(String(value));
  if (!quantity) return value;
  const product = quantity.value * factor;
  return quantity.dimension === 'count'
    ? Number(product.toPrecision(6))
    : formatQuantity(quantity.dimension, product, 6);
}

/** A distribution is scaled as a whole, and a count changes by at least one. Anything else that is no number stays. */
export function scaledAmount({ value, isCount }: Amount, factor: number): unknown {
  if (isCount) {
    const count = value as number;
    return count + Math.sign(factor - 1) * Math.max(1, Math.round(count * Math.abs(factor - 1)));
  }
  const isDistribution = (['time', 'count', 'size'] as const).some(
    (unit) => distribution(unit).safeParse(value).success,
  );
  return typeof value !== 'object' || isDistribution ? scaledQuantities(value, factor) : value;
}
