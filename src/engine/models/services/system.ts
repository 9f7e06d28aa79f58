import { PathDraws } from '../../kernel/path-draws';
import { Timers } from '../../kernel/timers';
import { RunLimitError } from '../../limits';
import type { RunContext, Simulation } from '../../model';
import { quoted } from '../../options';
import { Calls } from './calls/calls';
import { Network } from './calls/network';
import { Probes } from './calls/probes';
import { RouteBuilder } from './calls/routes';
import { Requests } from './clients/requests';
import { Machines } from './cpu/machines';
import { Event } from './events';
import { Autoscaler } from './fleet/autoscaler';
import { Faults } from './fleet/faults';
import { Fleet } from './fleet/fleet';
import { Lifecycle } from './fleet/lifecycle';
import { ReplicaSet } from './fleet/replica-set';
import { Agenda, type Kernel } from './kernel';
import { SERVICES_LIMITS } from './limits';
import { Broker } from './queues/broker';
import { Records } from './records';
import { findDeadlock } from './replicas/deadlock';
import { Visits } from './replicas/visits';
import { Meters } from './results/meters';
import { reportOf, type ServicesReport } from './results/report';
import { mayDeadlock } from './scenario/loops';
import type { ServicesOptions } from './scenario/options';
import { Topology } from './scenario/topology';
import { RequestSlices } from './slices';
import { Compiler } from './steps/compile';
import { Steps } from './steps/steps';
import { Strands } from './steps/strands';

/** In the course of a run that could have one. */
const DEADLOCK_CHECKS = 16;

/**
 * One run of the services model. It builds the parts, each from those before it, hands each event to the part that it
 * concerns, and then lets the agenda settle.
 */
export class System implements Simulation {
  readonly kernel: Kernel;
  readonly records: Records;
  readonly fleet: Fleet;
  readonly calls: Calls;
  readonly visits: Visits;
  readonly broker: Broker;
  private readonly meters: Meters;
  private readonly probes: Probes;
  private readonly steps: Steps;
  private readonly faults: Faults;
  private readonly lifecycle: Lifecycle;
  // By service.
  private readonly replicaSets: ReplicaSet[];
  private readonly autoscalers: (Autoscaler | undefined)[];
  private readonly requests: Requests;
  private readonly mayDeadlock: boolean;

  constructor(
    private readonly options: ServicesOptions,
    run: RunContext,
    slices = run.tracer && new RequestSlices(run.tracer),
  ) {
    const { events, streams, recorder } = run;
    const topology = new Topology(options);
    const timers = new Timers(events, Event.Timer);
    const kernel = (this.kernel = { events, timers, draws: new PathDraws(streams('requests')), agenda: new Agenda() });
    const onGrowth = (id: number, kind: string): number => this.withinLimit(id, kind);
    const records = (this.records = new Records({ onGrowth, onRequestReleased: slices?.endRequest.bind(slices) }));
    const meters = (this.meters = new Meters(topology, recorder, events));
    const fleet = (this.fleet = new Fleet(kernel, meters, new Machines(kernel, meters, options), options, run));
    const network = new Network(kernel, records, meters, slices, options);
    const probes = (this.probes = new Probes(network, onGrowth));
    const strands = new Strands(kernel.agenda, records, slices);
    const calls = (this.calls = new Calls(kernel, records, network, strands, meters, slices));
    const visits = (this.visits = new Visits(
      kernel,
      records,
      fleet,
      network,
      calls,
      meters,
      slices,
      strands,
      topology,
    ));

    const broker = (this.broker = new Broker(kernel, records, fleet, network, meters, slices, topology));

    const queueNames = broker.queues.map(({ name }) => name);
    const routes = new RouteBuilder(topology, fleet, calls.connections, { clock: events, streams, probes }, kernel);
    const firstSteps = topology.endpoints.map(({ service, steps }) =>
      new Compiler(kernel.draws, routes, fleet.services[service].cacheSizes, queueNames).endpoint(steps),
    );
    const clientRoutes = options.clients.map((client) => routes.routeOf(client));
    meters.recordLinks([...routes.links.values()]);
    for (const replica of fleet.replicas) fleet.startAfresh(replica);
    this.steps = new Steps(kernel, strands, calls, visits, broker, meters, slices, firstSteps);

    const lifecycle = (this.lifecycle = new Lifecycle(kernel, fleet, visits, recorder.episodes));
    this.replicaSets = fleet.services.map((service) => new ReplicaSet(lifecycle, recorder.episodes, service));

    // Before the clients, so that a fault at time 0 meets the first request.
    this.faults = new Faults(
      kernel,
      fleet,
      visits,
      lifecycle,
      this.replicaSets,
      meters,
      slices,
      topology,
      recorder.episodes,
    );
    this.autoscalers = this.replicaSets.map((replicas) => {
      const { autoscale } = replicas.service.options;
      return autoscale && new Autoscaler(kernel, replicas, autoscale, options.duration);
    });
    options.deploys?.forEach(({ at }, index) => at < options.duration && events.schedule(at, Event.Deploy, index));
    this.requests = new Requests(kernel, records, calls, meters, options, clientRoutes, run);
    broker.deliveries.clients = this.requests.clients;
    this.mayDeadlock = mayDeadlock(topology);
    for (let check = 1; this.mayDeadlock && check <= DEADLOCK_CHECKS; check++) {
      events.schedule(Math.floor((options.duration / DEADLOCK_CHECKS) * check), Event.DeadlockCheck, 0);
    }
  }

  handle(kind: Event, subject: number): void {
    if (kind === Event.Timer) {
      const { timers } = this.kernel;
      timers.next();
      kind = timers.kind;
      subject = timers.subject;
    }
    this.dispatch(kind, subject);
    this.steps.settle();
  }

