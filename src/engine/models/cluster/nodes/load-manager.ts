import type { ClusterContext } from '../context';
import { Event } from '../events';
import type { Choosers } from '../policies/choosers';
import { Moves } from '../report';
import { maxHopsOf } from '../scenario/options';
import type { Client } from '../tasks/client';
import { NONE, TaskQueues } from '../tasks/task-pool';
import type { Network } from './network';
import type { Scheduler } from './scheduler';
import type { NodeState } from './views';

/** A task is kept once it has made this many hops without time passing. */
const MAX_HOPS_AT_ONCE = 8;

/** Every node's load manager: it keeps or forwards each task that reaches the node. */
export class LoadManager {
  readonly forwarded: Moves;

  private readonly scheduler: Scheduler;
  private readonly network: Network;
  private readonly maxHops: number;
  /** Whether every task goes straight to its node's scheduler. */
  private readonly hasNoSay: boolean;
  /** With time slices, the tasks that wait for this boundary's decision: for each node, forwarded ones and new ones. */
  private readonly inboxes: TaskQueues;
  private readonly inboxSizes: Int32Array;

  constructor(
    private readonly context: ClusterContext,
    { scheduler, network, undecided }: NodeState,
    private readonly client: Client,
    private readonly choosers: Choosers,
  ) {
    const { options, tasks, names } = context;
    this.scheduler = scheduler;
    this.network = network;
    this.forwarded = new Moves(context);
    this.maxHops = maxHopsOf(options);
    this.hasNoSay = this.maxHops === 0 && options.timeSlice === undefined && !options.faults?.length;
    this.inboxes = new TaskQueues(tasks, 2 * names.length);
    this.inboxSizes = undecided;
  }

  receive(node: number, task: number): void {
    if (this.hasNoSay) return this.scheduler.submit(node, task);
    const { options, tasks } = this.context;
    if (options.timeSlice === undefined) return this.decide(node, task, 0, 0);
    this.inboxes.push(2 * node + (tasks.hops[task] > 0 ? 0 : 1), task);
    this.inboxSizes[node]++;
    this.scheduler.held.journal?.note(node);
  }

  /** At a slice boundary, each node decides on all that reached it. */
  emptyInboxes(): void {
    for (let node = 0; node < this.inboxSizes.length; node++) {
      const batch = this.inboxSizes[node];
      for (let place = 0; place < batch; place++) {
        const forwarded = this.inboxes.shift(2 * node);
        this.inboxSizes[node]--;
        this.scheduler.held.journal?.note(node);
        this.decide(node, forwarded === NONE ? this.inboxes.shift(2 * node + 1) : forwarded, place, batch);
      }
    }
  }

  /** A stolen task needs no decision. */
  receiveStolen(node: number, task: number): void {
    if (this.context.living.has(node)) this.scheduler.submit(node, task);
    else this.client.onLost(node, task);
  }

  countTasks(): number {
    return this.inboxes.countAll();
  }

  private decide(node: number, task: number, place: number, batch: number): void {
    if (!this.context.living.has(node)) return this.client.onLost(node, task);
    const target = this.mayForward(task) ? this.pick(node, task, place, batch) : node;
    if (target === node) this.scheduler.submit(node, task);
    else this.forward(node, task, target);
  }

  private pick(node: number, task: number, place: number, batch: number): number {
    const { policy, view } = this.choosers;
    // A node that has recovered from a crash knows that it is alive before its heartbeat says so.
    const isListed = view.roster.has(node);
    if (!isListed) view.roster.add(node);
    const target = policy.pick(node, place, batch, this.context.tasks.hops[task]);
    if (!isListed) view.roster.remove(node);
    return target;
  }

  private mayForward(task: number): boolean {
    const { tasks } = this.context;
    const hops = tasks.hops[task];
    if (hops >= this.maxHops) return false;
    return (
      hops < MAX_HOPS_AT_ONCE || tasks.hopsAtOnce[task] < MAX_HOPS_AT_ONCE || tasks.lastHopAtNs[task] < this.instantNs()
    );
  }

  private forward(node: number, task: number, target: number): void {
    const { tasks } = this.context;
    const instantNs = this.instantNs();
    const isSameInstant = tasks.hops[task] > 0 && tasks.lastHopAtNs[task] === instantNs;
    tasks.hopsAtOnce[task] = isSameInstant ? tasks.hopsAtOnce[task] + 1 : 1;
    tasks.lastHopAtNs[task] = instantNs;
    tasks.hops[task]++;
    this.forwarded.add(node, target);
    this.choosers.noteSend(node, target);
    this.network.sendTask(node, task, target, Event.Delivery);
  }

  /**
   * A whole drain counts as one instant. Idle nodes whose accept shares are all below 1 would otherwise pass the last
   * task around for ever, since equal loads leave their shares alone.
   */
  private instantNs(): number {
    return Math.min(this.context.events.nowNs, this.context.options.duration);
  }
}
