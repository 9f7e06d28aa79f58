import type { Journal } from '../../../balancing/indexes/journal';
import type { View } from '../../../balancing/policy';
import { Roster } from '../../../balancing/roster';
import type { Clock } from '../../../kernel/event-queue';

/** The last heartbeat from each node. A heartbeat reaches all receivers together, so one board serves them all. */
export class Board implements View {
  readonly roster: Roster;
  /** Rises whenever the board changes. */
  version = 0;
  /** Where a policy has asked for one. */
  journal: Journal | undefined = undefined;
  /** How many heartbeats have come from each node, and when the last did. */
  readonly heard: Float64Array;
  readonly heardAtNs: Float64Array;
  /** When that one was sent. */
  readonly sentAtNs: Float64Array;
  readonly executionNs: Float64Array;

  private readonly waitingTasks: Float64Array;
  private readonly runningTasks: Float64Array;
  /** 1 for a node that has sent no heartbeat yet and has not been declared dead. */
  private readonly isAwaited: Uint8Array;
  private awaited: number;

  constructor(
    private readonly clock: Clock,
    nodes: number,
  ) {
    this.roster = new Roster(nodes);
    this.heard = new Float64Array(nodes);
    this.heardAtNs = new Float64Array(nodes);
    this.sentAtNs = new Float64Array(nodes);
    this.executionNs = new Float64Array(nodes);
    this.waitingTasks = new Float64Array(nodes);
    this.runningTasks = new Float64Array(nodes);
    this.isAwaited = new Uint8Array(nodes).fill(1);
    this.awaited = nodes;
  }

  post(node: number, waiting: number, running: number): void {
    this.waitingTasks[node] = waiting;
    this.runningTasks[node] = running;
    this.heard[node]++;
    this.journal?.note(node);
    this.roster.add(node);
    this.resolve(node);
  }

  /** The node is taken for dead until its next heartbeat. */
  strike(node: number): void {
    this.roster.remove(node);
    this.resolve(node);
  }

  ageNs(node: number): number {
    return this.clock.nowNs - this.sentAtNs[node];
  }

  waiting(node: number): number {
    return this.waitingTasks[node];
  }

  running(node: number): number {
    return this.runningTasks[node];
  }

  knowsPeersOf(node: number): boolean {
    return this.awaited === this.isAwaited[node];
  }

  private resolve(node: number): void {
    this.awaited -= this.isAwaited[node];
    this.isAwaited[node] = 0;
    this.version = (this.version + 1) | 0;
  }
}
