import type { Distribution } from '../../../quantities/distribution';
import { Sampler } from '../../../quantities/sampler';
import { type FaultOptions, nodeFinder } from '../../../workload/fault-options';
import { FaultSchedule, type FaultTarget, slowdownOf } from '../../../workload/faults';
import type { ClusterContext } from '../context';
import { Event } from '../events';
import type { Scheduler } from './scheduler';

/** What crashes and slowdowns do to a node. They happen in exact time, even with time slices. */
export class Faults implements FaultTarget<FaultOptions> {
  crashes = 0;
  readonly schedule: FaultSchedule<FaultOptions>;

  private readonly fullSpeeds: Float64Array;
  /** For each node, the sum of the logarithms of the slowdown factors in force. */
  private readonly logFactors: Float64Array;

  constructor(
    private readonly context: ClusterContext,
    private readonly scheduler: Scheduler,
    /** Counts the silent crashes in force at each node. */
    private readonly silences: Int32Array,
    private readonly onRecovery: (node: number) => void,
  ) {
    const { events, recorder, streams, names, options } = context;
    const kinds = { begins: Event.FaultBegins, ends: Event.FaultEnds };
    this.schedule = new FaultSchedule(events, kinds, options.duration, recorder.episodes, this);
    this.fullSpeeds = scheduler.cpu.speeds.slice();
    this.logFactors = new Float64Array(names.length);
    const drawing = (times: Distribution, stream: string): (() => number) => {
      const sampler = new Sampler(times, streams(stream), 16);
      return () => Math.round(sampler.next());
    };
    const find = nodeFinder(options.nodes);
    options.faults?.forEach((fault, index) => {
      const gapNs = fault.every && drawing(fault.every, `fault ${index} gaps`);
      const lengthNs = fault.for && drawing(fault.for, `fault ${index} lengths`);
      const { first, count } = find(fault.node) ?? { first: 0, count: 0 };
      for (let node = first; node < first + count; node++)
        this.schedule.add({ options: fault, nodes: [node], gapNs, lengthNs });
    });
  }

  apply(node: number, fault: FaultOptions, change: 1 | -1, inForce: number): void {
    if (fault.type === 'slowdown') {
      this.logFactors[node] = inForce === 0 ? 0 : this.logFactors[node] + change * Math.log(fault.factor);
      return this.scheduler.cpu.setSpeed(node, this.fullSpeeds[node] / slowdownOf(this.logFactors[node]));
    }
    if (fault.silent) this.silences[node] += change;
    if (inForce === 0) this.recover(node);
    else if (inForce === 1 && change === 1) this.crash(node);
  }

  private crash(node: number): void {
    const { living, tracer, names } = this.context;
    this.crashes++;
    living.remove(node);
    tracer?.mode(names[node], 'failure');
    this.scheduler.loseAll(node);
  }

  private recover(node: number): void {
    const { living, tracer, names } = this.context;
    living.add(node);
    tracer?.mode(names[node], 'normal');
    this.onRecovery(node);
  }
}
