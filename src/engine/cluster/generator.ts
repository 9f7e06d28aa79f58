import { Sampler } from '../quantities/sampler';
import { arrivalsPerSecond } from './capacity';
import type { ClusterContext } from './context';
import { Event } from './events';

/** The task generator. It makes tasks at times before `duration`, each field from a stream of its own. */
export class Generator {
  private readonly arrivals: Sampler;
  private readonly cpu: Sampler;
  private readonly io: Sampler;
  private readonly payload: Sampler;
  private readonly arrivesBySlice: boolean;
  /** The fraction of a nanosecond, or of a task, that rounding left over. Carrying it keeps the rate exact. */
  private remainder = 0;

  constructor(private readonly context: ClusterContext) {
    const { options, streams } = context;
    const { workload } = options;
    const bySlice = workload.perSlice ?? workload.sliceRate;
    const gap = workload.gap ?? { type: 'exponential', mean: 1e9 / arrivalsPerSecond(options) };
    this.arrivesBySlice = bySlice !== undefined;
    // A Poisson count costs as much as it is large, so none is drawn ahead of need.
    this.arrivals = new Sampler(bySlice ?? gap, streams('arrivals'), bySlice ? 1 : undefined);
    this.cpu = new Sampler(workload.cpu, streams('cpu'));
    this.io = new Sampler(workload.io, streams('io'));
    this.payload = new Sampler(workload.payload, streams('payload'));
    if (!bySlice) this.scheduleNext();
  }

  scheduleNext(): void {
    const { events, options } = this.context;
    const gapNs = this.arrivals.next() + this.remainder;
    const wholeNs = Math.floor(gapNs);
    this.remainder = gapNs - wholeNs;
    if (events.nowNs + wholeNs < options.duration) events.schedule(events.nowNs + wholeNs, Event.Arrival, 0);
  }

  /** How many tasks arrive at the slice boundary that is now. */
  countForSlice(sliceNs: number): number {
    const { events, options } = this.context;
    if (!this.arrivesBySlice || events.nowNs >= options.duration) return 0;
    if (options.workload.perSlice) return Math.floor(this.arrivals.next());
    const due = (this.arrivals.next() * sliceNs) / 1e9 + this.remainder;
    // Ten tenths of a task must make a whole one, though their binary sum falls just short.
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
    tasks.ioNs[task] = this.io.next();
    tasks.payloadBytes[task] = this.payload.next();
    tasks.hops[task] = 0;
    return task;
  }
}
