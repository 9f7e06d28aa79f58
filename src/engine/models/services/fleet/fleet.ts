import { Roster } from '../../../balancing/roster';
import type { RunContext } from '../../../model';
import type { Dispenser } from '../dispenser';
import type { Kernel } from '../kernel';
import { concurrencyLimitOf, waitLimitOf } from '../replicas/admission/admission';
import { Cache } from '../replicas/cache';
import { RecentVisits } from '../replicas/recent-visits';
import type { Meters } from '../results/meters';
import type { ServicesOptions } from '../scenario/options';
import type { ServiceOptions } from '../scenario/service-options';
import { initialReplicas, possibleReplicas, replicaGroupsOf } from '../scenario/topology';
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
  private readonly notices = new Map<Replica, Notice>();

  constructor(
    private readonly kernel: Kernel,
    private readonly meters: Meters,
    { services, zones }: ServicesOptions,
    run: RunContext,
  ) {
    this.zones = zones?.length ?? 1;
    this.services = services.map((options, index) => this.newService(options, index, run));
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
    const { options, cacheSizes, isProbed, random } = replica.service;
    replica.concurrencyLimit = concurrencyLimitOf(options, events, random);
    replica.waitLimit = waitLimitOf(options, events);
    replica.caches = cacheSizes.map((size) => new Cache(size));
    replica.recentVisits = isProbed ? new RecentVisits() : null;
  }

  /** A replica that leaves keeps its cores until it has finished what it was sent. */
  setReady(replica: Replica, isReady: boolean): void {
    if (isReady && !replica.isLeaving) this.meters.setCores(replica, true);
    replica.isReady = isReady;
    replica.isLeaving = !isReady;
    replica.service.ready += isReady ? 1 : -1;
    this.meters.addReady(replica.service, isReady ? 1 : -1);
    this.updateRosters(replica);
    this.removeIfDrained(replica);
  }

  updateRosters(replica: Replica): void {
    const { roster, zoneRosters } = replica.service;
    const isListed = replica.isReady && replica.seemsUp;
    for (const each of [roster, zoneRosters.at(replica.zone)]) {
      if (isListed) each?.add(replica.number);
      else each?.remove(replica.number);
    }
    if (isListed) this.onReached(replica);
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

  private removeIfDrained(replica: Replica): void {
    if (!replica.isLeaving || replica.service.held[replica.number] > 0) return;
    replica.isLeaving = false;
    this.meters.setCores(replica, false);
  }

  private newService(options: ServiceOptions, index: number, { streams, recorder }: RunContext): Service {
    const count = possibleReplicas(options);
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
      cacheSizes: [],
      listeners: [],
      isProbed: false,
    };
    const groups = replicaGroupsOf(options).flatMap((group) => Array<typeof group>(group.count).fill(group));
    for (let number = 0; number < count; number++) {
      const id = this.replicas.length;
      const name = recorder.nodes.names[id];
      const replica = new Replica(service, id, number, name, number % this.zones, groups[number] ?? groups[0]);
      service.replicas.push(replica);
      this.replicas.push(replica);
    }
    for (const replica of service.replicas.slice(0, initialReplicas(options))) this.setReady(replica, true);
    return service;
  }
}
