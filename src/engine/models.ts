import { clusterModel } from './cluster/model';
import type { ClusterOptions } from './cluster/options';
import { executorsModel } from './executors/model';
import type { ExecutorsOptions } from './executors/options';
import type { Model } from './model';

/** One point of an experiment: validated, with defaults filled in and quantities in their base units. */
export type Scenario = ClusterOptions | ExecutorsOptions;

export const MODELS: Record<Scenario['model'], Model<Scenario>> = {
  cluster: clusterModel,
  executors: executorsModel,
};

/** Raise this whenever a result changes for any scenario. Stored results are reused only within one version. */
export const ENGINE_VERSION = 1;
