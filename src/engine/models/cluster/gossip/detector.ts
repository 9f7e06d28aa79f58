import type { ClusterContext } from '../context';
import { Event } from '../events';
import { linkOf, perNode, roundNs } from '../scenario/options';
import type { Board } from './board';

/** The failure detector: marks a node as dead on the board after `heartbeat.timeout` without a heartbeat. */
export class Detector {
  private readonly timeoutNs: number;

  constructor(
    private readonly context: ClusterContext,
    private readonly board: Board,
  ) {
    const { options } = context;
    this.timeoutNs = Math.max(roundNs(options), options.heartbeat.timeout ?? 3 * roundNs(options));
    // Count silence from when a heartbeat sent at time 0 would arrive. Otherwise a node on a slow link would look dead
    // at first.
    board.heardAtNs.set(perNode(options, (node) => linkOf(options, node).latency ?? 0));
  }

  /** Call after each round is sent. It schedules an event only for nodes that could time out before the next round. */
  watchUntil(nextRoundAtNs: number): void {
    const { events } = this.context;
    const { heardAtNs, roster } = this.board;
    for (let node = 0; node < heardAtNs.length; node++) {
      const dueAtNs = heardAtNs[node] + this.timeoutNs;
      if (dueAtNs >= nextRoundAtNs || !roster.has(node)) continue;
      if (dueAtNs <= events.nowNs) this.board.strike(node);
      else events.schedule(dueAtNs, Event.Suspicion, node);
    }
  }

  onSuspicion(node: number): void {
    if (this.board.heardAtNs[node] + this.timeoutNs <= this.context.events.nowNs) this.board.strike(node);
  }
}
