import { Ending, type Policy, type Reply, type SharedContext } from '../../../balancing/policy';
import { Roster } from '../../../balancing/roster';
import type { Clock } from '../../../kernel/event-queue';
import type { Streams } from '../../../kernel/random';
import type { Replica } from '../fleet/service';
import type { Outcome } from '../outcome';
import { type CallOptions, POLICIES } from '../scenario/call-options';
import { CacheView } from '../serving/cache-view';
import type { Prompt } from '../serving/prompt';
import type { Link } from './link';

/** Stands for unlimited cores in a policy's arithmetic. */
const MANY_CORES = 1e9;
/** The share of its weight that a replica starts with under `slowStart`. */
const FIRST_SHARE = 0.1;

/** By `Outcome`. An attempt that a breaker stops is never sent. */
const ENDINGS = [
  Ending.Answered,
  Ending.TimedOut,
  Ending.Rejected,
  Ending.Failed,
  Ending.Lost,
  Ending.Lost,
  Ending.Abandoned,
];

type BalancerOptions = Pick<CallOptions, 'policy' | 'view' | 'locality' | 'slowStart'>;

/** All that a balancer needs besides its link. */
export interface BalancerPort {
  clock: Clock;
  streams: Streams;
  probes: { send(policy: Policy, caller: number, replica: Replica): void };
}

/** What a policy may know of the call that it chooses for. */
export interface Choosing {
  readonly caller: number;
  readonly request: { readonly key: number; readonly client: { readonly priority: number }; tokens(): Prompt };
}

/** A policy for the callers of one link, with the view that it may see and nothing more. */
export class Balancer {
  private readonly policy: Policy;
  private readonly task = { key: 0, priority: 0 };
  /** What the policy sees, where the roster to choose from depends on the caller. */
  private readonly mirror: Roster | null;
  private readonly caches: CacheView | undefined;
  private readonly replicas: number;
  private readonly weights: Float64Array;
  private readonly slowStartNs: number;
  private isWarming = false;

  constructor(
    private readonly port: BalancerPort,
    private readonly link: Link,
    options: BalancerOptions,
  ) {
    const { service } = link;
    this.replicas = service.replicas.length;
    this.weights = Float64Array.from(service.replicas, ({ weight }) => weight);
    this.slowStartNs = options.slowStart ?? 0;
    this.mirror = options.locality === 'zone' ? new Roster(0) : null;
    this.mirror?.mirror(service.roster);
    const { batching } = service.options;
    this.caches = batching && new CacheView(service.replicas, batching, service.prefixes);
    this.policy = POLICIES[options.policy.type].create(options.policy, this.policyContext(options));
    if (this.policy.onReached || this.policy.onCoreFree) service.listeners.push(this.policy);
    if (this.policy.onProbed) service.isProbed = true;
    if (this.policy.reply) service.reportsLoad = true;
  }

  /** The roster is not empty. */
  pick(roster: Roster, { caller, request }: Choosing): number {
    this.mirror?.mirror(roster);
    if (this.slowStartNs > 0) this.updateWeights();
    this.task.key = request.key;
    this.task.priority = request.client.priority;
    if (this.caches !== undefined) this.caches.prompt = request.tokens();
    return this.policy.pick(caller, 0, 0, 0);
  }

  onSent({ caller, request }: Choosing, replica: number): void {
    const { unanswered } = this.link;
    if (this.caches !== undefined) this.caches.prompt = request.tokens();
    if (unanswered !== null) unanswered[caller * this.replicas + replica]++;
    this.policy.onSent?.(caller, replica);
  }

  onEnded(caller: number, replica: number, outcome: Outcome, attempt: { sentAtNs: number; reply: Reply | null }): void {
    const { unanswered } = this.link;
    if (unanswered !== null) unanswered[caller * this.replicas + replica]--;
    if (this.policy.reply) Object.assign(this.policy.reply, attempt.reply);
    this.policy.onEnded?.(caller, replica, ENDINGS[outcome], this.port.clock.nowNs - attempt.sentAtNs);
  }

  private updateWeights(): void {
    const { nowNs } = this.port.clock;
    const { replicas, lastStartAtNs } = this.link.service;
    const wasWarming = this.isWarming;
    this.isWarming = nowNs - lastStartAtNs < this.slowStartNs;
    if (!this.isWarming && !wasWarming) return;
    for (const { number, weight, startedAtNs } of replicas)
      this.weights[number] =
        weight * Math.min(1, FIRST_SHARE + ((1 - FIRST_SHARE) * (nowNs - startedAtNs)) / this.slowStartNs);
  }

  private policyContext({ view }: BalancerOptions): SharedContext {
    const { clock, streams, probes } = this.port;
    const { service, callers, unanswered } = this.link;
    const { replicas, held: live, ready: readyAtStart } = service;
    const own = view === 'own' ? unanswered : null;
    return {
      role: 'dispatcher',
      nodes: replicas.length,
      choosers: callers.count,
      weights: this.weights,
      ...(this.slowStartNs > 0 && { isWarming: () => this.isWarming }),
      cores: Float64Array.from(replicas, ({ cores }) => Math.min(cores, MANY_CORES)),
      view: {
        roster: this.mirror ?? service.roster,
        executionNs: new Float64Array(replicas.length),
        ageNs: () => 0,
        // With its own view, a caller cannot tell what its attempts are doing.
        waiting: (node) => (own ? 0 : replicas[node].queued),
        running: (node) => (own ? 0 : replicas[node].busy + (replicas[node].batch?.running.size ?? 0)),
      },
      isLive: true,
      own: {
        isUp: (node) => replicas[node].isReady && !replicas[node].isDown,
        cpuQueue: (node) => replicas[node].queued,
        freeCores: (node) => Math.max(0, replicas[node].cores - replicas[node].busy - replicas[node].queued),
        undecided: () => 0,
      },
      clock,
      random: streams(`policy of ${callers.isClient ? 'client' : 'service'} ${callers.name} for ${service.name}`),
      held: own ? (caller, node) => own[caller * replicas.length + node] : (_, node) => live[node],
      send: (node, caller, value) => this.policy.onMessage?.(caller, node, value),
      firstTurn: (caller) => caller % readyAtStart,
      task: this.task,
      prefixes: this.caches,
      probe: (caller, node) => probes.send(this.policy, caller, replicas[node]),
    };
  }
}
