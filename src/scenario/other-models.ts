// Top-level keys that belong to another model than the scenario's.
import { maxIndex } from 'd3-array';
import { MODELS, type Scenario } from '../engine/models';
import { quoted } from '../engine/options';
import type { Mapping } from './data';
import { modelNameOf } from './json-schema';

type Name = Scenario['model'];

/** Where two models have a key, the likelier comes first. */
const WRITTEN_MODELS: Name[] = ['cluster', 'services', 'executors'];

function has(model: Name, key: string): boolean {
  return Object.hasOwn(MODELS[model].schema.shape, key);
}

/** The scenario's `model`. Without one, it is the model whose keys the scenario uses, or else the default. */
export function meantModelOf(data: Mapping): Name {
  const own = modelNameOf(data);
  if (data.model !== undefined) return own;
  const foreign = Object.keys(data).filter((key) => !has(own, key));
  const counts = WRITTEN_MODELS.map((model) => foreign.filter((key) => has(model, key)).length);
  // `traffic` or `zones` alone may be a slip in a cluster's scenario. A model's lists of members are not.
  const isMeant = foreign.some((key) => ['services', 'clients', 'executors'].includes(key));
  return isMeant ? WRITTEN_MODELS[maxIndex(counts)] : own;
}

/** For a scenario that lacks the `model` that it means: the key that shows it, and what to say. */
export function missingModel(data: Mapping): { key: string; message: string } | undefined {
  const [own, meant] = [modelNameOf(data), meantModelOf(data)];
  const key = Object.keys(data).find((each) => has(meant, each) && !has(own, each));
  return key === undefined
    ? undefined
    : { key, message: `${quoted(key)} is a key of the model ${quoted(meant)}; add \`model: ${meant}\`` };
}

export function ofOtherModel(key: string, data: Mapping): string | undefined {
  const owner = WRITTEN_MODELS.find((model) => has(model, key));
  return (
    owner && `${quoted(key)} is a key of the model ${quoted(owner)}, not of ${quoted(modelNameOf(data))}; remove it`
  );
}
