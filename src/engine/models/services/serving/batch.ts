import { Chain } from '../../../kernel/chain';
import { NO_TIMER } from '../../../kernel/timers';
import type { Dispenser } from '../dispenser';
import { Event } from '../events';
import type { Kernel } from '../kernel';
import type { Strand } from '../records';
import { Decoders } from './decoders';
import { Generation } from './generation';
import { filledIn, Memory, type PrefixCount } from './memory';
import type { BatchMeters } from './meters';
import type { BatchingOptions } from './options';
import { Pace } from './pace';
import type { Extent, Prompt, TokenStream } from './prompt';

type Request = Generation<Strand>;

/** All that a replica's batch can see and do. */
export interface BatchPort {
  readonly realTime: Kernel;
  /** The strand waits for a place in the batch, at first or after a preemption. */
  onLeftOutOfBatch(strand: Strand): void;
  onDequeued(strand: Strand): void;
  /** If not, the strand has been withdrawn. */
  admits(strand: Strand): boolean;
  onGenerating(strand: Strand, phase: 'prefill' | 'decode'): void;
  onGenerated(strand: Strand, stream: TokenStream): void;
}

/**
 * One replica of a model server, by the rules of vLLM's V1 scheduler. It takes one step after another while it has any
 * request.
 *
 * A request is admitted only while tokens are left, so all that run before it have been given all that they need. So
 * only the last running request can be in the middle of its prompt, and all others are `decoders`. While nothing else
 * runs, their steps are alike, and one timer covers all those until a request ends or memory runs out.
 */
export class Batch implements Dispenser {
  isDue = false;
  memory: Memory;
  /** In order of admission. */
  readonly running = new Chain<Request>();

  private readonly waiting = new Chain<Request>();
  private readonly decoders: Decoders<Request>;
  private readonly pace: Pace;
  private readonly cancelled: Request[] = [];
  /** The number of the latest step that has begun, as of `catchUp`. */
  private step = 0;
  /** The steps after that one which its timer covers. */
  private stepsAhead = 0;
  private state: 'idle' | 'between steps' | 'stepping' = 'idle';
  private timer = NO_TIMER;

  constructor(
    private readonly port: BatchPort,
    /** The replica's, as the subject of its events. */
    private readonly id: number,
    private readonly options: BatchingOptions,
    speed: number,
    private readonly prefixes: PrefixCount,
    private readonly meters: BatchMeters,
  ) {
    this.memory = new Memory(options, prefixes);
    this.decoders = new Decoders(options.block);
    this.pace = new Pace(options, speed);
    meters.batches.push(this);
  }

  /** The last output token is never computed, and so needs no memory. */
  couldFit({ tokens, output }: Prompt): boolean {
    return this.memory.blocksFor(tokens + output - 1) <= this.memory.capacity;
  }

  add(strand: Strand, prompt: Prompt): void {
    const { events, agenda } = this.port.realTime;
    this.waiting.push((strand.generation = new Generation(strand, prompt, this.memory.newOutput())));
    this.port.onLeftOutOfBatch(strand);
    if (this.state === 'idle') {
      this.state = 'between steps';
      this.pace.startAt(events.nowNs);
      agenda.add(this);
    } else if (this.waiting.size === 1 && this.running.size < this.options.batchRequests) this.stopAfterThisStep();
  }

  /** A running request keeps its place until the end of the step. */
  withdraw(strand: Strand): void {
    const request = strand.generation as Request;
    strand.generation = request.owner = null;
    if (request.extents === null) {
      this.waiting.unlink(request);
      this.port.onDequeued(strand);
    } else if (this.state === 'stepping') this.cancelled.push(request);
    else this.leave(request);
    this.stopAfterThisStep();
  }

  /** Empties the cache, unless requests still run, as on a replica that an autoscaler takes back while it drains. */
  restart(): void {
    if (this.waiting.size > 0 || this.running.size > this.cancelled.length) return;
    if (this.state === 'stepping') {
      this.port.realTime.timers.cancel(this.timer);
      this.onStepEnded();
      this.pace.startAt(this.port.realTime.events.nowNs);
    }
    this.memory.discard();
    this.memory = new Memory(this.options, this.prefixes);
  }

