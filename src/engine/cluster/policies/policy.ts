import type { z } from 'zod';
import type { Random } from '../../kernel/random';
import type { Level } from '../../recording/level';
import type { SignalInfo } from '../../result';

export type Role = 'dispatcher' | 'balancer';

/** What a chooser knows of the nodes. It never includes a task's CPU time, IO time or size. */
export interface View {
  /** Tasks in the CPU and IO queues. */
  waiting(node: number): number;
  running(node: number): number;
  /** Whether `node` has had word from every other node. */
  knowsPeersOf(node: number): boolean;
}

export interface PolicyContext {
  nodes: number;
  /** The dispatchers, or for a balancer the nodes. */
  choosers: number;
  weights: Float64Array;
  view: View;
  /** A node always knows this of itself, live. */
  ownCpuQueue(node: number): number;
  random: Random;
  /** Records a value of the policy's own for each node over time. The cluster's is their mean. */
  signal(info: SignalInfo): Level;
}

/** One object serves all the choosers of a role, and keeps the state of each. */
export interface Policy {
  /**
   * The node for the next task. A balancer that picks its own node keeps the task.
   * With time slices, a balancer's task is number `place` (from 0) of the `batch` that reached the node at this
   * boundary. Otherwise both are 0.
   */
  pick(chooser: number, place: number, batch: number): number;
  /** The policy optimizer, which runs for all nodes after each round of heartbeats is sent. */
  optimize?(): void;
}

export interface PolicyDefinition<Shape extends z.ZodRawShape = z.ZodRawShape> {
  /** The exact rule, for hover help and the reference. */
  help: string;
  roles: readonly Role[];
  options: Shape;
  /** Whether it needs heartbeats whatever its view. */
  needsHeartbeats?: boolean;
  /** The default for `balancer.maxHops`, where that is not 1. */
  maxHops?: number;
  create(options: z.output<z.ZodObject<Shape>>, context: PolicyContext): Policy;
}

/** Gives `create` the type of its options. */
export function definePolicy<Shape extends z.ZodRawShape>(definition: PolicyDefinition<Shape>): PolicyDefinition {
  return definition as PolicyDefinition;
}
