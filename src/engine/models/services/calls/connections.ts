import { Chain } from '../../../kernel/chain';
import type { Dispenser } from '../dispenser';
import type { Agenda } from '../kernel';
import type { Attempt, Call } from '../records';

/** One caller's connections to one service. An attempt holds one until it is answered or abandoned. */
export class ConnectionPool implements Dispenser {
  isDue = false;
  inUse = 0;
  private readonly queue = new Chain<Attempt>();

  constructor(
    private readonly agenda: Agenda,
    readonly limit: number,
    private readonly send: (attempt: Attempt) => void,
  ) {}

  request(attempt: Attempt): void {
    attempt.hasConnection = false;
    if (this.inUse < this.limit && this.queue.size === 0) this.give(attempt);
    else this.queue.push(attempt);
  }

  release(attempt: Attempt): void {
    if (attempt.hasConnection) this.inUse--;
    else this.queue.remove(attempt);
    if (this.queue.size > 0) this.agenda.add(this);
  }

  handOut(): void {
    const { queue } = this;
    for (let attempt = queue.first; attempt !== null && this.inUse < this.limit; attempt = queue.first) {
      queue.remove(attempt);
      this.give(attempt);
    }
  }

  private give(attempt: Attempt): void {
    attempt.hasConnection = true;
    this.inUse++;
    this.send(attempt);
  }
}

/** The connection pools of all callers. */
export class Connections {
  readonly pools: ConnectionPool[] = [];

  /** `send` is called for each attempt once it has a connection. */
  constructor(
    private readonly agenda: Agenda,
    private readonly send: (attempt: Attempt) => void,
  ) {}

  /** Adds a pool for each caller, and returns the number of the first. */
  open(limit: number, callers: number): number {
    for (let left = callers; left > 0; left--) this.pools.push(new ConnectionPool(this.agenda, limit, this.send));
    return this.pools.length - callers;
  }

  /** Null for a call whose connections are not limited. */
  poolOf({ route, caller }: Call): ConnectionPool | null {
    return route.connections === null ? null : this.pools[route.connections + caller];
  }
}