  tasksInSystem(): number {
    return this.records.calls.taken().filter((call) => call.request.call === call).length;
  }

  /** Every attempt and visit, and all that is on the network, keeps its call in existence. */
  hasAbandonedWork(): boolean {
    return this.records.calls.size > 0 || this.broker.messages.size > 0;
  }

  onStall(): void {
    this.checkForDeadlock();
    const lost = this.records.attemptsUnderWay().find(({ isOpen, replica, visit }) => isOpen && replica && !visit);
    if (!lost?.replica) return this.broker.onStall();
    throw new RunLimitError(
      `The drain cannot end: a call was lost in a silent crash of ${quoted(lost.replica.name)}, and would wait for ever. ` +
        `Give the calls to ${quoted(lost.replica.service.name)} a \`timeout\`, or turn \`drain\` off.`,
    );
  }

  report(): ServicesReport {
    this.visits.chargeUnfinished();
    return reportOf(this.meters, this.fleet, this.kernel.events.nowNs);
  }

  /** A crash or a deploy that is still to come may break a deadlock. */
  protected checkForDeadlock(): void {
    if (!this.mayDeadlock || this.faults.schedule.crashesAhead > 0 || this.isDeployAhead()) return;
    const deadlock = findDeadlock(this.kernel.events.nowNs, this.records, this.calls.connections);
    if (deadlock) throw new RunLimitError(deadlock);
  }

  private isDeployAhead(): boolean {
    const { deploys = [], duration } = this.options;
    const isPlanned = deploys.some(({ at }) => at >= this.kernel.events.nowNs && at < duration);
    return isPlanned || this.replicaSets.some((each) => each.isDeploying) || this.lifecycle.isAnyTerminating;
  }

  private dispatch(kind: Event, subject: number): void {
    const { records, calls, visits, steps, fleet } = this;
    switch (kind) {
      case Event.Delivery:
        return steps.onDelivery(records.attempts.at(subject));
      case Event.CpuEnds: {
        const strand = records.strands.at(subject);
        return visits.servers[strand.visit.replica.id].discipline.onTimer(strand);
      }
      case Event.Reply:
        return calls.onReply(records.attempts.at(subject));
      case Event.Arrival:
        return this.requests.onArrival(subject);
      case Event.ThinkingEnds:
        return this.requests.onThinkingEnded(subject);
      case Event.StepEnds:
        return visits.servers[subject].batch?.onStepEnded();
      case Event.StepBegins:
        return visits.servers[subject].batch?.beginStep();
      case Event.Cancellation:
        return visits.onCancellation(records.attempts.at(subject));
      case Event.SwitchEnds:
        return visits.servers[subject].discipline.onSwitched?.();
      case Event.WaitEnds:
        return steps.onWaitEnded(records.strands.at(subject));
      case Event.Timeout:
        return calls.onTimeout(records.attempts.at(subject));
      case Event.QueueTimeout:
        return visits.onQueueTimeout(records.strands.at(subject));
      case Event.Deadline:
        return calls.onDeadline(records.calls.at(subject));
      case Event.BackoffEnds:
        return calls.onBackoffEnded(records.calls.at(subject));
      case Event.HedgeDue:
        return calls.onHedgeDue(records.calls.at(subject));
      case Event.ProbeArrives:
        return this.probes.onArrival(subject);
      case Event.ProbeReturns:
        return this.probes.onReturn(subject);
      case Event.FaultBegins:
        return this.faults.schedule.onBegin(subject);
      case Event.FaultEnds:
        return this.faults.schedule.onEnd(subject);
      case Event.HealthCheck:
        return this.faults.onHealthCheck(fleet.replicas[subject]);
      case Event.Autoscale:
        return this.autoscalers[subject]?.decide();
      case Event.StartupEnds:
        this.lifecycle.onStartupEnded(fleet.replicas[subject]);
        return this.replicaSets[fleet.replicas[subject].service.index].continueRollout();
      case Event.Terminating:
        this.lifecycle.continueTerminating(fleet.replicas[subject]);
        return this.replicaSets[fleet.replicas[subject].service.index].continueRollout();
      case Event.ColdStartEnds:
        return this.lifecycle.onColdStartEnded(fleet.replicas[subject]);
      case Event.Deploy: {
        const deploy = this.options.deploys?.[subject];
        return deploy && this.replicaSets.find(({ service }) => service.name === deploy.service)?.deploy(deploy);
      }
      case Event.CpuClock: {
        const alarm = fleet.machines.clocks[subject]?.ring();
        return alarm ? this.dispatch(alarm.kind, alarm.subject) : undefined;
      }
      case Event.Redelivery:
        return this.broker.queues[subject].onRestEnded();
      case Event.RebalanceEnds:
        return this.broker.queues[subject].onRebalanced();
      case Event.DeadlockCheck:
        return this.checkForDeadlock();
    }
  }

  /** Passes on the number of a record that a pool is about to create, unless there are too many of its kind. */
  private withinLimit(id: number, kind: string): number {
    const { events } = this.kernel;
    // A deadlock shows as a backlog that keeps doubling, and is the better explanation.
    if (id >= 1024 && (id & (id - 1)) === 0) events.scheduleAfter(0, Event.DeadlockCheck, 0);
    if (id < SERVICES_LIMITS.underWay) return id;
    throw new RunLimitError(
      `The system is overloaded: over ${id.toLocaleString('en')} ${kind} are under way after ` +
        `${Number((events.nowNs / 1e9).toPrecision(3))} s, with the longest backlog at ${quoted(this.meters.fullestService(this.records.attemptsUnderWay()))}. ` +
        'Lower the load, add replicas, set a `concurrencyLimit` or shorten the run.',
    );
  }
}
