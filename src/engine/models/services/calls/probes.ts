import type { Policy } from '../../../balancing/policy';
import { pathOf } from '../../../kernel/path-draws';
import { Pool, UNSET } from '../../../kernel/pool';
import { Event } from '../events';
import type { Replica } from '../fleet/service';
import type { RecordHooks } from '../records';
import type { Network } from './network';

const PATH = pathOf('probes');

class Probe {
  policy: Policy = UNSET;
  caller = 0;
  replica: Replica = UNSET;
  held = 0;
  latencyNs = 0;

  constructor(readonly id: number) {}
}

/** A policy's questions to replicas. They cross the network and cost no CPU, and a replica that is down gives no answer. */
export class Probes {
  private readonly pool: Pool<Probe>;
  private messages = 0;

  constructor(
    private readonly network: Network,
    onGrowth: RecordHooks['onGrowth'],
  ) {
    this.pool = new Pool((id) => new Probe(onGrowth(id, 'probes')));
  }

  send(policy: Policy, caller: number, replica: Replica): void {
    const probe = this.pool.take();
    probe.policy = policy;
    probe.caller = caller;
    probe.replica = replica;
    this.transmit(probe, Event.ProbeArrives);
  }

  onArrival(id: number): void {
    const probe = this.pool.at(id);
    const { isDown, visitCount, recentVisits } = probe.replica;
    if (isDown || recentVisits === null) return this.pool.release(probe);
    probe.held = visitCount;
    probe.latencyNs = recentVisits.medianNsAt(visitCount);
    this.transmit(probe, Event.ProbeReturns);
  }

  onReturn(id: number): void {
    const probe = this.pool.at(id);
    probe.policy.onProbed?.(probe.caller, probe.replica.number, probe.held, probe.latencyNs);
    this.pool.release(probe);
  }

  private transmit({ id, caller, replica }: Probe, arrival: Event): void {
    const { network } = this;
    network.schedule(network.transmit(caller, replica, this.messages++, PATH), arrival, id);
  }
}
