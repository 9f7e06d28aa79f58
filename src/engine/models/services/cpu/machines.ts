import { group, least } from 'd3-array';
import { pathOf } from '../../../kernel/path-draws';
import { Pool } from '../../../kernel/pool';
import type { Replica } from '../fleet/service';
import type { Kernel } from '../kernel';
import type { Meters } from '../results/meters';
import type { ServicesOptions } from '../scenario/options';
import { emptiestFirst, initialPlacement, initialReplicas, occupy } from '../scenario/replicas';
import { Alarm, CpuClock } from './clock';
import { Host } from './host';
import { Pauses } from './pauses';
import { Quota } from './quota';

/** The hosts, which replica is on which, and the clock of each replica whose CPU something can take away. */
export class Machines {
  readonly hosts: Host[] = [];
  /** By a replica's id. Null for one that always has the cores that it wants, and so pays for none of this. */
  readonly clocks: (CpuClock | null)[] = [];
  private readonly groups: Map<string | undefined, Host[]>;
  private readonly firstPlaces: number[][];
  private readonly alarms = new Pool((id) => new Alarm(id));

  constructor(
    private readonly kernel: Kernel,
    private readonly meters: Meters,
    private readonly options: ServicesOptions,
  ) {
    for (const { name, count, cores } of options.hosts ?? [])
      for (let number = 0; number < count; number++)
        this.hosts.push(new Host(name, number, cores, meters.hosts[this.hosts.length]));
    this.groups = group(this.hosts, (host) => host.group);
    this.firstPlaces = initialPlacement(options);
  }

  /** Call for each replica, in the order of their ids. */
  add(replica: Replica): void {
    const { kernel, meters } = this;
    const { options, meters: own } = replica.service;
    const { cpu, pauses, host } = options;
    const phase = (replica.number / initialReplicas(options)) % 1;
    const quota = cpu?.limit ? new Quota(cpu, phase, own.countPeriod) : null;
    const stops = pauses
      ? new Pauses(pauses, kernel.draws, pathOf(`pauses ${replica.name}`), this.options.duration)
      : null;
    const needsClock = quota || stops || cpu?.idle || host !== undefined;
    this.clocks.push(needsClock ? new CpuClock(kernel, meters, this.alarms, replica, quota, stops) : null);
  }

  /** A replica that starts later than time 0 avoids machines that are down, while any is up. */
  place(replica: Replica, isFirst: boolean): void {
    const { options, index } = replica.service;
    const hosts = this.groups.get(options.host);
    if (!hosts) return;
    replica.host = isFirst
      ? hosts[this.firstPlaces[index][replica.number]]
      : (least(
          hosts,
          (one, other) => Math.sign(one.crashes) - Math.sign(other.crashes) || emptiestFirst(one, other),
        ) as Host);
    occupy(replica.host, options, 1);
  }

  remove(replica: Replica): void {
    if (replica.host) occupy(replica.host, replica.service.options, -1);
    replica.host = null;
  }
}
