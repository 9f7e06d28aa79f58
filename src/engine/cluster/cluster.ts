import type { RunContext, Simulation } from '../model';
import { usageOf } from '../recording/signals';
import type { ModelReport } from '../result';
import type { ClusterContext } from './context';
import { Dispatcher } from './dispatcher';
import { Event } from './events';
import { Generator } from './generator';
import { Board, Heartbeats } from './heartbeats';
import { LoadManager } from './load-manager';
import { Network } from './network';
import { type ClusterOptions, heartbeatIntervalNs, perNode, weightOf } from './options';
import type { Policy, Role, View } from './policies/policy';
import { POLICIES } from './policies/table';
import { Scheduler } from './scheduler';
import { NONE, TaskPool, TaskQueues } from './task-pool';

/** One run of the cluster model: builds the parts, and hands each event to the part that it concerns. */
export class Cluster implements Simulation {
  private readonly context: ClusterContext;
  private readonly generator: Generator;
  private readonly network: Network;
  private readonly scheduler: Scheduler;
  private readonly board: Board;
  private readonly heartbeats: Heartbeats | undefined;
  private readonly balancerPolicy: Policy;
  private readonly loadManager: LoadManager;
  private readonly dispatcher: Dispatcher;
  /** With time slices, the tasks that have arrived since the last boundary. */
  private readonly lobby: TaskQueues;
  private readonly intervalNs: number;
  private nextRoundAtNs: number;

  constructor(options: ClusterOptions, run: RunContext) {
    const { events, streams, recorder, tracer } = run;
    const context = { events, streams, recorder, tracer, options, tasks: new TaskPool(), names: recorder.nodes.names };
    this.context = context;
    this.intervalNs = heartbeatIntervalNs(options) ?? Infinity;
    this.nextRoundAtNs = this.intervalNs;
    this.lobby = new TaskQueues(context.tasks, 1);
    this.network = new Network(context);
    this.scheduler = new Scheduler(context);
    this.board = new Board(context.names.length);
    this.heartbeats =
      this.intervalNs < Infinity ? new Heartbeats(context, this.scheduler, this.network, this.board) : undefined;
    this.balancerPolicy = this.createPolicy('balancer');
    this.loadManager = new LoadManager(context, this.scheduler, this.network, this.balancerPolicy);
    this.dispatcher = new Dispatcher(context, this.network, this.loadManager, this.createPolicy('dispatcher'));
    this.generator = new Generator(context);

    if (options.timeSlice !== undefined) events.schedule(0, Event.SliceBoundary, 0);
    else if (this.heartbeats) events.schedule(this.nextRoundAtNs, Event.HeartbeatRound, 0);
  }

  handle(kind: Event, subject: number): void {
    switch (kind) {
      case Event.Arrival:
        return this.onArrival();
      case Event.CpuDone:
        return this.scheduler.onCpuDone(subject);
      case Event.IoDone:
        return this.scheduler.onIoDone(subject);
      case Event.Delivery:
        this.network.tasksInFlight--;
        return this.loadManager.receive(this.context.tasks.node[subject], subject);
      case Event.HeartbeatArrival:
        return this.heartbeats?.onArrival(subject);
      case Event.HeartbeatRound:
        this.heartbeatRound();
        return this.context.events.schedule(this.nextRoundAtNs, Event.HeartbeatRound, 0);
      case Event.SliceBoundary:
        return this.onSliceBoundary(this.context.options.timeSlice ?? Infinity);
    }
  }

  tasksInSystem(): number {
    const { cpu, io } = this.scheduler;
    const atNodes = this.loadManager.countTasks() + cpu.countTasks() + io.countTasks();
    return this.lobby.countAll() + this.network.tasksInFlight + atNodes;
  }

  report(): ModelReport {
    const { names, recorder } = this.context;
    const { cpu, io, rejected } = this.scheduler;
    const { forwarded } = this.loadManager;
    const heartbeats = this.heartbeats?.copiesSent ?? 0;
    const messages = forwarded + heartbeats;
    return {
      counters: { forwarded, stolen: 0, retries: 0, duplicates: 0, crashes: 0, messages, heartbeats, rejected },
      cluster: usageOf(names.length, cpu, io),
      nodes: names.map((name, node) => ({
        name,
        completed: recorder.tasks.completedAt(node),
        ...usageOf(node, cpu, io),
        latency: recorder.tasks.nodeLatency(node),
      })),
    };
  }

  private onArrival(): void {
    const task = this.generator.makeTask();
    if (this.context.options.timeSlice === undefined) this.dispatcher.dispatch(task);
    else this.lobby.push(0, task);
    this.generator.scheduleNext();
  }

  private onSliceBoundary(sliceNs: number): void {
    const { events } = this.context;
    // Whatever else happens at this instant belongs to the slice that is ending, so the boundary waits for it.
    if (events.isDueBy(events.nowNs)) {
      events.schedule(events.nowNs, Event.SliceBoundary, 0);
      return;
    }
    if (events.nowNs >= this.nextRoundAtNs) this.heartbeatRound();
    for (let task = this.lobby.shift(0); task !== NONE; task = this.lobby.shift(0)) this.dispatcher.dispatch(task);
    for (let left = this.generator.countForSlice(sliceNs); left > 0; left--) {
      this.dispatcher.dispatch(this.generator.makeTask());
    }
    this.loadManager.emptyInboxes();
    events.schedule(events.nowNs + sliceNs, Event.SliceBoundary, 0);
  }

  /** All nodes send their heartbeats, and then their policy optimizers run. */
  private heartbeatRound(): void {
    this.heartbeats?.sendAll();
    this.balancerPolicy.optimize?.();
    this.nextRoundAtNs = (Math.floor(this.context.events.nowNs / this.intervalNs) + 1) * this.intervalNs;
  }

  private createPolicy(role: Role): Policy {
    const { options, names, streams, recorder } = this.context;
    const { scheduler } = this;
    const live: View = {
      waiting: (node) => scheduler.waiting(node) + this.loadManager.undecidedAt(node),
      running: (node) => scheduler.running(node),
      knowsPeersOf: () => true,
    };
    const { policy, view } = options[role];
    return POLICIES[policy.type].create(policy, {
      nodes: names.length,
      choosers: role === 'balancer' ? names.length : options.dispatcher.count,
      weights: perNode(options, weightOf),
      view: view === 'live' ? live : this.board,
      ownCpuQueue: (node) => scheduler.cpu.waiting.of(node),
      random: streams(`${role} policy`),
      signal: (info) => recorder.level(info, new Float64Array(names.length).fill(1)),
    });
  }
}
