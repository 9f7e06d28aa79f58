// The schema in the form that the editor, the reference page and the parameter lists read.
import { z } from 'zod';
import { MODELS, type Scenario } from '../engine/models';
import type { Dimension } from '../engine/quantities/units';
import { isMapping } from './data';
import { experimentOptions } from './sweep';

export interface JsonSchema {
  $ref?: string;
  definitions?: Record<string, JsonSchema>;
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  allOf?: JsonSchema[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  dimension?: Dimension;
  distributionOf?: Dimension;
  policyOf?: string;
}

const generated = new Map<string, JsonSchema>();

export function jsonSchemaOf(model: Scenario['model']): JsonSchema {
  const known = generated.get(model);
  if (known) return known;
  const schema = z.toJSONSchema(z.strictObject({ ...MODELS[model].schema.shape, ...experimentOptions.shape }), {
    io: 'input',
    target: 'draft-7',
    override({ jsonSchema }) {
      if (jsonSchema.description) jsonSchema.markdownDescription = jsonSchema.description;
    },
  }) as JsonSchema;
  generated.set(model, schema);
  return schema;
}

/** `schema` with whatever it refers to merged in. */
export function resolved(root: JsonSchema, schema: JsonSchema): JsonSchema {
  const { $ref, allOf, ...own } = schema;
  const target = $ref ? root.definitions?.[$ref.slice($ref.lastIndexOf('/') + 1)] : allOf?.[0];
  return target ? { ...resolved(root, target), ...own } : schema;
}

/** Every form that a value may take, with unions taken apart. */
export function formsOf(root: JsonSchema, schema: JsonSchema): JsonSchema[] {
  const whole = resolved(root, schema);
  const forms = whole.dimension ? undefined : (whole.anyOf ?? whole.oneOf);
  return forms ? forms.flatMap((form) => formsOf(root, form)) : [whole];
}

/** The form that a valid `value` has. */
export function formOf(root: JsonSchema, schema: JsonSchema, value: unknown): JsonSchema {
  const forms = formsOf(root, schema);
  const form = isMapping(value)
    ? forms.find(({ properties }) => properties && properties.type?.const === value.type)
    : forms.find(({ properties }) => !properties);
  return form ?? {};
}

/** One schema for every model, chosen by the `model` key. */
export function editorSchema(): object {
  const names = Object.keys(MODELS) as Scenario['model'][];
  // Each model numbers its definitions from 0, so they are given its name.
  const schemas = names.map(
    (name) => JSON.parse(JSON.stringify(jsonSchemaOf(name)).replaceAll('__schema', name)) as JsonSchema,
  );
  return {
    definitions: Object.assign({}, ...schemas.map(({ definitions }) => definitions)) as object,
    properties: { model: { enum: names } },
    allOf: schemas.map(({ properties, required }, index) => ({
      if: { properties: { model: { const: names[index] } }, required: names[index] === 'cluster' ? [] : ['model'] },
      then: { type: 'object', properties, required },
    })),
  };
}
