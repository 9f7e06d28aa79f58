import { z } from 'zod';
import { definePolicy, type Policy, type PolicyContext } from '../../../../balancing/policy';
import { wholeNumber } from '../../../../options';
import type { Level } from '../../../../recording/level';
import { CLUSTER_SIGNALS } from '../../signals';
import { Actor } from './actor';
import { averageCritics, Critic, CRITIC_FEATURES } from './critic';
import { Observation } from './observation';

// What a node loses in reward if every one of its draws moves a task, asks for one, or ends in a rejection.
const MIGRATION_COST = 0.01;
const STEAL_COST = 0.01;
const REJECTION_COST = 5;

const rate = z.number().gt(0).max(1);
const options = {
  learning: z.boolean().default(true).describe('With `false`, both policies stay uniform: the baseline to beat.'),
  actorRate: rate.default(0.01).describe("Adam's step size for the migration and stealing policies."),
  criticRate: rate.default(0.002).describe("Adam's step size for the critic."),
  traceDecay: z
    .number()
    .min(0)
    .lt(1)
    .default(0.6)
    .describe('The factor by which an eligibility trace decays at each heartbeat.'),
  batch: wholeNumber(1, 1e6).default(20).describe('Heartbeats for each update of the weights.'),
  consensusEvery: wholeNumber(1, 1e9).default(2000).describe('Heartbeats between two averagings of all critics.'),
};

type Options = z.output<z.ZodObject<typeof options>>;

export const malcolm = definePolicy({
  help:
    'Each node learns two softmax policies over all nodes by actor-critic: where an arriving task goes, and whom an ' +
    'idle core steals from. Every heartbeat is one step, rewarded for even loads. Up to 256 nodes.',
  roles: ['balancer'],
  options,
  needs: ['peers', 'heartbeats'],
  steals: true,
  // Every node scores every node at each heartbeat.
  maxNodes: 256,
  create: (chosen, context) => new Malcolm(chosen, context),
});

class Malcolm implements Policy {
  private readonly observation: Observation;
  private readonly migration: Actor[];
  private readonly stealing: Actor[];
  private readonly critics: Critic[];
  private readonly rejectedBefore: Float64Array;
  private readonly rewards: Level;
  private readonly imbalances: Level;
  private steps = 0;

  constructor(
    private readonly options: Options,
    private readonly context: PolicyContext,
  ) {
    const { nodes, view } = context;
    const { actorRate, criticRate, traceDecay, batch } = options;
    const forEachNode = <Part>(make: (node: number) => Part): Part[] =>
      Array.from({ length: nodes }, (_, node) => make(node));
    const actor = (node: number): Actor => new Actor(node, nodes, view.roster, { rate: actorRate, traceDecay, batch });
    this.observation = new Observation(context);
    this.migration = forEachNode(actor);
    this.stealing = forEachNode(actor);
    this.critics = forEachNode((node) => new Critic(node, { rate: criticRate, traceDecay, batch }));
    this.rejectedBefore = new Float64Array(nodes);
    this.rewards = context.signal(CLUSTER_SIGNALS.reward);
    this.imbalances = context.signal(CLUSTER_SIGNALS.imbalance);
  }

  pick(node: number): number {
    return this.migration[node].draw(this.context.random);
  }

  pickVictim(thief: number): number {
    return this.stealing[thief].draw(this.context.random);
  }

  onRoundHeard(): void {
    const { nodes, own } = this.context;
    const { observation, migration, stealing } = this;
    for (let node = 0; node < nodes; node++) {
      migration[node].traceDraws(observation);
      stealing[node].traceDraws(observation);
    }
    observation.update();
    for (let node = 0; node < nodes; node++) {
      this.reward(node);
      if (this.options.learning && own.isUp(node)) this.learn(node);
      migration[node].decide(observation);
      stealing[node].decide(observation);
    }
    if (this.options.learning && ++this.steps % this.options.consensusEvery === 0) this.reachConsensus();
  }

  private reward(node: number): void {
    const { own, view } = this.context;
    const { imbalance, loads, meanLoad } = this.observation;
    const migration = this.migration[node];
    const rejected = own.rejected[node] - this.rejectedBefore[node];
    this.rejectedBefore[node] += rejected;
    const costs =
      MIGRATION_COST * migration.activeShare +
      STEAL_COST * this.stealing[node].activeShare +
      (REJECTION_COST * rejected) / Math.max(1, rejected, migration.draws);
    // The costs go inside the logarithm. Outside it, they would outweigh a large imbalance, and nodes would learn to
    // ignore imbalance.
    this.critics[node].reward = -Math.log(1 + Math.sqrt(imbalance) + costs);
    this.rewards.set(node, this.critics[node].reward);
    // The node's mean squared difference from the others, whose mean over the nodes is the imbalance.
    const { size } = view.roster;
    const gap = loads[node] - meanLoad;
    const isCompared = size > 1 && view.roster.has(node);
    this.imbalances.set(node, isCompared ? imbalance / 2 + (gap * gap * size) / (size - 1) : imbalance);
  }

  private learn(node: number): void {
    const critic = this.critics[node];
    critic.learn(this.observation);
    this.migration[node].parameters.learn(critic);
    this.stealing[node].parameters.learn(critic);
  }

  private reachConsensus(): void {
    const { nodes, own, broadcast } = this.context;
    averageCritics(this.critics.filter((_, node) => own.isUp(node)));
    for (let node = 0; node < nodes; node++) if (own.isUp(node)) broadcast(node, 4 * CRITIC_FEATURES);
  }
}
