import { NO_TIMER, type Timer } from '../../../kernel/timers';
import type { Episodes } from '../../../recording/episodes';
import { Event } from '../events';
import type { Kernel } from '../kernel';
import type { Visits } from '../replicas/visits';
import type { DeployOptions } from '../scenario/deploy-options';
import type { Fleet } from './fleet';
import type { Replica, Service } from './service';

/** Starts and stops single replicas. The autoscaler and deploys decide which. */
export class Lifecycle {
  /** Called when a replica that begins to start has been placed on a host. */
  onPlaced: ((replica: Replica) => void) | undefined = undefined;
  /** In the order in which they began. */
  private readonly starting = new Map<Replica, { timer: Timer; episode: number }>();
  private readonly terminating = new Map<Replica, { deploy: DeployOptions; sinceNs: number; timer: Timer }>();
  private readonly cold = new Map<Replica, Timer>();

  constructor(
    private readonly kernel: Kernel,
    private readonly fleet: Fleet,
    private readonly visits: Visits,
    private readonly episodes: Episodes,
  ) {}

  get isAnyTerminating(): boolean {
    return [...this.terminating.values()].some(({ timer }) => timer !== NO_TIMER);
  }

  /** The newest comes last. */
  startingAt(service: Service): Replica[] {
    return [...this.starting.keys()].filter((replica) => replica.service === service);
  }

  /** Whether a new replica can take its number. That of one which an autoscaler has only just removed can be taken. */
  isFree(replica: Replica): boolean {
    const isTerminating = this.terminating.has(replica) && (replica.isLeaving || replica.isStillListed);
    return !replica.isReady && !this.starting.has(replica) && !isTerminating;
  }

  /** The replica gets its service's present version, and traffic after `startupNs`. */
  start(replica: Replica, startupNs: number): void {
    const { timers } = this.kernel;
    timers.cancel(this.terminating.get(replica)?.timer ?? NO_TIMER);
    this.terminating.delete(replica);
    const timer = timers.set(startupNs, Event.StartupEnds, replica.id);
    this.starting.set(replica, { timer, episode: this.episodes.begin(replica.id, 'starting') });
    replica.version = replica.service.version;
    replica.service.meters.provision(replica.capacity);
    this.fleet.claim(replica, 1);
    if (replica.host) this.onPlaced?.(replica);
  }

  onStartupEnded(replica: Replica): void {
    replica.refusesVisits = false;
    this.fleet.startAfresh(replica);
    if (replica.version) this.visits.servers[replica.id].slowDown('version', 1 / replica.version.speed);
    this.startCold(replica);
    replica.service.meters.provision(-replica.capacity);
    this.fleet.setReady(replica, true);
    this.endStartup(replica);
  }

  /** A ready replica is taken out of service at once, and finishes what it has been sent. */
  stop(replica: Replica): void {
    if (replica.isReady) return this.fleet.setReady(replica, false);
    this.kernel.timers.cancel(this.starting.get(replica)?.timer ?? NO_TIMER);
    replica.service.meters.provision(-replica.capacity);
    this.endStartup(replica);
  }

  /** Tells a ready replica to leave, as Kubernetes terminates a pod. */
  terminate(replica: Replica, deploy: DeployOptions): void {
    this.terminating.set(replica, { deploy, sinceNs: this.kernel.events.nowNs, timer: NO_TIMER });
    replica.isStillListed = replica.isInPreStop = true;
    this.fleet.setReady(replica, false);
    this.continueTerminating(replica);
  }

  /** For `Event.Terminating`: the callers notice, the replica refuses visits, or its grace period is over. */
  continueTerminating(replica: Replica): void {
    const own = this.terminating.get(replica);
    if (!own) return;
    const { events, timers } = this.kernel;
    const { preStop, grace } = own.deploy;
    const { healthCheck } = replica.service.options;
    const passedNs = events.nowNs - own.sinceNs;
    replica.isStillListed = passedNs < healthCheck;
    replica.isInPreStop = passedNs < Math.min(preStop, grace);
    if (!replica.isInPreStop && !replica.refusesVisits) replica.connectionResets++;
    replica.refusesVisits = !replica.isInPreStop;
    if (passedNs >= grace) this.visits.loseAll(replica);
    this.fleet.updateRosters(replica);
    this.fleet.removeIfDrained(replica);
    const nextNs = Math.min(...[healthCheck, preStop, grace].filter((ns) => ns > passedNs));
    own.timer = nextNs < Infinity ? timers.set(nextNs - passedNs, Event.Terminating, replica.id) : NO_TIMER;
  }

  /** After every start but those at time 0. */
  startCold(replica: Replica): void {
    const { events, timers } = this.kernel;
    const { coldStart } = replica.service.options;
    replica.startedAtNs = replica.service.lastStartAtNs = events.nowNs;
    if (!coldStart) return;
    timers.cancel(this.cold.get(replica) ?? NO_TIMER);
    this.cold.set(replica, timers.set(coldStart.for, Event.ColdStartEnds, replica.id));
    this.visits.servers[replica.id].slowDown('cold start', 1 / coldStart.speed);
  }

  onColdStartEnded(replica: Replica): void {
    this.cold.delete(replica);
    this.visits.servers[replica.id].slowDown('cold start', 1);
  }

  private endStartup(replica: Replica): void {
    this.episodes.end(this.starting.get(replica)?.episode ?? -1);
    this.starting.delete(replica);
    this.fleet.claim(replica, -1);
  }
}
