import { meanOf } from '../../../quantities/distribution';
import { Sampler } from '../../../quantities/sampler';
import { rowsOf } from '../../../traces';
import { type Arrivals, DrawnArrivals, NEVER, ProfiledArrivals, ReplayedArrivals } from '../../../workload/arrivals';
import { Profile } from '../../../workload/profile';
import type { ClusterContext } from '../context';
import { Event } from '../events';
import { arrivalsPerSecond } from '../scenario/capacity';
import { CLUSTER_SIGNALS } from '../signals';

/** The task generator. It makes tasks at times before `duration`, each field from a stream of its own. */
export class Generator {
  /** The gaps between tasks, or what arrives in each slice. */
  private readonly draws: Sampler;
  private readonly arrivals: Arrivals;
  private readonly cpu: Sampler;
  /** Absent for a field that is always 0, since the pool's arrays start at 0. */
  private readonly io: Sampler | undefined;
  private readonly payload: Sampler | undefined;
  private readonly arrivesBySlice: boolean;
  private readonly profile: Profile | undefined;
  private readonly replay: ReplayedArrivals | undefined;
  /** The fraction of a task that rounding left over. Carrying it keeps the rate exact. */
  private remainder = 0;

  constructor(private readonly context: ClusterContext) {
    const { options, streams, events } = context;
    const { workload } = options;
    const bySlice = workload.perSlice ?? workload.sliceRate;
    const gap = workload.gap ?? { type: 'exponential', mean: 1e9 / arrivalsPerSecond(options) };
    this.arrivesBySlice = bySlice !== undefined;
    // Drawing a Poisson count takes time in proportion to the count, so counts are not drawn in advance.
    this.draws = new Sampler(bySlice ?? gap, streams('arrivals'), bySlice ? 1 : undefined);
    this.cpu = new Sampler(workload.cpu, streams('cpu'));
    this.io = meanOf(workload.io) === 0 ? undefined : new Sampler(workload.io, streams('io'));
    this.payload = meanOf(workload.payload) === 0 ? undefined : new Sampler(workload.payload, streams('payload'));
    this.profile = workload.profile?.length ? new Profile(workload.profile) : undefined;
    const { trace } = workload;
    this.replay = trace && new ReplayedArrivals(events, options.duration, rowsOf(trace, context), trace);
    this.arrivals =
      this.replay ??
      (this.profile
        ? new ProfiledArrivals(events, options.duration, this.draws, this.profile)
        : new DrawnArrivals(events, options.duration, this.draws));
    if (this.profile) this.recordRate(this.profile);
    if (!bySlice) this.scheduleNext();
  }

  scheduleNext(): void {
    const delayNs = this.arrivals.nextDelayNs();
    if (delayNs !== NEVER) this.context.events.scheduleBesideHeap(delayNs, Event.Arrival);
  }

  /** How many tasks arrive at the slice boundary that is now. */
  countForSlice(sliceNs: number): number {
    const { events, options } = this.context;
    if (!this.arrivesBySlice || events.nowNs >= options.duration) return 0;
    const drawn = this.draws.next();
    const plain = options.workload.perSlice ? Math.floor(drawn) : (drawn * sliceNs) / 1e9;
    const due = plain * (this.profile?.meanOver(events.nowNs, events.nowNs + sliceNs) ?? 1) + this.remainder;
    // Allow for rounding: ten times 0.1 must make one task, although the floating-point sum is just under 1.
    const count = Math.floor(due + 1e-9);
    this.remainder = due - count;
    return count;
  }

  makeTask(): number {
    const { tasks, events, recorder } = this.context;
    const task = tasks.take();
    tasks.number[task] = recorder.tasks.arrive();
    tasks.arrivedAtNs[task] = events.nowNs;
    tasks.cpuNs[task] = this.cpu.next();
    if (this.io) tasks.ioNs[task] = this.io.next();
    if (this.payload) tasks.payloadBytes[task] = this.payload.next();
    tasks.hops[task] = 0;
    tasks.waitedNs[task] = 0;
    if (this.replay) this.takeRow(this.replay, task);
    return task;
  }

  private takeRow({ rows, row }: ReplayedArrivals, task: number): void {
    const { tasks } = this.context;
    const { cpuNs, ioNs, payloadBytes } = rows;
    if (cpuNs) tasks.cpuNs[task] = cpuNs[row];
    if (ioNs) tasks.ioNs[task] = ioNs[row];
    if (payloadBytes) tasks.payloadBytes[task] = payloadBytes[row];
  }

  private recordRate(profile: Profile): void {
    const { options, recorder } = this.context;
    const plainRate = arrivalsPerSecond(options);
    recorder.curve(CLUSTER_SIGNALS.arrivalRate, (fromNs, toNs) => {
      const rate = fromNs < options.duration ? plainRate : 0;
      const [min, max] = profile.rangeOver(fromNs, toNs);
      return { mean: rate * profile.meanOver(fromNs, toNs), min: rate * min, max: rate * max };
    });
  }
}
