import { NO_TIMER } from '../../../kernel/timers';
import type { Calls } from '../calls/calls';
import type { Network } from '../calls/network';
import type { Fleet } from '../fleet/fleet';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import { Outcome } from '../outcome';
import { type Attempt, DrawPurpose, type Records, type Strand, StrandState, type Visit } from '../records';
import type { Meters } from '../results/meters';
import type { Topology } from '../scenario/topology';
import type { Batch } from '../serving/batch';
import type { RequestSlices } from '../slices';
import type { Step } from '../steps/step';
import type { Strands } from '../steps/strands';
import { Server } from './server';

/** The services whose steps can be stopped or slowed on a core: by a fault, a start, a cancellation, or the end of steps that run at once. */
function interruptibleServices(topology: Topology): Set<number> {
  const { options, sites, steps } = topology;
  return new Set([
    ...(options.faults ?? []).flatMap((fault) => topology.placesOf(fault).map(({ service }) => service)),
    ...options.services.flatMap(({ name, coldStart }, service) =>
      coldStart || options.deploys?.some((deploy) => deploy.service === name) ? service : [],
    ),
    ...sites.flatMap(({ to, options: { cancel } }) => (cancel === 'always' ? to.service : [])),
    ...steps.flatMap(({ step, endpoint }) =>
      (step.parallel ?? step.atOnce) && step.call === undefined ? endpoint.service : [],
    ),
  ]);
}

/** What happens to an attempt at its replica, from its arrival until its reply is sent. */
export class Visits {
  /** By their replicas' ids. */
  readonly servers: Server[];

  constructor(
    private readonly kernel: Kernel,
    private readonly records: Records,
    private readonly fleet: Fleet,
    private readonly network: Network,
    private readonly calls: Calls,
    private readonly meters: Meters,
    private readonly slices: RequestSlices | undefined,
    strands: Strands,
    topology: Topology,
  ) {
    const interruptible = interruptibleServices(topology);
    const parts = { kernel, fleet, strands, meters, slices, admission: this };
    this.servers = fleet.replicas.map(
      (replica) => new Server(parts, replica, interruptible.has(replica.service.index)),
    );
  }

  /** Returns the visit's strand if that can take its `first` step at once. */
  arrive(attempt: Attempt, replica: Replica, first: Step): Strand | null {
    const server = this.servers[replica.id];
    const visit = this.records.newVisit(attempt, replica);
    visit.arrivedAtNs = this.kernel.events.nowNs;
    visit.heldOnArrival = replica.visitCount++;
    server.visits?.push(visit);
    this.fleet.onReached(replica);
    this.meters.beginVisit(visit);
    this.slices?.beginVisit(visit);

    const refusal = this.refusalOf(visit);
    if (refusal !== Outcome.Success) {
      this.end(visit, refusal, refusal);
      return null;
    }
    const strand = this.records.firstStrand(visit, first);
    if (server.threads !== null && !server.threads.request(visit)) return null;
    this.meters.addThreads(replica, 1);
    visit.hasThread = true;
    return strand;
  }

  /** A request that could never fit in its replica's memory is rejected. */
  generate(strand: Strand): void {
    const { request, replica } = strand.visit;
    const batch = this.servers[replica.id].batch as Batch;
    strand.wantsCoreSinceNs = this.kernel.events.nowNs;
    if (batch.couldFit(request.tokens())) batch.add(strand, request.tokens());
    else this.interrupt(strand.visit, Outcome.Rejection);
  }

  /** A core or a place in a batch is free for the first of a visit's strands to get one. */
  admitToCore(strand: Strand): boolean {
    const { visit } = strand;
    const { attempt, replica } = visit;
    const { waitLimit } = replica;
    if (attempt.isCancelled && this.isCalledOff(visit)) this.interrupt(visit, Outcome.Cancelled);
    else if (
      waitLimit !== null &&
      !waitLimit.admits(visit.threadWaitNs + this.kernel.events.nowNs - strand.wantsCoreSinceNs)
    ) {
      this.interrupt(visit, Outcome.Rejection);
    } else {
      visit.hasHadCore = true;
      if (attempt.call.route.isTied) this.calls.onTiedStart(attempt, replica);
    }
    return attempt.visit === visit;
  }

  onCancellation(attempt: Attempt): void {
    const { visit } = attempt;
    if (visit !== null && this.isCalledOff(visit)) this.interrupt(visit, Outcome.Cancelled);
    this.records.releaseAttempt(attempt);
  }

  onQueueTimeout(strand: Strand): void {
    strand.timer = NO_TIMER;
    this.interrupt(strand.visit, Outcome.Rejection);
  }

  loseAll(replica: Replica): void {
    for (const visit of this.servers[replica.id].visits?.toArray() ?? []) this.interrupt(visit, Outcome.Crash);
  }

