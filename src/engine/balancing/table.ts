import { consistentHash } from './policies/consistent-hash';
import { idleQueue } from './policies/idle-queue';
import { leastRequest } from './policies/least-request';
import { peakEwma } from './policies/peak-ewma';
import { powerOfD } from './policies/power-of-d';
import { prefixMatch } from './policies/prefix-match';
import { prefixScore } from './policies/prefix-score';
import { prequal } from './policies/prequal';
import { random } from './policies/random';
import { roundRobin } from './policies/round-robin';
import { shortestDelay } from './policies/shortest-delay';
import { shortestQueue } from './policies/shortest-queue';
import { waterFill } from './policies/water-fill';
import { weightedRandom } from './policies/weighted-random';
import { weightedRoundRobin } from './policies/weighted-round-robin';
import type { Need, PolicyDefinition, SharedPolicy } from './policy';
import { script } from './script/policy';

export type Policies = Record<string, PolicyDefinition>;

const SHARED: Record<string, SharedPolicy> = {
  'round-robin': roundRobin,
  random,
  'weighted-round-robin': weightedRoundRobin,
  'weighted-random': weightedRandom,
  'shortest-queue': shortestQueue,
  'power-of-d': powerOfD,
  'shortest-delay': shortestDelay,
  'idle-queue': idleQueue,
  'least-request': leastRequest,
  'peak-ewma': peakEwma,
  'water-fill': waterFill,
  'consistent-hash': consistentHash,
  prequal,
  'prefix-score': prefixScore,
  'prefix-match': prefixMatch,
  script,
};

/** The shared policies whose needs a model can serve. */
export function policiesServedBy(served: readonly Need[]): Record<string, SharedPolicy> {
  return Object.fromEntries(
    Object.entries(SHARED).filter(([, { needs = [] }]) => needs.every((need) => served.includes(need))),
  );
}
