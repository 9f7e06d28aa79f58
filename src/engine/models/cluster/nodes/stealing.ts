import { Lottery } from '../../../balancing/lottery';
import type { Policy } from '../../../balancing/policy';
import { NO_NODE } from '../../../balancing/roster';
import type { Random } from '../../../kernel/random';
import type { ClusterContext } from '../context';
import { Event } from '../events';
import type { Choosers, Sources } from '../policies/choosers';
import { Moves } from '../report';
import { NONE } from '../tasks/task-pool';

/** The peer that a thief asks, or the thief itself for none. */
type VictimRule = (thief: number) => number;

/** Work stealing: a node with an idle core asks a peer for its oldest waiting task. */
export class Stealing {
  requests = 0;
  readonly stolen: Moves;
  private readonly pickVictim: VictimRule | undefined;
  /** The balancer's policy, if that policy does its own stealing. */
  private readonly policy: Policy | undefined;

  constructor(
    private readonly context: ClusterContext,
    private readonly sources: Sources,
    { policy, view }: Choosers,
  ) {
    const random = context.streams('stealing');
    const { stealing } = context.options.balancer;
    this.policy = stealing === 'none' ? policy : undefined;
    this.stolen = new Moves(context);
    if (stealing === 'random') this.pickVictim = (thief) => view.roster.drawPeer(random, thief);
    else if (stealing === 'informed') this.pickVictim = informed(context, sources, random);
    else this.pickVictim = policy.pickVictim?.bind(policy);
  }

  get isOn(): boolean {
    return this.pickVictim !== undefined;
  }

  ask(thief: number): void {
    if (!this.pickVictim) return;
    const victim = this.pickVictim(thief);
    if (victim === thief) return;
    this.requests++;
    this.sources.network.sendMessage(thief, victim, 0, Event.StealRequest);
  }

  /** Called at each heartbeat, so that no node stays idle while another has a backlog. */
  askForIdleNodes(): void {
    if (!this.pickVictim) return;
    const { names, living } = this.context;
    for (let node = 0; node < names.length; node++) {
      if (living.has(node) && this.sources.scheduler.cpu.hasFreeCore(node)) this.ask(node);
    }
  }

  /** A victim with nothing waiting sends nothing. */
  onRequest(victim: number, thief: number): void {
    const { slices, living } = this.context;
    if (!living.has(victim) || this.policy?.grants?.(victim) === false) return;
    const task = this.sources.scheduler.cpu.takeWaiting(victim);
    if (task === NONE) return;
    this.stolen.add(victim, thief);
    slices?.activity(task, victim, null);
    this.sources.network.sendTask(victim, task, thief, Event.StolenDelivery);
  }
}

/** Draws a peer in proportion to its reported waiting tasks + 1. */
function informed({ options, names }: ClusterContext, { board, live }: Sources, random: Random): VictimRule {
  const isLive = options.balancer.view === 'live';
  const view = isLive ? live : board;
  const lottery = new Lottery(new Float64Array(names.length).fill(1), view.roster, random);
  let version = board.version;
  return (thief) => {
    if (isLive || version !== board.version) {
      for (let node = 0; node < names.length; node++) lottery.weights[node] = view.waiting(node) + 1;
      if (!isLive) lottery.prepare();
      version = board.version;
    }
    lottery.barred[thief] = 1;
    const victim = isLive ? lottery.drawByScan() : lottery.draw();
    lottery.barred[thief] = 0;
    return victim === NO_NODE ? thief : victim;
  };
}
