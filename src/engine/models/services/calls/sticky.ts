import type { Clock } from '../../../kernel/event-queue';
import type { Replica } from '../fleet/service';

interface Connection {
  replica: Replica;
  resets: number;
  untilNs: number;
}

/** Each caller's one long-lived connection, for the option `sticky`. */
export class StickyConnections {
  private readonly connections: (Connection | undefined)[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly lifetimeNs: number,
  ) {}

  /** Null once the connection is too old, or its replica has left or crashed. */
  replicaOf(caller: number): Replica | null {
    const connection = this.connections[caller];
    if (!connection || this.clock.nowNs >= connection.untilNs) return null;
    const { replica, resets } = connection;
    return replica.connectionResets === resets && replica.service.roster.has(replica.number) ? replica : null;
  }

  connect(caller: number, replica: Replica): void {
    const untilNs = this.clock.nowNs + this.lifetimeNs;
    this.connections[caller] = { replica, resets: replica.connectionResets, untilNs };
  }
}
