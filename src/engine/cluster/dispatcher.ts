import type { Random } from '../kernel/random';
import { type ClusterContext, dispatcherName } from './context';
import type { LoadManager } from './load-manager';
import { isIdeal, type Network } from './network';
import type { Policy } from './policies/policy';

/** The central dispatchers. Each new task meets a random one, whose policy picks its first node. */
export class Dispatcher {
  private readonly random: Random;
  private readonly deliversAtOnce: boolean;

  constructor(
    private readonly context: ClusterContext,
    private readonly network: Network,
    private readonly loadManager: LoadManager,
    private readonly policy: Policy,
  ) {
    this.random = context.streams('dispatchers');
    this.deliversAtOnce = isIdeal(context.options.dispatcher.network);
  }

  dispatch(task: number): void {
    const { options, tasks, names, events, tracer } = this.context;
    const { count } = options.dispatcher;
    const dispatcher = count === 1 ? 0 : this.random.below(count);
    const node = this.policy.pick(dispatcher, 0, 0);
    tracer?.note(tasks.number[task], dispatcherName(options, dispatcher), 'arrives');
    if (!this.deliversAtOnce) {
      this.network.sendTask(names.length + dispatcher, task, node);
      return;
    }
    tasks.node[task] = node;
    tracer?.message(tasks.number[task], 'dispatch', dispatcherName(options, dispatcher), names[node], events.nowNs);
    this.loadManager.receive(node, task);
  }
}
