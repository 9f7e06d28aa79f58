// What the names in a scenario stand for.
import { meanOf } from '../../../quantities/distribution';
import type { Path } from '../../../findings';
import { quoted, suggestion } from '../../../options';
import { type CallKeys, type CallOptions, callOptionsOf } from './call-options';
import type { FaultOptions, ServicesOptions } from './options';
import type { QueueOptions } from './queue-options';
import { numberedReplicas } from './replicas';
import type { ServiceOptions } from './service-options';
import type { StepOptions } from './step-options';

export interface Endpoint {
  /** Among those of all services. */
  index: number;
  service: number;
  /** As a call names it. */
  name: string;
  steps: StepOptions[];
  /** Of its list of steps. */
  path: Path;
}

/** A client or a step that calls, or a step that publishes, which leads to its queue's consumer. */
export interface CallSite {
  path: Path;
  /** The client's number, or the endpoint that the step belongs to. */
  from: number | Endpoint;
  to: Endpoint;
  written: CallKeys & Pick<StepOptions, 'call' | 'publish' | 'to' | 'await'>;
  /** A step that publishes has the defaults, whatever the consumer's `callers` says. */
  options: CallOptions;
  queue?: QueueOptions;
  isAwaited: boolean;
}

export interface PlacedStep {
  step: StepOptions;
  path: Path;
  endpoint: Endpoint;
  /** 1 for a step of the endpoint's own list. */
  depth: number;
  /** The mean of its own `scale`, and of those around it. */
  scale: number;
  /** The pools that are held while it runs, from the outermost to its own. */
  holds: readonly string[];
}

/** The steps inside a step, and their path from it. */
export function innerSteps(step: StepOptions): [StepOptions[], Path] {
  if (step.cache) return [step.cache.miss, ['cache', 'miss']];
  const key = (['parallel', 'oneOf'] as const).find((each) => step[each]) ?? 'steps';
  return [step[key] ?? [], [key]];
}

export class Topology {
  readonly endpoints: Endpoint[] = [];
  /** At every depth. */
  readonly steps: PlacedStep[] = [];
  /** Those whose target exists. */
  readonly sites: CallSite[] = [];
  private readonly targets = new Map<string, Endpoint>();
  private readonly serviceNumbers: Map<string, number>;
  private readonly siteByWritten = new Map<CallKeys, CallSite>();

  constructor(readonly options: ServicesOptions) {
    const { clients, services } = options;
    this.serviceNumbers = new Map(services.map(({ name }, index) => [name, index]));
    services.forEach((service, index) => this.addEndpoints(service, index));
    for (const endpoint of this.endpoints) this.addSteps(endpoint.steps, endpoint.path, endpoint, 1);
    clients.forEach((client, index) => this.addSite(client, ['clients', index], index));
    for (const { step, path, endpoint } of this.steps) this.addSite(step, path, endpoint);
  }

  /** For a client or a step of a valid scenario that has `call` or `publish`. */
  siteOf(written: CallKeys): CallSite {
    return this.siteByWritten.get(written) as CallSite;
  }

  /** For a valid scenario. */
  consumerOf({ consumer }: QueueOptions): Endpoint {
    return this.targets.get(consumer) as Endpoint;
  }

  /** What is wrong with the value of a `call` or `consumer`, if anything. */
  problemWith(target: string): string | undefined {
    if (this.targets.has(target)) return undefined;
    const { services, queues } = this.options;
    const stem = services.findLastIndex(({ name }) => target === name || target.startsWith(`${name}.`));
    const names = this.endpoints.filter(({ service }) => service === stem).map(({ name }) => name);
    if (stem < 0 && queues?.some(({ name }) => name === target))
      return `${quoted(target)} is a queue, and no service; only the step \`publish\` takes a queue`;
    if (stem < 0) return `no service is named ${quoted(target)}; ${suggestion(target, [...this.targets.keys()])}`;
    if (target === services[stem].name) {
      return `${quoted(target)} has several endpoints; use one of ${names.slice(0, 20).join(', ')}`;
    }
    if (!services[stem].endpoints) return `there is no endpoint ${quoted(target)}; did you mean ${quoted(names[0])}?`;
    return `there is no endpoint ${quoted(target)}; ${suggestion(target, names)}`;
  }

