import { Event } from '../events';
import type { Kernel } from '../kernel';
import type { AutoscaleOptions } from '../scenario/service-options';
import type { ReplicaSet } from './replica-set';

const TOLERANCE = 0.1;
/** It may always add this many at a time, and otherwise at most doubles. */
const LEAST_STEP = 4;
/** A quotient that should be whole, or on the edge of the tolerance, may be off by rounding. */
const ROUNDING = 1e-9;

/** After Kubernetes' horizontal autoscaler. It decides until `duration`, and rests during a drain. */
export class Autoscaler {
  /** Its recommendations within `downAfter`. One is dropped once a later one is as large, so the first is the largest. */
  private readonly recommendations: { atNs: number; replicas: number }[] = [];
  private cpuNsBefore = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly replicas: ReplicaSet,
    private readonly options: AutoscaleOptions,
    private readonly durationNs: number,
  ) {
    this.planDecision();
  }

  decide(): void {
    const present = this.replicas.size;
    const wanted = this.wanted(present);
    const mostWanted = this.remember(wanted);
    if (wanted > present)
      this.replicas.resize(Math.min(wanted, present + Math.max(LEAST_STEP, present)), this.options.startup);
    else if (mostWanted < present) this.replicas.resize(mostWanted, this.options.startup);
    this.planDecision();
  }

  private planDecision(): void {
    const { events } = this.kernel;
    const atNs = events.nowNs + this.options.every;
    if (atNs <= this.durationNs) events.schedule(atNs, Event.Autoscale, this.replicas.service.index);
  }

  private wanted(present: number): number {
    const { min, max, target, every } = this.options;
    const { meters, replicas, ready, options } = this.replicas.service;
    const cpuNs = meters.cpuNs();
    const needed = (cpuNs - this.cpuNsBefore) / every / (options.cpu?.request ?? replicas[0].capacity) / target;
    this.cpuNsBefore = cpuNs;
    const isClose = Math.abs(needed - ready) <= TOLERANCE * ready + ROUNDING;
    return Math.max(min, Math.min(max, isClose ? present : Math.ceil(needed - ROUNDING)));
  }

  /** Returns the largest recommendation within `downAfter`, the scale-down stabilization window. */
  private remember(replicas: number): number {
    const { recommendations } = this;
    const { nowNs } = this.kernel.events;
    while (recommendations.length > 0 && recommendations[recommendations.length - 1].replicas <= replicas)
      recommendations.pop();
    while (recommendations.length > 0 && recommendations[0].atNs <= nowNs - this.options.downAfter)
      recommendations.shift();
    recommendations.push({ atNs: nowNs, replicas });
    return recommendations[0].replicas;
  }
}
