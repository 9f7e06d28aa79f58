import { Timeouts } from '../../../kernel/timeouts';
import { Event } from '../events';
import type { Fleet } from '../fleet/fleet';
import type { Kernel } from '../kernel';
import type { CallKeys } from '../scenario/call-options';
import type { CallSite, Topology } from '../scenario/topology';
import { Balancer, type BalancerPort } from './balancer';
import { Breaker } from './breaker';
import { budgetOf } from './budget';
import type { Connections } from './connections';
import { Hedge } from './hedge';
import type { Link } from './link';
import { Route } from './route';
import { StickyConnections } from './sticky';

/**
 * Builds the route of each client and step that calls. Routes of one link that give an option the same value share its
 * state, so two steps with `connections: 4` have four between them.
 */
export class RouteBuilder {
  readonly links = new Map<string, Link>();
  private readonly timeouts: Timeouts;
  private readonly deadlines: Timeouts;
  private readonly states = new Map<string, unknown>();

  constructor(
    private readonly topology: Topology,
    private readonly fleet: Fleet,
    private readonly connections: Connections,
    private readonly port: BalancerPort,
    { events, timers }: Kernel,
  ) {
    this.timeouts = new Timeouts(events, timers, Event.Timeout, topology.sites.length);
    this.deadlines = new Timeouts(events, timers, Event.Deadline, topology.sites.length);
  }

  routeOf(written: CallKeys): Route {
    const site = this.topology.siteOf(written);
    const { policy, view, locality, slowStart, sticky, connections, hedge, budget, breaker, timeout, deadline } =
      site.options;
    const [key, link] = this.linkOf(site);
    const { service, callers } = link;
    const shared = <State>(options: object, create: () => State): State => {
      const own = `${key} ${JSON.stringify(options)}`;
      if (!this.states.has(own)) this.states.set(own, create());
      return this.states.get(own) as State;
    };
    if (view === 'own') link.unanswered ??= new Int32Array(callers.count * service.replicas.length);
    return new Route(link, site.to, site.options, {
      balancer: shared({ policy, view, locality, slowStart }, () => new Balancer(this.port, link, site.options)),
      connections:
        connections === Infinity
          ? null
          : shared({ connections }, () => this.connections.open(connections, callers.count)),
      // Each endpoint has percentiles of its own.
      hedge: hedge ? shared({ hedge, name: site.to.name }, () => new Hedge(hedge, callers.count)) : null,
      budget: budget ? shared({ budget }, () => budgetOf(budget, callers.count)) : null,
      breaker: breaker
        ? shared({ breaker }, () => new Breaker(breaker, this.port.clock, service, callers.count))
        : null,
      sticky:
        sticky === undefined || sticky === false
          ? null
          : shared({ sticky }, () => new StickyConnections(this.port.clock, sticky === true ? Infinity : sticky)),
      timeout: timeout ? this.timeouts.ofLength(timeout) : null,
      deadline: deadline ? this.deadlines.ofLength(deadline) : null,
      zoneRosters: locality === 'zone' ? this.fleet.zoneRostersOf(service) : null,
    });
  }

  private linkOf(site: CallSite): [key: string, link: Link] {
    const { topology, fleet, links } = this;
    const { from, to } = site;
    const isClient = typeof from === 'number';
    const { name } = isClient ? topology.options.clients[from] : fleet.services[from.service];
    const key = JSON.stringify([isClient, to.service, name]);
    const callers = { name, count: topology.callersAt(site), isClient };
    const link = links.get(key) ?? { callers, service: fleet.services[to.service], unanswered: null, attempts: 0 };
    links.set(key, link);
    return [key, link];
  }
}
