import { z } from 'zod';
import type { Finding } from '../findings';
import type { Clock } from '../kernel/event-queue';
import type { Random } from '../kernel/random';
import type { Level } from '../recording/level';
import type { SignalInfo } from '../result';
import type { Journal } from './indexes/journal';
import type { Roster } from './roster';

export type Role = 'dispatcher' | 'balancer';

/**
 * What a policy may need of a model besides a view: choosers that are nodes themselves and pass tasks on (`peers`),
 * rounds of `heartbeats` whatever its view, a key for each task (`keys`), `probes` that cross the network, or nodes
 * that cache the `prefixes` of prompts.
 */
export type Need = 'peers' | 'heartbeats' | 'keys' | 'probes' | 'prefixes';

/** How a dispatcher's wait for an attempt ends. */
export enum Ending {
  Answered,
  /** In a crash, like a connection that is reset. */
  Lost,
  TimedOut,
  /** These two are answers as well. */
  Rejected,
  Failed,
  /** The dispatcher has stopped waiting, as when a copy has succeeded. */
  Abandoned,
}

/** By `Ending`, as scripts hear them. */
export const ENDING_NAMES = ['success', 'crash', 'timeout', 'rejection', 'error', 'cancelled'] as const;

/** What a chooser knows of the nodes. It never includes a task's CPU time, IO time or size. */
export interface View {
  /** The nodes that may be chosen. During `pick` it is never empty, and it holds a balancer's own node. */
  readonly roster: Roster;
  /** Each node's measured mean time on a CPU core: 0 until it has finished a task, and without heartbeats. */
  readonly executionNs: Float64Array;
  /** How old the news of a node is. */
  ageNs(node: number): number;
  /** Tasks in the CPU and IO queues. */
  waiting(node: number): number;
  running(node: number): number;
  /** Whether `node` has had a heartbeat from every other node that it does not consider dead. */
  knowsPeersOf(node: number): boolean;
}

/** What a node always knows of itself, live. A policy may ask this only about the node that is deciding. */
export interface OwnState {
  /** Like the view's. */
  readonly executionNs: Float64Array;
  /** Tasks turned away so far. */
  readonly rejected: Float64Array;
  isUp(node: number): boolean;
  cpuQueue(node: number): number;
  /** Idle CPU cores. */
  freeCores(node: number): number;
  /** With time slices, the tasks that have reached the node and await its decision. */
  undecided(node: number): number;
  /** How long its IO queue would take to empty, at the pace measured so far. */
  ioBacklogNs(node: number): number;
  /** How long a task sent now would travel, from the link's latency and backlog and the time that recent tasks took. */
  hopNs(node: number): number;
  /** Whether the scheduler would accept a task now. */
  hasRoom(node: number): boolean;
}

/** What a chooser knows of model servers. The counts of tokens are of the request being placed. */
export interface PrefixView {
  promptTokens(): number;
  outputTokens(): number;
  /** The leading tokens of the prompt that the node has cached. */
  cachedTokens(node: number): number;
  /** The same, as far as the chooser can tell from its calls of `noteSent`. */
  sentTokens(chooser: number, node: number): number;
  noteSent(chooser: number, node: number): void;
  /** The share of its memory that no running request holds. */
  freeShare(node: number): number;
}

/** What every model gives a policy. */
export interface SharedContext {
  role: Role;
  nodes: number;
  /** The dispatchers, or for a balancer the nodes. */
  choosers: number;
  weights: Float64Array;
  /** Present where `weights` can fall below their first values between picks. It tells whether any is lower now. */
  isWarming?(): boolean;
  cores: Float64Array;
  view: Omit<View, 'knowsPeersOf'>;
  isLive: boolean;
  own: Pick<OwnState, 'isUp' | 'cpuQueue' | 'freeCores' | 'undecided'>;
  clock: Clock;
  random: Random;
  /** The tasks at `node`, waiting plus running, as `chooser` sees them: its own sends included, if they count. */
  held(chooser: number, node: number): number;
  /**
   * Starts a journal of the nodes whose `held` changes, as seen by a chooser that has sent nothing (NO_NODE). Without
   * this method, policies scan every node.
   */
  journal?(): Journal;
  /** Sends a packet without payload over the node's link to a chooser, where it causes `onMessage`. */
  send(node: number, chooser: number, value: number): void;
  /** The node at which a chooser's rotation starts, where that is not the first. */
  firstTurn?(chooser: number): number;
  /** During `pick`, the task being placed. Present if the model offers `keys`. A task without a key has key 0. */
  task?: { readonly key: number; readonly priority: number };
  /** Present if the model offers `prefixes`, and the nodes are model servers. */
  prefixes?: PrefixView;
  /** Asks a node for its load; a reply calls `onProbed`. Present if the model offers `probes`. */
  probe?(chooser: number, node: number): void;
}

