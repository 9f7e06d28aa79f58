import type { ClusterContext } from './context';
import type { Network } from './network';
import type { Policy } from './policies/policy';
import { POLICIES } from './policies/table';
import type { Scheduler } from './scheduler';
import { NONE, TaskQueues } from './task-pool';

/** A task is kept once it has made this many hops without time passing. */
const MAX_HOPS_AT_ONCE = 8;

/** Every node's load manager: it keeps or forwards each task that reaches the node. */
export class LoadManager {
  forwarded = 0;

  private readonly maxHops: number;
  /** With time slices, the tasks that wait for this boundary's decision: for each node, forwarded ones and new ones. */
  private readonly inboxes: TaskQueues;
  private readonly inboxSizes: Int32Array;

  constructor(
    private readonly context: ClusterContext,
    private readonly scheduler: Scheduler,
    private readonly network: Network,
    private readonly policy: Policy,
  ) {
    const { options, tasks, names } = context;
    this.maxHops = options.balancer.maxHops ?? POLICIES[options.balancer.policy.type].maxHops ?? 1;
    this.inboxes = new TaskQueues(tasks, 2 * names.length);
    this.inboxSizes = new Int32Array(names.length);
  }

  receive(node: number, task: number): void {
    const { options, tasks } = this.context;
    if (options.timeSlice === undefined) {
      this.decide(node, task, 0, 0);
      return;
    }
    this.inboxes.push(2 * node + (tasks.hops[task] > 0 ? 0 : 1), task);
    this.inboxSizes[node]++;
  }

  /** At a slice boundary, each node decides on all that reached it. */
  emptyInboxes(): void {
    for (let node = 0; node < this.inboxSizes.length; node++) {
      const batch = this.inboxSizes[node];
      for (let place = 0; place < batch; place++) {
        const forwarded = this.inboxes.shift(2 * node);
        this.inboxSizes[node]--;
        this.decide(node, forwarded === NONE ? this.inboxes.shift(2 * node + 1) : forwarded, place, batch);
      }
    }
  }

  undecidedAt(node: number): number {
    return this.inboxSizes[node];
  }

  countTasks(): number {
    return this.inboxes.countAll();
  }

  private decide(node: number, task: number, place: number, batch: number): void {
    const target = this.mayForward(task) ? this.policy.pick(node, place, batch) : node;
    if (target === node) this.scheduler.submit(node, task);
    else this.forward(node, task, target);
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
    this.forwarded++;
    this.network.sendTask(node, task, target);
  }

  /**
   * A whole drain counts as one instant. Idle nodes whose accept shares are all below 1 would otherwise pass the last
   * task around for ever, since equal loads leave their shares alone.
   */
  private instantNs(): number {
    return Math.min(this.context.events.nowNs, this.context.options.duration);
  }
}
