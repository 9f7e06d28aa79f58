import { branch } from '../../../kernel/path-draws';
import { RunLimitError } from '../../../limits';
import { quoted } from '../../../options';
import type { Agenda } from '../kernel';
import { SERVICES_LIMITS } from '../limits';
import { Outcome } from '../outcome';
import { type Records, type Strand, StrandState } from '../records';
import type { RequestSlices } from '../slices';
import { Op } from './step';

/**
 * Resumes, forks and joins strands. `parallel`, `times` and `to: all` give a strand children, each with its `need`.
 * Nothing here takes a step. It only puts strands on the agenda, so any part may call it at any time.
 */
export class Strands {
  constructor(
    private readonly agenda: Agenda,
    private readonly records: Records,
    private readonly slices: RequestSlices | undefined,
  ) {}

  /** The step that held the strand has ended. */
  resume(strand: Strand, cause: Outcome): void {
    this.slices?.endActivity(strand, 'success');
    strand.step = cause === Outcome.Success ? strand.step.next : strand.step.otherwise;
    strand.cause = cause;
    // A child that has no step left can skip the agenda.
    if (strand.parent !== null && strand.step.op === Op.Succeed) this.endChild(strand, strand.parent, Outcome.Success);
    else this.agenda.start(strand);
  }

  fork(strand: Strand): void {
    const { step } = strand;
    const children = countChildren(strand);
    const needed = step.need || children;
    strand.state = StrandState.Forked;
    strand.children = children;
    strand.started = 0;
    strand.successesNeeded = needed;
    strand.failuresAllowed = children - needed;
    if (needed === 0 || needed > children) return this.join(strand, needed === 0 ? Outcome.Success : Outcome.Error);
    if (step.op === Op.ToAll) return this.startOnEachReplica(strand);
    for (let left = Math.min(children, step.atOnce || children); left > 0; left--)
      this.startChild(strand, strand.started++);
  }

  endChild(child: Strand, parent: Strand, cause: Outcome): void {
    const { previousSibling, nextSibling } = child;
    if (previousSibling !== null) previousSibling.nextSibling = nextSibling;
    if (nextSibling !== null) nextSibling.previousSibling = previousSibling;
    else parent.lastChild = previousSibling;
    if (parent.state === StrandState.Forked) {
      parent.waitedNs = child.waitedNs;
      const isDecided = cause === Outcome.Success ? --parent.successesNeeded === 0 : --parent.failuresAllowed < 0;
      if (isDecided) this.join(parent, cause);
      else if (parent.started < parent.children) this.startChild(parent, parent.started++);
    }
    this.records.releaseStrand(child);
  }

  /** The parent goes to the end of the agenda, so that even a child that it will abandon has taken its first step. */
  private join(parent: Strand, cause: Outcome): void {
    parent.state = StrandState.Joining;
    parent.cause = cause;
    this.agenda.ready.push(parent);
  }

  private startOnEachReplica(parent: Strand): void {
    const { replicas } = parent.step.route.service;
    for (let number = 0; parent.started < parent.children; number++) {
      if (!replicas[number].isReady) continue;
      this.startChild(parent, number).target = replicas[number];
      parent.started++;
    }
  }

  /** The first repetition keeps its parent's path, so that it draws what the step would draw without `times`. */
  private startChild(parent: Strand, number: number): Strand {
    const { step, path, lastChild } = parent;
    const isPart = step.op === Op.Parallel;
    const childPath = isPart || number === 0 ? path : branch(path ^ step.place, number);
    const child = this.records.newChild(parent, step.parts[isPart ? number : 0], childPath);
    child.previousSibling = lastChild;
    child.nextSibling = null;
    if (lastChild !== null) lastChild.nextSibling = child;
    parent.lastChild = child;
    this.agenda.start(child);
    return child;
  }
}

function countChildren({ step, visit, path }: Strand): number {
  if (step.op === Op.Parallel) return step.parts.length;
  if (step.op === Op.ToAll) return step.route.service.ready;
  const times = step.amount.countAt(visit.request.serial, path ^ step.place);
  if (times <= SERVICES_LIMITS.times) return times | 0;
  throw new RunLimitError(
    `A step of ${quoted(visit.replica.service.name)} drew over the limit of ${SERVICES_LIMITS.times.toLocaleString('en')} ` +
      '`times`. Give its distribution a lower mean, or a `max`.',
  );
}
