import { Chain } from '../../../kernel/chain';
import type { CpuClock } from '../cpu/clock';
import type { Fleet } from '../fleet/fleet';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import { Outcome } from '../outcome';
import { type Strand, StrandState, type Visit } from '../records';
import type { Meters } from '../results/meters';
import { Batch, type BatchPort } from '../serving/batch';
import { joinStream, type TokenStream } from '../serving/prompt';
import type { RequestSlices } from '../slices';
import type { Strands } from '../steps/strands';
import type { CpuPort, Discipline } from './disciplines/discipline';
import { disciplineOf, threadQueueOf } from './disciplines/table';
import { type PoolPort, Pools } from './pools';
import { type ThreadPort, Threads } from './threads';

interface ServerParts {
  kernel: Kernel;
  fleet: Fleet;
  strands: Strands;
  meters: Meters;
  slices: RequestSlices | undefined;
  admission: { admitToCore(strand: Strand): boolean };
}

/** One replica's threads, cores, pools and batch. It connects them to the rest of the system, and records what they do. */
export class Server implements CpuPort, ThreadPort, PoolPort, BatchPort {
  readonly realTime: Kernel;
  readonly kernel: CpuPort['kernel'];
  /** Null where they are not limited. */
  readonly threads: Threads | null;
  readonly discipline: Discipline;
  readonly pools: Pools | null;
  readonly batch: Batch | null;
  /** Its visits, kept only where a crash may have to end them. */
  readonly visits: Chain<Visit> | null;

  private slowdowns: Map<string, number> | undefined = undefined;
  private readonly clock: CpuClock | null;
  private recordedBusy = 0;

  constructor(
    private readonly parts: ServerParts,
    readonly replica: Replica,
    readonly isInterruptible: boolean,
  ) {
    const { options, meters, prefixes } = replica.service;
    const { threads, queueTimeout, discipline, pools, batching } = options;
    const clock = (this.clock = parts.fleet.machines.clocks[replica.id]);
    this.realTime = parts.kernel;
    this.kernel = clock ? { events: clock, timers: clock, agenda: parts.kernel.agenda } : parts.kernel;
    this.visits = isInterruptible ? new Chain() : null;
    this.threads = threads < Infinity ? new Threads(this, threads, threadQueueOf(discipline), queueTimeout) : null;
    this.discipline = disciplineOf(discipline, this);
    this.pools = pools ? new Pools(this, pools) : null;
    this.batch = replica.batch =
      batching && meters.batch
        ? new Batch(this, replica.id, batching, replica.fullSpeed, prefixes, meters.batch)
        : null;
  }

  /**
   * The replica's speed is its full speed over the product of one factor for each cause. A factor of 2 halves it,
   * and 1 ends the slowdown. Limits, hosts and pauses act through its `CpuClock` instead, which can also stop it.
   */
  slowDown(cause: string, factor: number): void {
    const factors = (this.slowdowns ??= new Map()).set(cause, factor);
    const speed = this.replica.fullSpeed / [...factors.values()].reduce((product, each) => product * each);
    this.discipline.setSpeed(speed);
    this.batch?.setSpeed(speed);
  }

  /** The strand's `workNs` is set. */
  compute(strand: Strand): void {
    strand.wantsCoreSinceNs = this.realTime.events.nowNs;
    this.discipline.add(strand);
  }

  /** Takes a strand off its core before its work is done. */
  remove(strand: Strand): void {
    this.discipline.remove(strand);
    if (this.clock !== null) this.countLostTime(this.clock, strand, -1);
  }

  admits(strand: Strand): boolean {
    return strand.visit.hasHadCore || this.parts.admission.admitToCore(strand);
  }

  onNoThreadFree(strand: Strand): void {
    this.onQueued(strand);
    strand.state = StrandState.WaitingForThread;
  }

  onNoPermitFree(strand: Strand): void {
    this.onQueued(strand);
    strand.state = StrandState.WaitingForPermit;
  }

