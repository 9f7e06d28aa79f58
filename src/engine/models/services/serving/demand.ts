// What a scenario's clients ask of its model servers.
import type { GraphServing } from '../../../call-graph';
import { Keys } from '../clients/keys';
import { sumOf } from '../results/tally';
import type { ClientOptions } from '../scenario/options';
import { initialReplicas, replicaGroupsOf } from '../scenario/replicas';
import type { StepOptions } from '../scenario/step-options';
import type { Topology } from '../scenario/topology';
import { meanTokensOf, type RequestMix, saturationOf } from './capacity';

/** These may keep each prefix on one replica. With any other, it reaches them all. */
const KEEPING = ['prefix-score', 'prefix-match', 'consistent-hash', 'script'];

interface Flowing {
  /** The visits a second to each endpoint, with each client's weighted. */
  visitsOf(shareOf: (client: ClientOptions) => number): Float64Array;
  runs: ReadonlyMap<StepOptions, number>;
}

/** By service. Undefined for one that generates nothing. */
export function batchLoadsOf(topology: Topology, { visitsOf, runs }: Flowing): (GraphServing | undefined)[] {
  const { options, sites } = topology;
  const generating = topology.steps.filter(({ step }) => step.generate);
  const senders = generating.length === 0 ? [] : options.clients.filter(({ tokens, trace }) => tokens ?? trace);
  const visits = senders.map((client) => visitsOf((each) => Number(each === client)));
  return options.services.map((service, index) => {
    const { batching } = service;
    if (!batching) return undefined;
    const own = generating.filter(({ endpoint }) => endpoint.service === index);
    const replicas = initialReplicas(service);
    const isKept = sites.some(({ to, options: { policy } }) => to.service === index && KEEPING.includes(policy.type));
    const loads = senders
      .map((client, at) => ({
        perSecond: sumOf(own, ({ step, endpoint }) => visits[at][endpoint.index] * (runs.get(step) ?? 0)),
        tokens: meanTokensOf(client),
        prefixesAmong: batching.prefixCache ? prefixesOf(client, isKept ? replicas : 1) : noneShared,
        isAtBest: (isKept && replicas > 1) || hasUnknownPrefixes(client),
      }))
      .filter(({ perSecond }) => perSecond > 0);
    if (loads.length === 0) return undefined;
    const speed = sumOf(replicaGroupsOf(service, options), (group) => group.count * group.speed) / replicas;
    const { requestsPerSecond, outputPerSecond, promptPerSecond, ...rest } = saturationOf(loads, batching);
    return {
      ...rest,
      requestsPerSecond: speed * requestsPerSecond,
      outputPerSecond: speed * outputPerSecond,
      promptPerSecond: speed * promptPerSecond,
      load: sumOf(loads, ({ perSecond }) => perSecond) / (replicas * speed * requestsPerSecond),
      isAtBest: batching.prefixCache && loads.some(({ tokens, isAtBest }) => tokens.shared > 0 && isAtBest),
    };
  });
}

function noneShared(requests: number): ReturnType<RequestMix['prefixesAmong']> {
  return { distinct: requests, hitShare: 0 };
}

function hasUnknownPrefixes({ key, trace }: ClientOptions): boolean {
  return key?.column !== undefined || trace?.facts.tokens?.blockSize !== undefined;
}

/** `keepers` replicas share out the keys. The prefixes of a trace are taken to be cached, though not held in common. */
function prefixesOf(client: ClientOptions, keepers: number): RequestMix['prefixesAmong'] {
  if (hasUnknownPrefixes(client)) return (requests) => ({ distinct: requests, hitShare: 1 });
  const { count = 1, skew = 0 } = client.key ?? {};
  const keys = new Keys(count, skew);
  // Keys of nearly the same rank are taken to be equally likely.
  const groups: { size: number; share: number }[] = [];
  for (let before = 0; before < count;) {
    const last = skew === 0 ? count : Math.min(count, Math.floor(1.5 * before) + 1);
    groups.push({ size: last - before, share: keys.shareOfFirst(last) - (before > 0 ? keys.shareOfFirst(before) : 0) });
    before = last;
  }
  const spread = Math.min(keepers, count);
  return (requests) => {
    const seen = groups.map(({ size, share }) => -Math.expm1((-requests * spread * share) / size));
    return {
      distinct: sumOf(groups, ({ size }, at) => size * seen[at]) / spread,
      hitShare: sumOf(groups, ({ share }, at) => share * seen[at]),
    };
  };
}
