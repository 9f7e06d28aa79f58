import { NO_TIMER } from '../../../kernel/timers';
import { RowEnding } from '../../../trace-options';
import type { Calls } from '../calls/calls';
import { Event } from '../events';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import { Outcome } from '../outcome';
import type { Broker } from '../queues/broker';
import { type Attempt, type Strand, StrandState, type Visit } from '../records';
import type { Visits } from '../replicas/visits';
import type { Meters } from '../results/meters';
import type { RequestSlices } from '../slices';
import { Op, type Step } from './step';
import type { Strands } from './strands';

/** Takes each strand through its steps, until one of them needs time. */
export class Steps {
  /** `firstSteps` has the first step of each endpoint. */
  constructor(
    private readonly kernel: Kernel,
    private readonly strands: Strands,
    private readonly calls: Calls,
    private readonly visits: Visits,
    private readonly broker: Broker,
    private readonly meters: Meters,
    private readonly slices: RequestSlices | undefined,
    private readonly firstSteps: readonly Step[],
  ) {}

  /** An attempt has reached its replica. */
  onDelivery(attempt: Attempt): void {
    const first = this.firstSteps[attempt.call.route.endpoint.index];
    const strand = this.visits.arrive(attempt, attempt.replica as Replica, first);
    if (strand !== null) this.advance(strand);
  }

  onWaitEnded(strand: Strand): void {
    strand.timer = NO_TIMER;
    this.strands.resume(strand, Outcome.Success);
  }

  /** Does all that is on the agenda, and all that this adds to it. */
  settle(): void {
    const { agenda } = this.kernel;
    const { ready } = agenda;
    do {
      for (let strand = ready.first; strand !== null; strand = ready.first) {
        ready.remove(strand);
        this.advance(strand);
      }
    } while (agenda.handOut());
  }

  private advance(strand: Strand): void {
    const { visit, path } = strand;
    const { request, replica } = visit;
    if (strand.state === StrandState.Joining) {
      this.visits.abandonChildren(strand);
      strand.step = strand.cause === Outcome.Success ? strand.step.next : strand.step.otherwise;
    }
    strand.state = StrandState.Stepping;
    for (;;) {
      const { step } = strand;
      switch (step.op) {
        case Op.Cpu:
          strand.workNs = step.amount.at(request.serial, path ^ step.place);
          if (step.scales !== null) strand.workNs *= scaleOf(step, visit);
          return this.visits.servers[replica.id].compute(strand);
        case Op.TraceCpu:
          strand.workNs = request.cpuNs;
          if (step.scales !== null) strand.workNs *= scaleOf(step, visit);
          return this.visits.servers[replica.id].compute(strand);
        case Op.Wait:
          strand.state = StrandState.Waiting;
          strand.timer = this.kernel.timers.set(
            step.scales === null
              ? step.amount.wholeAt(request.serial, path ^ step.place)
              : Math.round(step.amount.at(request.serial, path ^ step.place) * scaleOf(step, visit)),
            Event.WaitEnds,
            strand.id,
          );
          return this.slices?.beginActivity(strand, 'wait');
        case Op.Generate:
          return this.visits.generate(strand);
        case Op.Call:
          strand.state = StrandState.Calling;
          return this.calls.beginAt(strand, true);
        case Op.Acquire:
          if (!this.visits.servers[replica.id].pools?.request(strand, step.pool, step.isPerKey ? request.key : null))
            return;
          strand.step = step.next;
          break;
        case Op.Parallel:
        case Op.Repeat:
        case Op.ToAll:
          return this.strands.fork(strand);
        case Op.Succeed:
          return this.end(strand, Outcome.Success);
        case Op.GiveUp:
          return this.end(strand, strand.cause);
        default:
          strand.step = this.passThrough(strand, step);
      }
    }
  }

  /** Takes a step that needs no time, and returns the one that follows. */
  private passThrough(strand: Strand, step: Step): Step {
    const { request, replica } = strand.visit;
    if (step.op === Op.Send) {
      this.calls.beginAt(strand, false);
      return step.next;
    }
    if (step.op === Op.Publish) {
      this.broker.publish(strand);
      return step.next;
    }
    if (step.op === Op.Release) {
      strand.permits?.pop()?.release();
      return step.next;
    }
    if (step.op === Op.Store) {
      replica.caches[step.cache].store(request.key);
      return step.next;
    }
    if (step.op === Op.Lookup) {
      const isHit = replica.caches[step.cache].touch(request.key);
      this.meters.lookUp(replica.service, isHit);
      this.slices?.lookUp(strand.visit, isHit);
      return isHit ? step.next : step.otherwise;
    }
    if (step.op === Op.TraceFail) {
      if (request.ending === RowEnding.Served) return step.next;
      strand.cause = Outcome.Error;
      return step.otherwise;
    }
    const random = this.kernel.draws.at(request.serial, strand.path ^ step.place);
    if (step.op === Op.OneOf) {
      const drawn = random.uniform();
      let part = 0;
      while (part < step.parts.length - 1 && drawn >= step.bounds[part]) part++;
      return step.parts[part];
    }
    const happens = random.chance(step.chance);
    if (step.op === Op.Chance) return happens ? step.next : step.otherwise;
    if (!happens) return step.next;
    strand.cause = Outcome.Error;
    return step.otherwise;
  }

  private end(strand: Strand, cause: Outcome): void {
    if (strand.parent === null) this.visits.finish(strand.visit, cause);
    else this.strands.endChild(strand, strand.parent, cause);
  }
}

function scaleOf({ scales }: Step, { request, strand }: Visit): number {
  let product = 1;
  for (const [sampler, place] of scales ?? []) product *= sampler.at(request.serial, strand.path ^ place);
  return product;
}