  onLeftOutOfBatch(strand: Strand): void {
    this.onQueued(strand);
    strand.state = StrandState.Generating;
  }

  onGenerating(strand: Strand, phase: 'prefill' | 'decode'): void {
    strand.state = StrandState.Generating;
    this.parts.slices?.beginActivity(strand, phase);
  }

  onGenerated(strand: Strand, stream: TokenStream): void {
    joinStream(strand.visit.attempt, stream);
    this.parts.strands.resume(strand, Outcome.Success);
  }

  onPermitFree(strand: Strand): void {
    this.parts.strands.resume(strand, Outcome.Success);
  }

  onQueued(strand: Strand): void {
    if (this.clock !== null && strand.state === StrandState.Computing) this.countLostTime(this.clock, strand, -1);
    strand.state = StrandState.WaitingForCore;
    this.changeQueued(strand, 1);
    this.parts.slices?.beginActivity(strand, 'queue');
  }

  onDequeued(strand: Strand): void {
    strand.state = StrandState.Stepping;
    this.changeQueued(strand, -1);
  }

  addQueued(change: number): void {
    this.replica.queued += change;
    this.parts.meters.addQueued(this.replica, change);
  }

  onStarted(strand: Strand): void {
    strand.state = StrandState.Computing;
    this.parts.slices?.beginActivity(strand, 'cpu');
    if (this.clock !== null) this.countLostTime(this.clock, strand, 1);
  }

  onShareBegan(strand: Strand): void {
    strand.waitedNs -= this.kernel.events.nowNs;
    strand.visit.waitedNs -= this.kernel.events.nowNs;
    this.onStarted(strand);
  }

  /** Whatever it took beyond its time on a core counts as waiting. */
  onShareEnded(strand: Strand, coreNs: number): void {
    const untilNs = this.kernel.events.nowNs - Math.round(coreNs);
    strand.waitedNs += untilNs;
    strand.visit.waitedNs += untilNs;
    this.parts.slices?.setCoreTime(strand, coreNs);
  }

  onFinished(strand: Strand): void {
    if (this.clock !== null) this.countLostTime(this.clock, strand, -1);
    this.parts.strands.resume(strand, Outcome.Success);
  }

  recordBusy(): void {
    const { replica, parts } = this;
    const change = replica.busy - this.recordedBusy;
    if (change === 0) return;
    this.recordedBusy += change;
    if (this.clock === null) parts.meters.addBusy(replica, change);
    else parts.kernel.agenda.add(this.clock);
    if (change < 0) parts.fleet.onCoreFree(replica);
  }

  onThreadFree(strand: Strand): void {
    this.parts.meters.addThreads(this.replica, 1);
    strand.visit.hasThread = true;
    this.parts.slices?.endActivity(strand, 'success');
    this.realTime.agenda.start(strand);
  }

  /** A strand gets a core (1) or leaves it (−1). Time that it loses in between counts as waiting. */
  private countLostTime(clock: CpuClock, strand: Strand, change: 1 | -1): void {
    const { visit } = strand;
    const signedNs = -change * clock.lagNs;
    strand.waitedNs += signedNs;
    visit.runningStrands += change;
    if (visit.runningStrands === (change === 1 ? 1 : 0)) visit.waitedNs += signedNs;
    this.parts.slices?.addLostTime(strand, clock.lostSoFar(), -change);
  }

  /** A wait is summed by subtracting the time at which it begins, and adding the time at which it ends. */
  private changeQueued(strand: Strand, change: 1 | -1): void {
    const { visit } = strand;
    const signedNs = -change * this.realTime.events.nowNs;
    strand.waitedNs += signedNs;
    visit.queuedStrands += change;
    if (visit.queuedStrands !== (change === 1 ? 1 : 0)) return;
    visit.waitedNs += signedNs;
    this.addQueued(change);
  }
}
