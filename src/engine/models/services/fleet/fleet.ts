import { UNSET } from '../../../kernel/pool';
import { Link } from '../calls/link';
import { Route } from '../calls/route';
import { Client } from '../clients/client';
import type { Users } from '../clients/users';
import type { Context } from '../context';
import type { Replica } from '../replicas/replica';
import type { CallKeys } from '../scenario/call-options';
import type { Layout } from '../scenario/layout';
import { Compiler } from '../steps/compile';
import { Autoscaler } from './autoscaler';
import { Faults } from './faults';
import { type Entry, Service } from './service';

/** By a fault, by a cancellation, or by the end of a step that does several things at once. */
function interruptibleServices(layout: Layout): Set<number> {
  const { options, sites, steps } = layout;
  return new Set([
    ...(options.faults ?? []).flatMap((fault) => layout.placesOf(fault).map(({ service }) => service)),
    ...sites.flatMap(({ to, options: { cancel } }) => (cancel === 'always' ? to.service : [])),
    ...steps.flatMap(({ step, endpoint }) =>
      (step.parallel ?? step.atOnce) && step.call === undefined ? endpoint.service : [],
    ),
  ]);
}

/** All that a scenario names, built and joined: services with their steps, faults, autoscalers and clients. */
export class Fleet {
  readonly services: Service[] = [];
  /** By id. */
  readonly replicas: Replica[] = [];
  readonly faults: Faults;
  /** By service. */
  readonly autoscalers: (Autoscaler | undefined)[];
  readonly clients: Client[] = [];
  /** For each user, its closed loop. */
  readonly loops: Users[] = [];

  private readonly entries: Entry[];
  private readonly links = new Map<string, Link>();

  constructor(
    private readonly context: Context,
    private readonly layout: Layout,
  ) {
    const { services, clients } = context.options;
    const interruptible = interruptibleServices(layout);
    services.forEach((options, index) => {
      const service = new Service(context, index, options, this.replicas.length, interruptible.has(index));
      this.services.push(service);
      for (const replica of service.replicas) this.replicas.push(replica);
    });

    this.entries = layout.endpoints.map(({ name }) => ({ name, first: UNSET }));
    const compilers = services.map(() => new Compiler(context.draws, (step) => this.routeOf(step)));
    for (const { index, service, steps } of layout.endpoints)
      this.entries[index].first = compilers[service].endpoint(steps);
    const routes = clients.map((client) => this.routeOf(client));
    context.meters.recordLinks([...this.links.values()]);
    this.services.forEach((service, index) => (service.cacheSizes = compilers[index].cacheSizes));
    for (const replica of this.replicas) replica.startAfresh();

    // Before the clients, so that a fault at time 0 meets the first request.
    this.faults = new Faults(context, layout, this.services);
    this.autoscalers = this.services.map(
      (service) => service.options.autoscale && new Autoscaler(context, service, service.options.autoscale),
    );
    clients.forEach((options, index) => {
      const client = new Client(context, index, options, routes[index], this.loops.length);
      this.clients.push(client);
      for (let user = 0; client.users && user < client.users.count; user++) this.loops.push(client.users);
    });
  }

  private routeOf(written: CallKeys): Route {
    const site = this.layout.siteOf(written);
    const { from, to, options } = site;
    const isClient = typeof from === 'number';
    const { name } = isClient ? this.context.options.clients[from] : this.services[from.service];
    const key = `${isClient} ${to.service} ${name}`;
    const callers = { name, count: this.layout.callersAt(site), isClient };
    const link = this.links.get(key) ?? new Link(this.context, callers, this.services[to.service]);
    this.links.set(key, link);
    return new Route(link, this.entries[to.index], options);
  }
}
