// What a scenario's clients ask of its model servers.
import type { GraphServing } from '../../../call-graph';
import { Keys } from '../clients/keys';
import { sumOf } from '../results/tally';
import type { ClientOptions } from '../scenario/options';
import { initialReplicas, replicaGroupsOf } from '../scenario/replicas';
import type { StepOptions } from '../scenario/step-options';
import type { Topology } from '../scenario/topology';
import { meanTokensOf, saturationOf } from './capacity';

/** With these, a prefix may reach any replica. Any other policy may keep it on one. */
const SPREADING = ['round-robin', 'random', 'weighted-round-robin', 'weighted-random', 'shortest-queue', 'power-of-d'];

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
    const isSpread = sites.every(
      ({ to, options: { policy } }) => to.service !== index || SPREADING.includes(policy.type),
    );
    const keepers = isSpread ? 1 : replicas;
    const loads = senders
      .map((client, at) => {
        const tokens = meanTokensOf(client);
        const { count = client.key || client.trace?.facts.tokens?.blockSize ? Infinity : 1, skew = 0 } =
          client.key ?? {};
        const kept = (keepers * (batching.cacheTokens ?? Infinity)) / tokens.shared;
        const hitShare = kept >= count || count === Infinity ? 1 : new Keys(count, skew).shareOfFirst(kept);
        return {
          perSecond: sumOf(own, ({ step, endpoint }) => visits[at][endpoint.index] * (runs.get(step) ?? 0)),
          tokens,
          hitShare: batching.prefixCache ? hitShare : 0,
          prefixes: batching.prefixCache ? effectiveKeys(count, skew) / keepers : Infinity,
        };
      })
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
      isAtBest: loads.some(({ tokens, hitShare }) => tokens.shared * hitShare > 0),
    };
  });
}

/** As many equally likely keys as would make two requests share theirs as often. */
function effectiveKeys(count: number, skew: number): number {
  if (skew === 0 || count === Infinity) return count;
  const [first, firstOfSquares] = [skew, 2 * skew].map((each) => new Keys(count, each).shareOfFirst(1));
  return firstOfSquares / (first * first);
}
