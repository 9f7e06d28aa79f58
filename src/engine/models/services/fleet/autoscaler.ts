import { NO_TIMER, type Timer } from '../../../kernel/timers';
import type { Episodes } from '../../../recording/episodes';
import { Event } from '../events';
import type { Kernel } from '../kernel';
import type { AutoscaleOptions } from '../scenario/service-options';
import type { Fleet } from './fleet';
import type { Replica, Service } from './service';

const TOLERANCE = 0.1;
/** It may always add this many at a time, and otherwise at most doubles. */
const LEAST_STEP = 4;
/** A quotient that should be whole, or on the edge of the tolerance, may be off by rounding. */
const ROUNDING = 1e-9;

const downLast = (a: Replica, b: Replica): number => Number(b.seemsUp) - Number(a.seemsUp);

/** After Kubernetes' horizontal autoscaler. It decides until `duration`, and rests during a drain. */
export class Autoscaler {
  /** The replicas that are starting, the newest last. */
  private readonly starting = new Map<Replica, { timer: Timer; episode: number }>();
  /** Its recommendations within `downAfter`. One is dropped once a later one is as large, so the first is the largest. */
  private readonly recommendations: { atNs: number; replicas: number }[] = [];
  private cpuNsBefore = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly fleet: Fleet,
    private readonly episodes: Episodes,
    private readonly service: Service,
    private readonly options: AutoscaleOptions,
    private readonly durationNs: number,
  ) {
    this.planDecision();
  }

  decide(): void {
    const present = this.service.ready + this.starting.size;
    const wanted = this.wanted(present);
    const mostWanted = this.remember(wanted);
    if (wanted > present) this.grow(Math.min(wanted - present, Math.max(LEAST_STEP, present)));
    else if (mostWanted < present) this.shrink(present - mostWanted);
    this.planDecision();
  }

  onStarted(replica: Replica): void {
    this.endStartup(replica);
    this.fleet.startAfresh(replica);
    this.fleet.setReady(replica, true);
  }

  private planDecision(): void {
    const { events } = this.kernel;
    const atNs = events.nowNs + this.options.every;
    if (atNs <= this.durationNs) events.schedule(atNs, Event.Autoscale, this.service.index);
  }

  private wanted(present: number): number {
    const { min, max, target, every } = this.options;
    const { meters, replicas, ready } = this.service;
    const cpuNs = meters.cpuNs();
    const needed = (cpuNs - this.cpuNsBefore) / every / replicas[0].cores / target;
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

  /** Takes the lowest numbers that are free, so that zones fill evenly, and those that seem down last. */
  private grow(count: number): void {
    const { timers } = this.kernel;
    const free = this.service.replicas.filter((replica) => !replica.isReady && !this.starting.has(replica));
    for (const replica of free.sort(downLast).slice(0, count)) {
      const timer = timers.set(this.options.startup, Event.StartupEnds, replica.id);
      this.starting.set(replica, { timer, episode: this.episodes.begin(replica.id, 'starting') });
      this.service.meters.provision(replica.cores);
    }
  }

  /** Those that are still starting go first, then those that seem down, and then the highest numbers. */
  private shrink(count: number): void {
    const ready = this.service.replicas.filter(({ isReady }) => isReady).sort(downLast);
    for (const replica of [...ready, ...this.starting.keys()].slice(-count)) {
      this.kernel.timers.cancel(this.starting.get(replica)?.timer ?? NO_TIMER);
      if (replica.isReady) this.fleet.setReady(replica, false);
      else this.endStartup(replica);
    }
  }

  private endStartup(replica: Replica): void {
    this.episodes.end(this.starting.get(replica)?.episode ?? -1);
    this.service.meters.provision(-replica.cores);
    this.starting.delete(replica);
  }
}