  /** Its first strand has taken its last step. */
  finish(visit: Visit, cause: Outcome): void {
    const { concurrencyLimit, recentVisits } = visit.replica;
    concurrencyLimit?.onFinished?.(visit.arrivedAtNs);
    recentVisits?.add(visit.heldOnArrival, this.kernel.events.nowNs - visit.arrivedAtNs);
    visit.attempt.waitedNs = visit.strand.waitedNs;
    this.end(visit, cause === Outcome.Success ? cause : Outcome.Error, cause);
  }

  /** For the end of a run: the CPU time that abandoned visits have had so far is wasted, though they have not ended. */
  chargeUnfinished(): void {
    for (const strand of this.records.strandsUnderWay()) {
      const { visit, state } = strand;
      if (state === StrandState.Computing) visit.cpuNs += this.servers[visit.replica.id].discipline.unchargedNs(strand);
    }
    for (const { attempt, replica, cpuNs } of this.records.visitsUnderWay())
      if (!attempt.isOpen) replica.service.meters.wastedNs += cpuNs;
  }

  abandonChildren(parent: Strand): void {
    for (let child = parent.lastChild; child !== null; child = child.previousSibling) this.abandon(child);
    parent.lastChild = null;
  }

  /** Ends a strand wherever it is, with its children and its call. Its parent is not told. */
  private abandon(strand: Strand): void {
    const { state } = strand;
    const server = this.servers[strand.visit.replica.id];
    const { threads, discipline } = server;
    if (state === StrandState.Ready || state === StrandState.Joining) this.kernel.agenda.ready.remove(strand);
    else if (state === StrandState.WaitingForThread) threads?.withdraw(strand);
    else if (state === StrandState.WaitingForCore) discipline.withdraw?.(strand);
    else if (state === StrandState.Computing) server.remove(strand);
    else if (state === StrandState.Generating) server.batch?.withdraw(strand);
    else if (state === StrandState.Waiting) this.kernel.timers.cancel(strand.timer);
    else if (state === StrandState.WaitingForPermit) strand.permits?.pop()?.withdraw(strand);
    while (strand.permits?.length) strand.permits.pop()?.release();
    if (strand.call !== null) this.calls.abandon(strand.call);
    strand.timer = NO_TIMER;
    this.slices?.endActivity(strand, 'abandoned');
    this.abandonChildren(strand);
    this.records.releaseStrand(strand);
  }

  private interrupt(visit: Visit, outcome: Outcome): void {
    this.abandon(visit.strand);
    visit.attempt.waitedNs = visit.strand.waitedNs;
    this.end(visit, outcome, outcome);
  }

  /** `Success` where the visit may stay. */
  private refusalOf(visit: Visit): Outcome {
    const { attempt, replica, request } = visit;
    const { failingShare, concurrencyLimit, rateLimit } = replica;
    if (replica.isDown || replica.refusesVisits) return Outcome.Crash;
    if (attempt.isCancelled && this.isCalledOff(visit)) return Outcome.Cancelled;
    if (
      failingShare > 0 &&
      this.kernel.draws.at(request.serial, attempt.pathFor(DrawPurpose.Errors)).chance(failingShare)
    )
      return Outcome.Error;
    if (rateLimit !== null && !rateLimit.take()) return Outcome.Rejection;
    const isAdmitted = concurrencyLimit === null || concurrencyLimit.admits(visit.heldOnArrival);
    return isAdmitted ? Outcome.Success : Outcome.Rejection;
  }

  /** A cancellation counts from the instant of its arrival, even before its own event. */
  private isCalledOff({ attempt, hasHadCore }: Visit): boolean {
    const { nowNs } = this.kernel.events;
    return nowNs >= attempt.stopsAtNs || (!hasHadCore && nowNs >= attempt.leavesAtNs);
  }

  private end(visit: Visit, outcome: Outcome, cause: Outcome): void {
    const { attempt, replica } = visit;
    const server = this.servers[replica.id];
    this.meters.endVisit(visit, outcome);
    this.slices?.endVisit(visit, outcome);
    if (visit.hasThread) {
      this.meters.addThreads(replica, -1);
      server.threads?.release();
    }
    replica.visitCount--;
    if (replica.service.reportsLoad) {
      const visitNs = this.kernel.events.nowNs - visit.arrivedAtNs;
      attempt.reply = { held: replica.visitCount, visitNs, waitedNs: Math.min(visit.waitedNs, visitNs) };
    }
    server.visits?.remove(visit);
    this.fleet.onVisitEnded(replica);
    attempt.visit = null;
    // The caller still awaits a tied copy that another has cancelled, so that copy does reply.
    const sendsNoReply = replica.isSilent || (outcome === Outcome.Cancelled && !attempt.isOpen);
    const { inbox } = attempt.call;
    inbox?.onVisitEnded(attempt, replica, outcome);
    if (sendsNoReply || inbox !== null) this.records.releaseAttempt(attempt);
    else this.network.reply(attempt, replica, outcome, cause);
  }
}