  /** The service and the number of the replica that a name such as `web-0` stands for. */
  replicaNamed(name: string): { service: number; replica: number } | undefined {
    const [, stem, number] = /^(.*)-(0|[1-9]\d*)$/.exec(name) ?? [];
    const service = this.serviceNumbers.get(stem);
    const exists =
      service !== undefined && Number(number) < numberedReplicas(this.options.services[service], this.options);
    return exists ? { service, replica: Number(number) } : undefined;
  }

  /** The machines that a name such as `node-1` or `node` stands for. `first` counts over all groups. */
  machinesNamed(name: string): { group: string; first: number; count: number } | undefined {
    const [, stem, number] = /^(.*)-(0|[1-9]\d*)$/.exec(name) ?? [];
    let first = 0;
    for (const { name: group, count } of this.options.hosts ?? []) {
      if (group === name) return { group, first, count };
      if (group === stem && Number(number) < count) return { group, first: first + Number(number), count: 1 };
      first += count;
    }
    return undefined;
  }

  /** The replicas that a fault may strike: in each service, every `stride`-th from `first`. */
  placesOf({ node, zone, host }: FaultOptions): { service: number; first: number; stride: number; count: number }[] {
    const { services, zones = [] } = this.options;
    const from = (service: number, first: number, stride: number): ReturnType<Topology['placesOf']>[number] => ({
      service,
      first,
      stride,
      count: Math.max(0, Math.ceil((numberedReplicas(services[service], this.options) - first) / stride)),
    });
    if (host !== undefined) {
      const group = this.machinesNamed(host)?.group;
      return services.flatMap((each, service) =>
        group !== undefined && each.host === group ? from(service, 0, 1) : [],
      );
    }
    if (node === undefined) {
      const first = zones.indexOf(zone ?? '');
      return first < 0 ? [] : services.map((_, service) => from(service, first, zones.length));
    }
    const service = this.serviceNumbers.get(node);
    if (service !== undefined) return [from(service, 0, 1)];
    const named = this.replicaNamed(node);
    return named ? [{ service: named.service, first: named.replica, stride: 1, count: 1 }] : [];
  }

  /** How many callers share a site's options. */
  callersAt({ from }: CallSite): number {
    const { clients, services } = this.options;
    return typeof from === 'number' ? clients[from].count : numberedReplicas(services[from.service], this.options);
  }

  /** Where an option that holds at a site is written: there, or in the `callers` of its service. */
  pathOf(site: CallSite, key: keyof CallKeys): Path {
    return site.written[key] === undefined ? ['services', site.to.service, 'callers', key] : [...site.path, key];
  }

  private addEndpoints({ name, steps, endpoints }: ServiceOptions, service: number): void {
    const lists: [string, StepOptions[], Path][] = endpoints
      ? Object.entries(endpoints).map(([key, list]) => [`${name}.${key}`, list, ['endpoints', key]])
      : [[name, steps ?? [{ generate: true }], ['steps']]];
    for (const [target, list, path] of lists) {
      const endpoint = {
        index: this.endpoints.length,
        service,
        name: target,
        steps: list,
        path: ['services', service, ...path],
      };
      this.endpoints.push(endpoint);
      this.targets.set(target, endpoint);
      if (lists.length === 1) this.targets.set(name, endpoint);
    }
  }

  private addSteps(
    steps: StepOptions[],
    listPath: Path,
    endpoint: Endpoint,
    depth: number,
    outer: Pick<PlacedStep, 'scale' | 'holds'> = { scale: 1, holds: [] },
  ): void {
    steps.forEach((step, index) => {
      const path = [...listPath, index];
      const [inner, keys] = innerSteps(step);
      const scale = outer.scale * (step.scale ? meanOf(step.scale) : 1);
      const holds = step.hold === undefined ? outer.holds : [...outer.holds, step.hold];
      this.steps.push({ step, path, endpoint, depth, scale, holds });
      this.addSteps(inner, [...path, ...keys], endpoint, depth + 1, { scale, holds });
    });
  }

  private addSite(written: CallSite['written'], path: Path, from: CallSite['from']): void {
    const queue =
      written.publish === undefined ? undefined : this.options.queues?.find(({ name }) => name === written.publish);
    const target = queue?.consumer ?? written.call;
    const to = target === undefined ? undefined : this.targets.get(target);
    if (!to) return;
    const site = {
      path,
      from,
      to,
      written,
      options: queue ? callOptionsOf({}) : callOptionsOf(written, this.options.services[to.service].callers),
      queue,
      isAwaited: !queue && written.await !== false,
    };
    this.sites.push(site);
    this.siteByWritten.set(written, site);
  }
}
