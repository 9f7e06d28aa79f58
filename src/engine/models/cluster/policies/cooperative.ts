import { Lottery } from '../../../balancing/lottery';
import { definePolicy, type Policy, type PolicyContext } from '../../../balancing/policy';
import { NO_NODE } from '../../../balancing/roster';
import { Capacities } from './capacities';

/** A free core is avoided only if its execution time is more than this many times the cluster's mean. */
const SLOWNESS_IGNORED = 1.5;
const VICTIMS_SAMPLED = 3;

export const cooperative = definePolicy({
  help:
    "Keeps a task if a core is free, or if its wait is within the cluster's mean wait plus one hop's time for each " +
    'node that it has visited. Otherwise it tries a peer drawn by measured capacity, which decides again. An idle ' +
    'core steals from the most loaded of three such peers. A node much slower than the rest counts its slowness as wait.',
  roles: ['balancer'],
  options: {},
  needs: ['peers', 'heartbeats'],
  steals: true,
  maxHops: 6,
  create: (_, context) => new Cooperative(context),
});

/**
 * A task moves from node to node until its wait is acceptable. Each node decides from its own exact queue, so stale
 * heartbeats cannot cause herding. Heartbeats supply only what changes slowly. Every threshold is a measured time, so
 * there is nothing to tune.
 *
 * Peers are drawn without regard to their reported queues, which are too stale to help. Asking one victim gains as much
 * as asking several. A coordinator with a shared queue would gain 1% to 2% on two-valued tasks, but would cost a third
 * more messages and make every overflowing task depend on one node.
 */
class Cooperative implements Policy {
  private readonly capacities: Capacities;
  private readonly peers: Lottery;
  /** The time between two completions on each node while it is full: the wait that each queued task adds. */
  private readonly paceNs: Float64Array;
  /** The extra execution time that counts against each slow node. */
  private readonly handicapNs: Float64Array;
  /** What a task would wait if the reported queues were pooled. */
  private meanWaitNs = 0;
  /** The minimum cost of a hop, however fast the link: half the time between completions on a typical peer. */
  private leastStepNs = 0;

  constructor(private readonly context: PolicyContext) {
    const { nodes, weights, view, random } = context;
    this.capacities = new Capacities(context);
    this.peers = new Lottery(weights.slice(), view.roster, random);
    this.paceNs = new Float64Array(nodes);
    this.handicapNs = new Float64Array(nodes);
  }

  pick(node: number, _place: number, _batch: number, hops: number): number {
    const { own } = this.context;
    const isFull = own.freeCores(node) === 0;
    if (isFull && (this.capacities.rate === 0 || !own.hasRoom(node))) return this.drawPeer(node);
    const cpuWaitNs = isFull ? (own.cpuQueue(node) + 1) * this.paceNs[node] : 0;
    const delayNs = Math.max(cpuWaitNs, own.ioBacklogNs(node)) + this.handicapNs[node];
    if (delayNs === 0) return node;
    // Each hop raises the wait that a task accepts, so searching never costs much more than the wait that it avoids.
    const acceptableNs = this.meanWaitNs + (hops + 1) * Math.max(own.hopNs(node), this.leastStepNs);
    return delayNs <= acceptableNs ? node : this.drawPeer(node);
  }

  pickVictim(thief: number): number {
    const { own, view } = this.context;
    // A slow node, or one with an IO backlog, takes work only once the other nodes' queues are longer still.
    if (this.handicapNs[thief] + own.ioBacklogNs(thief) > 2 * this.meanWaitNs + this.leastStepNs) return thief;
    let victim = thief;
    let longestNs = -1;
    for (let left = VICTIMS_SAMPLED; left > 0; left--) {
      const peer = this.drawPeer(thief);
      // Ignore a reported queue that has had time to drain. If all have, the first peer drawn is asked.
      const backlogNs = Math.max(0, view.waiting(peer) * this.paceNs[peer] - view.ageNs(peer));
      if (backlogNs <= longestNs) continue;
      victim = peer;
      longestNs = backlogNs;
    }
    return victim;
  }

  /** Refuse if the queue will be empty before a stolen task could reach the thief. */
  grants(victim: number): boolean {
    const { own } = this.context;
    return this.capacities.rate === 0 || own.cpuQueue(victim) * this.paceNs[victim] >= own.hopNs(victim);
  }

  onRoundHeard(): void {
    const { nodes, cores, weights, view } = this.context;
    const { capacities } = this;
    capacities.update();
    if (capacities.rate === 0) return;
    const { rates, executionNs } = capacities;
    let waiting = 0;
    let squaredRates = 0;
    for (let node = 0; node < nodes; node++) {
      this.peers.weights[node] = rates[node];
      this.paceNs[node] = 1 / rates[node];
      // A node counts as slow only if its weight and its measured speed agree. Either may be wrong, and an avoided node
      // is seldom measured again.
      const believedNs = (executionNs * capacities.weight * cores[node]) / capacities.cores / weights[node];
      const slowNs = Math.min(believedNs, cores[node] / rates[node]);
      this.handicapNs[node] = Math.max(0, slowNs - SLOWNESS_IGNORED * executionNs);
      if (!view.roster.has(node)) continue;
      waiting += view.waiting(node);
      squaredRates += rates[node] * rates[node];
    }
    this.peers.prepare();
    this.meanWaitNs = waiting / capacities.rate;
    this.leastStepNs = capacities.rate / squaredRates / 2;
  }

  private drawPeer(node: number): number {
    const { peers } = this;
    peers.barred[node] = 1;
    const peer = peers.draw();
    peers.barred[node] = 0;
    return peer === NO_NODE ? node : peer;
  }
}
