import { UNSET } from '../../../kernel/pool';
import type { Network } from '../calls/network';
import { Route } from '../calls/route';
import type { Client } from '../clients/client';
import type { Replica, Service } from '../fleet/service';
import type { Outcome } from '../outcome';
import type { Attempt, Inbox, Records } from '../records';
import { callOptionsOf } from '../scenario/call-options';
import type { Endpoint } from '../scenario/topology';
import type { RequestSlices } from '../slices';
import { type Message, type Messages, Narrow, Wide } from './messages';

/** A queue chooses the replica itself, and has none of a caller's options. */
export function deliveryRoute(name: string, service: Service, endpoint: Endpoint): Route {
  const link = { callers: { name, count: 1, isClient: true }, service, unanswered: null, attempts: 0 };
  return new Route(link, endpoint, callOptionsOf({}), {
    balancer: UNSET,
    connections: null,
    hedge: null,
    budget: null,
    breaker: null,
    sticky: null,
    timeout: null,
    deadline: null,
    zoneRosters: null,
  });
}

/**
 * Gives a message the records that a visit needs, for as long as one delivery lasts. Its request stands in for the one
 * that published it, which may be long over, and is no task of the results.
 */
export class Deliveries {
  /** Set once the clients have been built. */
  clients: readonly Client[] = [];

  constructor(
    private readonly records: Records,
    private readonly messages: Messages,
    private readonly network: Network,
    private readonly slices: RequestSlices | undefined,
  ) {}

  begin(inbox: Inbox, route: Route, message: Message, replica: Replica): Attempt {
    const { records, messages } = this;
    const client = this.clients[messages.get(message, Narrow.Client)];
    const path = messages.get(message, Narrow.Path);
    const request = records.newRequest(client, messages.getWide(message, Wide.Serial), path);
    request.number = messages.getWide(message, Wide.RequestNumber);
    request.arrivedAtNs = messages.getWide(message, Wide.PublishedAtNs);
    request.key = messages.getWide(message, Wide.Key);
    request.cpuNs = messages.getWide(message, Wide.CpuNs);
    request.ending = messages.get(message, Narrow.Ending);

    // The replica counts as its own caller, so that a delivery crosses no zone.
    const call = records.newCall(route, request, replica.number, path, 0);
    call.inbox = inbox;
    call.message = message;
    call.attempts = messages.get(message, Narrow.Deliveries);
    const attempt = records.newAttempt(call);
    messages.set(message, Narrow.Deliveries, call.attempts);
    attempt.replica = replica;
    attempt.previousAttempt = null;
    route.service.held[replica.number]++;
    this.slices?.beginDelivery(attempt, inbox.name);
    this.network.deliver(attempt, replica);
    return attempt;
  }

  /** Its visit has ended. No reply crosses the network. */
  end(attempt: Attempt, outcome: Outcome, isOver: boolean): void {
    const { call } = attempt;
    this.slices?.endDelivery(attempt, outcome, isOver);
    attempt.isOpen = false;
    call.inbox = null;
    this.records.releaseAttempt(attempt);
    this.records.releaseCall(call);
  }
}
