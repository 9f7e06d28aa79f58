import { Pool } from '../../../kernel/pool';
import { NO_TIMER } from '../../../kernel/timers';
import { Ending } from '../../../trace-options';
import type { Context } from '../context';
import { Event } from '../events';
import { Outcome } from '../outcome';
import type { Visit } from '../replicas/visit';
import { Forks } from './forks';
import { Op, type Step } from './step';
import { Doing, Strand } from './strand';

/** Takes each strand through its steps, until one of them needs time. */
export class Steps {
  readonly strands: Pool<Strand>;
  private readonly forks: Forks;

  constructor(private readonly context: Context) {
    this.strands = new Pool((id) => new Strand(context.withinLimit(id, 'steps')));
    this.forks = new Forks(context);
  }

  newStrand(visit: Visit, first: Step, path: number, parent: Strand | null): Strand {
    const strand = this.strands.take();
    strand.visit = visit;
    strand.step = first;
    strand.doing = Doing.Stepping;
    strand.path = path;
    strand.parent = parent;
    strand.target = null;
    return strand;
  }

  start(strand: Strand): void {
    strand.doing = Doing.Ready;
    this.context.agenda.ready.push(strand);
  }

  /** The step that held the strand has ended. */
  resume(strand: Strand, cause: Outcome): void {
    this.context.witness?.stepEnds?.(strand, false);
    strand.step = cause === Outcome.Success ? strand.step.next : strand.step.otherwise;
    strand.cause = cause;
    // A child's end only puts strands on the agenda, so it need not go there itself.
    if (strand.parent !== null && strand.step.op === Op.Succeed) this.end(strand, Outcome.Success);
    else this.start(strand);
  }

  onWaitEnded(strand: Strand): void {
    strand.timer = NO_TIMER;
    this.resume(strand, Outcome.Success);
  }

  /** Does all that is on the agenda, and all that this adds to it. */
  settle(): void {
    const { agenda } = this.context;
    const { ready } = agenda;
    do {
      for (let strand = ready.first; strand !== null; strand = ready.first) {
        ready.remove(strand);
        this.advance(strand);
      }
    } while (agenda.handOut());
  }

  /** Ends a strand wherever it is, with its children and its call. Its parent is not told. */
  abandon(strand: Strand): void {
    const { agenda, timers, calls, witness } = this.context;
    const { doing } = strand;
    const { replica } = strand.visit;
    if (doing === Doing.Ready || doing === Doing.Joining) agenda.ready.remove(strand);
    else if (doing === Doing.WaitingForThread) replica.threads.withdraw(strand);
    else if (doing === Doing.WaitingForCore || doing === Doing.Computing) replica.discipline.remove(strand);
    else if (doing === Doing.Waiting) timers.cancel(strand.timer);
    if (strand.call !== null) calls.abandon(strand.call);
    strand.timer = NO_TIMER;
    witness?.stepEnds?.(strand, true);
    this.abandonChildren(strand);
    this.strands.release(strand);
  }

  private abandonChildren(parent: Strand): void {
    for (let child = parent.youngestChild; child !== null; child = child.elder) this.abandon(child);
    parent.youngestChild = null;
  }

  /** Takes steps until one needs time. Only the agenda may call this, or an event that is in the middle of nothing. */
  advance(strand: Strand): void {
    const { context } = this;
    const { visit, path } = strand;
    const { request, replica } = visit;
    let { step } = strand;
    if (strand.doing === Doing.Joining) {
      this.abandonChildren(strand);
      step = strand.cause === Outcome.Success ? step.next : step.otherwise;
    }
    strand.doing = Doing.Stepping;
    for (;;) {
      strand.step = step;
      switch (step.op) {
        case Op.Cpu:
          strand.workNs = step.amount.at(request.serial, path ^ step.place);
          return replica.discipline.add(strand);
        case Op.TraceCpu:
          strand.workNs = request.cpuNs;
          return replica.discipline.add(strand);
        case Op.Wait:
          strand.doing = Doing.Waiting;
          strand.timer = context.timers.set(
            step.amount.wholeAt(request.serial, path ^ step.place),
            Event.WaitEnds,
            strand.id,
          );
          return context.witness?.stepDoes?.(strand, 'wait');
        case Op.Call:
          strand.doing = Doing.Calling;
          return context.calls.beginAt(strand, true);
        case Op.Parallel:
        case Op.Repeat:
        case Op.ToAll:
          return this.forks.begin(strand);
        case Op.Succeed:
          return this.end(strand, Outcome.Success);
        case Op.GiveUp:
          return this.end(strand, strand.cause);
        default:
          step = this.passThrough(strand, step);
      }
    }
  }

  /** Takes a step that needs no time, and returns the one that follows. */
  private passThrough(strand: Strand, step: Step): Step {
    const { draws, calls, meters, witness } = this.context;
    const { request, replica } = strand.visit;
    if (step.op === Op.Send) {
      calls.beginAt(strand, false);
      return step.next;
    }
    if (step.op === Op.Store) {
      replica.caches[step.cache].store(request.key);
      return step.next;
    }
    if (step.op === Op.Lookup) {
      const isHit = replica.caches[step.cache].touch(request.key);
      meters.lookUp(replica.service, isHit);
      witness?.note?.(strand.visit, isHit ? 'cache hit' : 'cache miss');
      return isHit ? step.next : step.otherwise;
    }
    if (step.op === Op.TraceFail) {
      if (request.ending === Ending.Served) return step.next;
      strand.cause = Outcome.Error;
      return step.otherwise;
    }
    const random = draws.at(request.serial, strand.path ^ step.place);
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
    if (strand.parent === null) this.context.visits.finish(strand.visit, cause);
    else this.forks.onChildEnded(strand, strand.parent, cause);
    this.strands.release(strand);
  }
}
