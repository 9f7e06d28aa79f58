import { Event } from '../events';
import type { Kernel } from '../kernel';
import { sumOf } from '../results/tally';
import type { AutoscaleOptions } from '../scenario/service-options';
import type { ReplicaSet } from './replica-set';

const TOLERANCE = 0.1;
/** It may always add this many at a time, and otherwise at most doubles. */
const LEAST_STEP = 4;
/** A quotient that should be whole, or on the edge of the tolerance, may be off by rounding. */
const ROUNDING = 1e-9;

/** After Kubernetes' horizontal autoscaler. It rests during a drain, unless it goes by a backlog. */
export class Autoscaler {
  /** Its recommendations within `downAfter`. One is dropped once a later one is as large, so the first is the largest. */
  private readonly recommendations: { atNs: number; replicas: number }[] = [];
  private cpuNsBefore = 0;
  private waitedNsBefore = 0;
  private backlogBefore = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly replicas: ReplicaSet,
    private readonly options: AutoscaleOptions,
    private readonly durationNs: number,
  ) {
    // Its starting size is its first recommendation.
    this.remember(replicas.size);
    this.planDecision(true);
  }

  decide(): void {
    const present = this.replicas.size;
    const wanted = this.wanted(present);
    const mostWanted = this.remember(wanted);
    if (wanted > present)
      this.replicas.resize(Math.min(wanted, present + Math.max(LEAST_STEP, present)), this.options.startup);
    else if (mostWanted < present) this.replicas.resize(mostWanted, this.options.startup);
    const backlog = sumOf(this.replicas.service.subscriptions, (queue) => queue.backlog);
    this.planDecision(this.replicas.size !== present || backlog !== this.backlogBefore);
    this.backlogBefore = backlog;
  }

  /** A drain that is stuck must run out of events to be found out, so decisions in it go on only while something moves. */
  private planDecision(isMoving: boolean): void {
    const { events } = this.kernel;
    const atNs = events.nowNs + this.options.every;
    const goesOn = this.options.backlog !== undefined && (isMoving || events.nowNs <= this.durationNs);
    if (atNs <= this.durationNs || goesOn) events.schedule(atNs, Event.Autoscale, this.replicas.service.index);
  }

  private wanted(present: number): number {
    const { min, max, target, waiting, backlog = 1 } = this.options;
    const [needed, against] =
      target === undefined
        ? [waiting === undefined ? this.neededForBacklog(backlog) : this.neededForWaiting(waiting), present]
        : [this.neededForCpu(target), this.replicas.service.ready];
    const isClose = Math.abs(needed - against) <= TOLERANCE * against + ROUNDING;
    return Math.max(min, Math.min(max, isClose ? present : Math.ceil(needed - ROUNDING)));
  }

  private neededForCpu(target: number): number {
    const { meters, replicas, options } = this.replicas.service;
    const usedNs = meters.cpuNs() - this.cpuNsBefore;
    this.cpuNsBefore = meters.cpuNs();
    return usedNs / this.options.every / (options.cpu?.request ?? replicas[0].capacity) / target;
  }

  private neededForWaiting(perReplica: number): number {
    const { waiting } = this.replicas.service.meters;
    const waitedNs = waiting.areaOf(waiting.total) - this.waitedNsBefore;
    this.waitedNsBefore = waiting.areaOf(waiting.total);
    return waitedNs / this.options.every / perReplica;
  }

  /** KEDA's Kafka scaler adds up the lag of all a consumer's topics, and asks for no more replicas than they have partitions. */
  private neededForBacklog(perReplica: number): number {
    const { subscriptions } = this.replicas.service;
    return Math.min(
      sumOf(subscriptions, ({ backlog }) => backlog) / perReplica,
      sumOf(subscriptions, ({ partitions }) => partitions),
    );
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
