// The parameters of the job-scheduling model, and where each goes in a scenario.
import { EXECUTORS_LIMITS } from '../../engine/models/executors/scenario/limits';
import type { ValueType } from './ini-values';

export interface Key {
  name: string;
  type: ValueType;
  /** A path that ends in `mean` is that of an exponential distribution. */
  path: readonly string[];
  /** The others have a default in the scenario. */
  isRequired?: boolean;
}

/** A vector of modules, which becomes a list of the scenario. */
export interface Vector {
  module: string;
  list: string;
  size: Key;
  limit: number;
  keys: readonly Key[];
}

export const DURATION: Key = { name: 'sim-time-limit', type: 'time', path: ['duration'], isRequired: true };
export const WARMUP: Key = { name: 'warmup-period', type: 'time', path: ['warmup'] };

export const NETWORK_KEYS: readonly Key[] = [
  { name: 'channelDelay', type: 'time', path: ['network', 'latency'] },
  { name: 'channelStorageDelay', type: 'time', path: ['network', 'storageLatency'] },
];

export const CRASH_DURING_JOB: Key = { name: 'probCrashDuringExecution', type: 'number', path: ['crash', 'duringJob'] };

export const VECTORS: readonly Vector[] = [
  {
    module: 'client',
    list: 'clients',
    size: { name: 'C', type: 'whole', path: ['count'], isRequired: true },
    limit: EXECUTORS_LIMITS.clients,
    keys: [
      { name: 'sendingTime', type: 'time', path: ['gap', 'mean'], isRequired: true },
      { name: 'jobComplexity', type: 'time', path: ['work', 'mean'], isRequired: true },
      { name: 'timeoutAck', type: 'time', path: ['ackTimeout'] },
      { name: 'maxRetry', type: 'whole', path: ['maxRetries'] },
      { name: 'timeoutStatus', type: 'time', path: ['statusInterval'] },
    ],
  },
  {
    module: 'executor',
    list: 'executors',
    size: { name: 'E', type: 'whole', path: ['count'], isRequired: true },
    limit: EXECUTORS_LIMITS.executors,
    keys: [
      { name: 'granularity', type: 'whole', path: ['balanceEvery'] },
      { name: 'probeResponse', type: 'whole', path: ['minAdvantage'] },
      { name: 'timeoutLoad', type: 'time', path: ['probeTimeout'] },
      { name: 'probEvent', type: 'number', path: ['crash', 'onMessage'] },
      CRASH_DURING_JOB,
      { name: 'timeoutFailure', type: 'time', path: ['crash', 'downtime', 'mean'] },
    ],
  },
];

export const REQUIRED_KEYS = [DURATION, ...VECTORS.flatMap(({ size, keys }) => [size, ...keys])].filter(
  ({ isRequired }) => isRequired,
);

/** All parameters but `C` and `E`, which any short word would resemble. */
export const LONG_NAMES = [...NETWORK_KEYS, ...VECTORS.flatMap(({ keys }) => keys)].map(({ name }) => name);

/** Names that another model is unlikely to share, unlike `C`, `E`, `maxRetry` or `granularity`. */
export const DISTINCTIVE_NAMES = [
  'sendingTime',
  'jobComplexity',
  'timeoutStatus',
  'probeResponse',
  CRASH_DURING_JOB.name,
];