/** What a model with `peers` and `heartbeats` gives. */
export interface PolicyContext extends SharedContext {
  view: View;
  own: OwnState;
  /** Charges a node's link for a packet to each of its peers. */
  broadcast(node: number, bytes: number): void;
  /** Records a policy-specific signal for each node. The cluster's value is the mean over the nodes. */
  signal(info: SignalInfo): Level;
}

/** What an answer can carry besides its outcome. */
export interface Reply {
  /** The other tasks that the node held as it answered. */
  held: number;
  /** From the task's arrival at the node until the answer, and how much of that it spent in queues. */
  visitNs: number;
  waitedNs: number;
}

/** One object serves all the choosers of a role, and keeps the state of each. */
export interface Policy {
  /**
   * The node for the next task. A balancer that picks its own node keeps the task.
   * With time slices, a balancer's task is number `place` (from 0) of the `batch` that reached the node at this
   * boundary. Otherwise both are 0. `hops` is how often the task has been forwarded.
   */
  pick(chooser: number, place: number, batch: number, hops: number): number;
  /** The policy optimizer, which runs for all nodes after each round of heartbeats is sent. */
  optimize?(): void;
  /** Runs once per round of heartbeats, when the round has arrived. It does not wait longer than one interval. */
  onRoundHeard?(): void;
  /** For a balancer that does its own stealing: the peer to ask, or the thief itself for none. */
  pickVictim?(thief: number): number;
  /** Whether a victim grants a steal request. Without this method it does. */
  grants?(victim: number): boolean;
  onMessage?(chooser: number, from: number, value: number): void;

  /** For dispatchers: one has sent a task to a node. */
  onSent?(chooser: number, node: number): void;
  /** For dispatchers: the wait for a task has ended after `afterNs`. Called exactly once for each `onSent`. */
  onEnded?(chooser: number, node: number, ending: Ending, afterNs: number): void;
  /** If the policy has this, the model fills it in before it calls `onEnded` for an answer. */
  readonly reply?: Reply;
  /** For dispatchers: a task has reached the node, or the node has come back from a crash. */
  onReached?(node: number): void;
  /** For dispatchers: a core of the node has ended a task and found the queue empty. */
  onCoreFree?(node: number): void;
  /** A probe has returned a node's number of tasks, and the typical latency of tasks that arrive at that load. */
  onProbed?(chooser: number, node: number, held: number, latencyNs: number): void;
}

/** Where a scenario uses a policy. */
export interface Surroundings {
  role: Role;
  /** `never` is a model that has none. */
  heartbeats: boolean | 'never';
  /** Whether the task being placed has a key and a priority. */
  hasRequests?: boolean;
  /** Whether the nodes are model servers. */
  hasPrefixes?: boolean;
  hasMemoryLimit?: boolean;
  /** Whether the chooser counts only its own attempts. */
  seesOwnOnly?: boolean;
}

export interface PolicyDefinition<Shape extends z.ZodRawShape = z.ZodRawShape, Context = PolicyContext> {
  /** The exact rule, for hover help and the reference. */
  help: string;
  roles: readonly Role[];
  options: Shape;
  /** A model offers the policy only if it can serve all of these. */
  needs?: readonly Need[];
  /** Whether it reads the nodes' loads, and so needs heartbeats unless its view is live. */
  readsLoads?: boolean;
  /** Whether it keeps state for each pair of a chooser and a node. If so, choosers × nodes is limited. */
  keepsPairs?: boolean;
  readsWeights?(options: z.output<z.ZodObject<Shape>>): boolean;
  /** Whether it has `pickVictim`. */
  steals?: boolean;
  maxNodes?: number;
  /** The default for `balancer.maxHops`, where that is not 1. */
  maxHops?: number;
  /** Validates what the options' types cannot. The findings' paths are relative to the policy. */
  check?(options: z.output<z.ZodObject<Shape>>, surroundings: Surroundings): Finding[];
  create(options: z.output<z.ZodObject<Shape>>, context: Context): Policy;
}

/** Gives `create` the type of its options. */
export function definePolicy<Shape extends z.ZodRawShape>(definition: PolicyDefinition<Shape>): PolicyDefinition {
  return definition as PolicyDefinition;
}

export type SharedPolicy = PolicyDefinition<z.ZodRawShape, SharedContext>;

/** The same, for a policy that is not bound to one model. */
export function defineSharedPolicy<Shape extends z.ZodRawShape>(
  definition: PolicyDefinition<Shape, SharedContext>,
): SharedPolicy {
  return definition as SharedPolicy;
}

/** The option of every policy that calls `held`. */
export const countOwnSends = z
  .boolean()
  .default(true)
  .describe(
    "In a heartbeat view, adds the tasks that this chooser has sent to a node since that node's last heartbeat.",
  );