  setSpeed(speed: number): void {
    this.catchUp();
    this.pace.setSpeed(speed, this.port.realTime.events.nowNs);
    if (this.state === 'stepping') this.setTimer();
  }

  /** Brings the memory and the counts of tokens up to the step that is under way. */
  catchUp(): void {
    const { pace, decoders, stepsAhead } = this;
    const { nowNs } = this.port.realTime.events;
    if (stepsAhead > 0 && nowNs > pace.endNs)
      this.skip(pace.stepsUntil(nowNs, stepsAhead, decoders.size, decoders.contextAt(this.step)));
  }

  record(): void {
    this.meters.setLevels(this.id, this.running.size, this.memory.held);
  }

  /** A step begins last at its instant, so that it takes all requests that arrive then. */
  handOut(): void {
    const { events, timers } = this.port.realTime;
    if (events.isDueBy(events.nowNs)) timers.setLimit(0, Event.StepBegins, this.id);
    else this.beginStep();
  }

  beginStep(): void {
    const { decoders, running, meters } = this;
    const { preemptions } = meters;
    this.takeBlocksForDecoders();
    let [tokens, context] = [decoders.size, decoders.contextAt(this.step + 1)];
    let request = running.last?.seat === null ? this.resumePrefill(running.last) : null;
    const mayAdmit = meters.preemptions === preemptions;
    while ((request ??= mayAdmit && tokens < this.options.batchTokens ? this.admit() : null) !== null) {
      tokens += this.prefill(request, this.options.batchTokens - tokens);
      context += request.computed;
      request = null;
    }
    this.record();
    if (running.size === 0) return void (this.state = 'idle');
    this.state = 'stepping';
    this.step++;
    this.pace.add(1, tokens, running.size, context);
    this.stepsAhead = mayAdmit && running.size === decoders.size ? this.stepsAlike() : 0;
    this.setTimer();
  }

  onStepEnded(): void {
    const { decoders, running, cancelled } = this;
    this.timer = NO_TIMER;
    this.skip(this.stepsAhead);
    this.state = 'between steps';
    if (cancelled.length > 0) for (const request of cancelled.splice(0)) this.leave(request);
    this.meters.outputTokens += decoders.size;
    for (let seat = decoders.first; seat?.lastStep === this.step; seat = decoders.first)
      this.finish(seat.request as Request);
    let prefilled = running.last?.seat === null ? running.last : null;
    while (prefilled?.previous?.seat === null) prefilled = prefilled.previous;
    while (prefilled !== null && prefilled.computed === prefilled.known) {
      const { next } = prefilled;
      this.endPrefill(prefilled);
      prefilled = next;
    }
    this.port.realTime.agenda.add(this);
  }

  private takeBlocksForDecoders(): void {
    const { decoders, memory, running, step } = this;
    const blocks = decoders.blocksIn(step, 1);
    if (blocks <= memory.free) return memory.take(blocks);
    for (let request = running.first; request?.seat; request = request.next) {
      if (!decoders.beginsBlockIn(step + 1, request.seat)) continue;
      while (memory.free === 0 && request.extents !== null) this.preempt(running.last as Request);
      if (request.extents === null) return;
      memory.take(1);
    }
  }

  /** Returns null if the request had to be preempted. */
  private resumePrefill(request: Request): Request | null {
    const { memory } = this;
    const tokens = Math.min(request.known, request.computed + this.options.batchTokens - this.decoders.size);
    if (memory.blocksFor(tokens) - memory.blocksFor(request.computed) <= memory.free) return request;
    this.preempt(request);
    return null;
  }

