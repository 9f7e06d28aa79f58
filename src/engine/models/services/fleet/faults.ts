import { pathOf } from '../../../kernel/path-draws';
import { NO_TIMER } from '../../../kernel/timers';
import { KeyedSampler } from '../../../quantities/keyed-sampler';
import type { Episode } from '../../../result';
import type { Context } from '../context';
import { Event } from '../events';
import { Outcome } from '../outcome';
import type { Replica } from '../replicas/replica';
import type { Layout } from '../scenario/layout';
import type { FaultOptions } from '../scenario/options';
import type { Service } from './service';

const EPISODES: Record<FaultOptions['type'], Episode['kind']> = {
  crash: 'failure',
  slowdown: 'slowdown',
  errors: 'errors',
};

/** One entry of `faults` at one of its replicas, or at all those of its zone. */
interface Fault {
  options: FaultOptions;
  replicas: Replica[];
  gaps: KeyedSampler | undefined;
  lengths: KeyedSampler | undefined;
  path: number;
  begun: number;
}

/** The faults of one type that are in force at a replica, each with how often. Together they make one episode. */
interface InForce {
  counts: Map<FaultOptions, number>;
  episode: number;
}

/** Crashes, slowdowns and errors, and the health checks that notice crashes. None begins at or after `duration`. */
export class Faults {
  /** How many crashes are planned and have not begun. */
  crashesAhead = 0;
  private readonly faults: Fault[] = [];
  private readonly inForce = {
    crash: new Map<Replica, InForce>(),
    slowdown: new Map<Replica, InForce>(),
    errors: new Map<Replica, InForce>(),
  };

  constructor(
    private readonly context: Context,
    layout: Layout,
    services: readonly Service[],
  ) {
    context.options.faults?.forEach((options, index) => {
      const named = layout
        .placesOf(options)
        .flatMap(({ service, first, stride, count }) =>
          Array.from({ length: count }, (_, at) => services[service].replicas[first + at * stride]),
        );
      const gaps = options.every && new KeyedSampler(options.every, context.draws);
      const lengths = options.for && new KeyedSampler(options.for, context.draws);
      (options.node === undefined ? [named] : named.map((replica) => [replica])).forEach((replicas, place) => {
        const fault =
          this.faults.push({ options, replicas, gaps, lengths, path: pathOf(`fault ${index} ${place}`), begun: 0 }) - 1;
        if (options.at === undefined) this.repeat(fault);
        else this.plan(fault, options.at);
      });
    });
  }

  onBegin(id: number): void {
    const { events, meters } = this.context;
    const fault = this.faults[id];
    if (fault.options.type === 'crash') this.crashesAhead--;
    for (const replica of fault.replicas) this.change(replica, fault.options, 1);
    meters.addFault(1, fault.lengths !== undefined);
    if (fault.lengths) events.scheduleAfter(fault.lengths.wholeAt(fault.begun, fault.path ^ 1), Event.FaultEnds, id);
    fault.begun++;
    this.repeat(id);
  }

  onEnd(id: number): void {
    const { replicas, options } = this.faults[id];
    for (const replica of replicas) this.change(replica, options, -1);
    this.context.meters.addFault(-1, true);
  }

  onHealthCheck(replica: Replica): void {
    replica.healthCheck = NO_TIMER;
    replica.seemsUp = !replica.isDown;
    replica.service.list(replica);
  }

  private repeat(id: number): void {
    const { gaps, begun, path } = this.faults[id];
    if (gaps) this.plan(id, this.context.events.nowNs + Math.max(1, gaps.wholeAt(begun, path)));
  }

  private plan(id: number, atNs: number): void {
    if (atNs >= this.context.options.duration) return;
    this.context.events.schedule(atNs, Event.FaultBegins, id);
    if (this.faults[id].options.type === 'crash') this.crashesAhead++;
  }

  private change(replica: Replica, fault: FaultOptions, change: 1 | -1): void {
    const { episodes } = this.context.run.recorder;
    const byReplica = this.inForce[fault.type];
    const exists = replica.isReady || replica.isLeaving;
    const inForce = byReplica.get(replica) ?? {
      counts: new Map<FaultOptions, number>(),
      episode: exists ? episodes.begin(replica.id, EPISODES[fault.type]) : -1,
    };
    const count = (inForce.counts.get(fault) ?? 0) + change;
    if (count > 0) inForce.counts.set(fault, count);
    else inForce.counts.delete(fault);
    byReplica.set(replica, inForce);
    if (inForce.counts.size === 0) {
      episodes.end(inForce.episode);
      byReplica.delete(replica);
    }
    this.apply(replica, fault.type, [...inForce.counts]);
  }

  private apply(replica: Replica, type: FaultOptions['type'], counts: [FaultOptions, number][]): void {
    /** A product of factors, by logarithms, which no number of them can overflow. */
    const logOf = (factorOf: (fault: FaultOptions) => number): number =>
      counts.reduce((total, [fault, count]) => total + count * Math.log(factorOf(fault)), 0);
    if (type === 'errors') {
      replica.failingShare = 1 - Math.exp(logOf((fault) => ('share' in fault ? 1 - fault.share : 1)));
    } else if (type === 'slowdown') {
      // Beyond e^40 a step outlasts any run, and the bound keeps every speed finite and above 0.
      const logFactor = Math.max(
        -40,
        Math.min(
          40,
          logOf((fault) => ('factor' in fault ? fault.factor : 1)),
        ),
      );
      replica.discipline.setSpeed(replica.speed / Math.exp(logFactor));
    } else {
      replica.isSilent = counts.some(([fault]) => 'silent' in fault && fault.silent);
      if (replica.isDown !== counts.length > 0) this.setDown(replica, counts.length > 0);
    }
  }

  private setDown(replica: Replica, isDown: boolean): void {
    const { timers, visits, witness } = this.context;
    const { healthCheck } = replica.service.options;
    replica.isDown = isDown;
    if (isDown && (replica.isReady || replica.isLeaving)) replica.service.meters.crashes++;
    for (const visit of replica.visits?.toArray() ?? []) visits.interrupt(visit, Outcome.Crash);
    replica.startAfresh();
    replica.onReached();
    witness?.replicaChanges?.(replica);
    // A change that is undone before the health check has seen it goes unnoticed.
    timers.cancel(replica.healthCheck);
    replica.healthCheck = NO_TIMER;
    if (healthCheck === 0) this.onHealthCheck(replica);
    else if (replica.seemsUp === isDown) replica.healthCheck = timers.set(healthCheck, Event.HealthCheck, replica.id);
  }
}
