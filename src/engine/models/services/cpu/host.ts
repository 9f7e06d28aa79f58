import type { HostMeters } from '../results/host-meters';
import type { Occupancy } from '../scenario/replicas';

/** Idle use leaves at least this share of a machine for work, however many replicas an autoscaler puts on it. */
const LEAST_FREE = 0.01;

/** A replica, as its host sees it. */
export interface Tenant {
  /** The cores that it wants now. */
  readonly demand: number;
  readonly weight: number;
  grant(cores: number): void;
}

/** One machine, whose cores are shared by weighted max-min fairness: what one replica does not want goes to the others. */
export class Host implements Occupancy {
  requested = 0;
  replicas = 0;
  /** How many crashes of the whole machine are in force. */
  crashes = 0;
  /** The cores that its replicas use with no request. */
  idle = 0;

  private readonly active: Tenant[] = [];
  private demand = 0;
  private isContended = false;

  /** `number` is its place in its `group`. */
  constructor(
    readonly group: string,
    readonly number: number,
    readonly cores: number,
    readonly meters: HostMeters,
  ) {}

  /** Call when a tenant's demand was `before`, and is different now, or when `idle` has changed. */
  update(tenant: Tenant, before: number): void {
    const { active } = this;
    this.demand += tenant.demand - before;
    if (before === 0 && tenant.demand > 0) active.push(tenant);
    if (before > 0 && tenant.demand === 0) active.splice(active.indexOf(tenant), 1);
    let free = Math.max(this.cores - this.idle, LEAST_FREE * this.cores);
    const wasContended = this.isContended;
    this.isContended = this.demand > free;
    if (tenant.demand === 0 || !(this.isContended || wasContended)) tenant.grant(tenant.demand);
    if (!this.isContended && !wasContended) return;

    // Those that want the least for their weight are served first, since only they can leave something over.
    active.sort((one, other) => one.demand * other.weight - other.demand * one.weight);
    let weights = active.reduce((total, { weight }) => total + weight, 0);
    for (const each of active) {
      const cores = this.isContended ? Math.min(each.demand, (free * each.weight) / weights) : each.demand;
      free -= cores;
      weights -= each.weight;
      each.grant(cores);
    }
  }
}