  /** Returns the head of the waiting requests, if it has joined the running ones. */
  private admit(): Request | null {
    const { waiting, running, memory, port, options } = this;
    for (let request = waiting.first; request !== null; request = waiting.first) {
      const { prompt, known } = request;
      const strand = request.owner as Strand;
      if (running.size >= options.batchRequests || !memory.hasRoom(prompt, known)) return null;
      if (!port.admits(strand)) continue;
      waiting.remove(request);
      running.push(request);
      request.extents = memory.hold(prompt, request.outputExtent);
      request.computed = Math.min(filledIn(request.extents), Math.floor((known - 1) / options.block)) * options.block;
      if (!request.hasBeenAdmitted) this.meters.addPrompt(prompt.tokens, request.computed);
      request.hasBeenAdmitted = true;
      port.onDequeued(strand);
      port.onGenerating(strand, 'prefill');
      return request;
    }
    return null;
  }

  /** Returns how many tokens it computes. A cached last block is computed again in its place. */
  private prefill(request: Request, mostTokens: number): number {
    const { memory } = this;
    const extents = request.extents as Extent[];
    const tokens = Math.min(request.known - request.computed, mostTokens);
    const heldBlocks = Math.max(memory.blocksFor(request.computed), filledIn(extents));
    request.computed += tokens;
    memory.take(memory.blocksFor(request.computed) - heldBlocks);
    memory.fill(extents, request.computed);
    return tokens;
  }

  private endPrefill(request: Request): void {
    const { tokens, output } = request.prompt;
    this.meters.outputTokens++;
    if (request.output++ === 0) request.firstTokenAtNs = this.port.realTime.events.nowNs;
    if (request.output === output) return this.finish(request);
    request.seat = this.decoders.add(request, this.step, request.computed, tokens + output - 1);
    this.port.onGenerating(request.owner as Strand, 'decode');
  }

  private preempt(request: Request): void {
    this.leave(request);
    this.waiting.unshift(request);
    this.meters.preemptions++;
    this.port.onLeftOutOfBatch(request.owner as Strand);
  }

  private finish(request: Request): void {
    const { firstTokenAtNs: firstAtNs, prompt } = request;
    const strand = request.owner as Strand;
    this.leave(request);
    strand.generation = null;
    const gapsNs = this.port.realTime.events.nowNs - firstAtNs;
    this.port.onGenerated(strand, { firstAtNs, gapsNs, gaps: prompt.output - 1 });
  }

  /** Between steps. */
  private leave(request: Request): void {
    const { seat } = request;
    if (seat !== null) {
      request.computed = seat.offset + this.step;
      request.output = request.computed + 1 - request.prompt.tokens;
      request.seat = null;
      this.decoders.remove(seat);
    }
    this.memory.release(request.extents as Extent[], request.computed);
    request.extents = null;
    this.running.unlink(request);
  }

  /** Nobody can be admitted in these steps who cannot be now, since they free nothing. */
  private stepsAlike(): number {
    const { decoders, memory, step } = this;
    const untilAnEnd = (decoders.first?.lastStep ?? step) - step;
    return memory.capacity === Infinity ? untilAnEnd : Math.min(untilAnEnd, decoders.stepsWith(step, memory.free));
  }

  /** Ends the step that is under way, and goes on to the so-manyth after it. */
  private skip(steps: number): void {
    if (steps === 0) return;
    const { decoders, step } = this;
    this.memory.take(decoders.blocksIn(step, steps));
    this.pace.addDecoding(steps, decoders.size, decoders.contextAt(step));
    this.meters.outputTokens += steps * decoders.size;
    this.step += steps;
    this.stepsAhead -= steps;
  }

  private stopAfterThisStep(): void {
    this.catchUp();
    if (this.stepsAhead === 0) return;
    this.stepsAhead = 0;
    this.setTimer();
  }

  private setTimer(): void {
    const { events, timers } = this.port.realTime;
    const { decoders, pace } = this;
    const endNs = pace.endAfterDecoding(this.stepsAhead, decoders.size, decoders.contextAt(this.step));
    timers.cancel(this.timer);
    this.timer = timers.set(endNs - events.nowNs, Event.StepEnds, this.id);
  }
}
