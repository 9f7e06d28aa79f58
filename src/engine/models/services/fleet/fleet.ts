import { Roster } from '../../../balancing/roster';
import type { RunContext } from '../../../model';
import type { Machines } from '../cpu/machines';
import type { Dispenser } from '../dispenser';
import type { Kernel } from '../kernel';
import { concurrencyLimitOf, waitLimitOf } from '../replicas/admission/admission';
import { TokenBucket } from '../replicas/admission/token-bucket';
import { Cache } from '../replicas/cache';
import { RecentVisits } from '../replicas/recent-visits';
import type { Meters } from '../results/meters';
import type { ServicesOptions } from '../scenario/options';
import type { ServiceOptions } from '../scenario/service-options';
import { initialReplicas, mostReplicas, numberedReplicas, replicaGroupsOf } from '../scenario/replicas';
import { PrefixCount } from '../serving/memory';
import { Replica, type Service } from './service';

/** Tells the policies that listen what has happened on a replica, once the event has settled. */
class Notice implements Dispenser {
  isDue = false;
  wasReached = false;

  constructor(private readonly replica: Replica) {}

  handOut(): void {
    const { service, number } = this.replica;
    for (const policy of service.listeners) {
      if (this.wasReached) policy.onReached?.(number);
      else policy.onCoreFree?.(number);
    }
    this.wasReached = false;
  }
}

/** Its members stand in the order of their numbers. */
function rosterOf(size: number, keeps: (number: number) => boolean): Roster {
  const roster = new Roster(size);
  for (let number = size - 1; number >= 0; number--) roster.remove(number);
  for (let number = 0; number < size; number++) if (keeps(number)) roster.add(number);
  return roster;
}

/** All services and replicas, and which of the replicas their callers may choose. */
export class Fleet {
  readonly services: Service[];
  /** By id. */
  readonly replicas: Replica[] = [];
  private readonly zones: number;
  private readonly isBeingBuilt: boolean = true;
  private readonly notices = new Map<Replica, Notice>();

  constructor(
    private readonly kernel: Kernel,
    private readonly meters: Meters,
    readonly machines: Machines,
    all: ServicesOptions,
    run: RunContext,
  ) {
    this.zones = all.zones?.length ?? 1;
    this.services = all.services.map((options, index) => this.newService(options, index, all, run));
    this.isBeingBuilt = false;
  }

  zoneRostersOf(service: Service): Roster[] {
    const { replicas, roster } = service;
    for (let zone = service.zoneRosters.length; zone < this.zones; zone++)
      service.zoneRosters.push(rosterOf(replicas.length, (each) => replicas[each].zone === zone && roster.has(each)));
    return service.zoneRosters;
  }

  /** Empties its caches, and forgets what its limits have learned. */
  startAfresh(replica: Replica): void {
    const { events } = this.kernel;
    const { options, cacheSizes, isProbed, random, rateLimit } = replica.service;
    replica.concurrencyLimit = concurrencyLimitOf(options, events, random);
    replica.waitLimit = waitLimitOf(options, events);
    replica.rateLimit = rateLimit ?? (options.rateLimit ? new TokenBucket(options.rateLimit, events) : null);
    replica.caches = cacheSizes.map((size) => new Cache(size));
    replica.recentVisits = isProbed ? new RecentVisits() : null;
    replica.batch?.restart();
  }

  /** A replica that leaves keeps its cores until it has finished what it was sent. */
  setReady(replica: Replica, isReady: boolean): void {
    const isNew = isReady && !replica.isLeaving;
    if (isNew) {
      this.claim(replica, 1);
      this.meters.setExists(replica, true);
    }
    replica.isReady = isReady;
    replica.isLeaving = !isReady;
    if (isNew) this.updateClock(replica);
    replica.service.ready += isReady ? 1 : -1;
    this.meters.addReady(replica.service, isReady ? 1 : -1);
    this.updateRosters(replica);
    this.removeIfDrained(replica);
  }

  /** A replica that refuses visits does not wait for the attempts that are on their way to it. */
  removeIfDrained(replica: Replica): void {
    if (!replica.isLeaving || replica.isInPreStop) return;
    if ((replica.refusesVisits ? replica.visitCount : replica.service.held[replica.number]) > 0) return;
    replica.isLeaving = false;
    this.updateClock(replica);
    this.meters.setExists(replica, false);
    this.claim(replica, -1);
  }

  /** See `Replica.claims`. */
  claim(replica: Replica, change: 1 | -1): void {
    replica.claims += change;
    if (replica.claims !== (change === 1 ? 1 : 0)) return;
    this.meters.addPrice(replica, change);
    if (change === 1) this.machines.place(replica, this.isBeingBuilt);
    else this.machines.remove(replica);
  }

  updateClock(replica: Replica): void {
    this.machines.clocks[replica.id]?.setRunning((replica.isReady || replica.isLeaving) && !replica.isDown);
  }

  updateRosters(replica: Replica): void {
    const { roster, zoneRosters } = replica.service;
    const isListed = (replica.isReady || replica.isStillListed) && replica.seemsUp;
    for (const each of [roster, zoneRosters.at(replica.zone)]) {
      if (isListed) each?.add(replica.number);
      else each?.remove(replica.number);
    }
    if (isListed) this.onReached(replica);
    this.tellQueues(replica);
  }

  /** Whether the replica can take messages may have changed. */
  tellQueues(replica: Replica): void {
    for (const queue of replica.service.subscriptions) queue.onChange(replica);
  }

  onVisitEnded(replica: Replica): void {
    replica.service.held[replica.number]--;
    this.removeIfDrained(replica);
  }

  /** An attempt has arrived, or the replica is back among those that may be chosen. */
  onReached(replica: Replica): void {
    if (replica.service.listeners.length > 0) this.notify(replica).wasReached = true;
  }

  onCoreFree(replica: Replica): void {
    if (replica.service.listeners.length > 0) this.notify(replica);
  }

  private notify(replica: Replica): Notice {
    let notice = this.notices.get(replica);
    if (!notice) this.notices.set(replica, (notice = new Notice(replica)));
    this.kernel.agenda.add(notice);
    return notice;
  }

  private newService(
    options: ServiceOptions,
    index: number,
    all: ServicesOptions,
    { streams, recorder }: RunContext,
  ): Service {
    const count = numberedReplicas(options, all);
    const service: Service = {
      index,
      name: options.name,
      options,
      meters: this.meters.services[index],
      random: streams(`service ${options.name}`),
      replicas: [],
      roster: rosterOf(count, () => false),
      zoneRosters: [],
      held: new Int32Array(count),
      ready: 0,
      version: null,
      lastStartAtNs: -Infinity,
      rateLimit: options.rateLimit?.per === 'service' ? new TokenBucket(options.rateLimit, this.kernel.events) : null,
      subscriptions: [],
      prefixes: new PrefixCount(),
      cacheSizes: [],
      listeners: [],
      isProbed: false,
      reportsLoad: false,
    };
    const groups = replicaGroupsOf(options, all).flatMap((group) => Array<typeof group>(group.count).fill(group));
    const places = count > mostReplicas(options) ? count / 2 : count;
    for (let number = 0; number < count; number++) {
      const id = this.replicas.length;
      const name = recorder.nodes.names[id];
      const replica = new Replica(service, id, number, name, number % this.zones, groups[number % places] ?? groups[0]);
      service.replicas.push(replica);
      this.replicas.push(replica);
      this.machines.add(replica);
    }
    for (const replica of service.replicas.slice(0, initialReplicas(options))) this.setReady(replica, true);
    return service;
  }
}
