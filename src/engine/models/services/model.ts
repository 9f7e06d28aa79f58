import { COUNTERS } from '../../metrics';
import type { Model } from '../../model';
import { Population } from '../../recording/population';
import { CPU } from '../../resources';
import type { Scope } from '../../result';
import { CLIENTS, HOSTS, QUEUES, SERVICES } from '../../scope-kinds';
import { FIRST_TOKEN, LAG, TOKEN_GAP, WAITING } from '../../timings';
import { SERVICES_CHARTS, SERVICES_FIELDS, SERVICES_METRICS, SERVICES_SIGNALS } from './results/declarations';
import { SERVICES_REVISIONS } from './revisions';
import { impliedAmounts, SERVICES_AMOUNTS } from './scenario/amounts';
import { inheritedFromCallers } from './scenario/call-options';
import { checkServices } from './scenario/check';
import { numberedReplicas } from './scenario/replicas';
import { Topology } from './scenario/topology';
import { type ServicesOptions, servicesOptions } from './scenario/options';
import { outlineServices } from './scenario/outline';
import { System } from './system';
import { servicesTheory } from './theory/theory';

function replicasOf(options: ServicesOptions): Population {
  return new Population(
    options.services.map((service) => {
      const count = numberedReplicas(service, options);
      return { name: count === 1 ? `${service.name}-0` : service.name, count };
    }),
  );
}

function scopesOf(options: ServicesOptions): Scope[] {
  const { clients, services, hosts = [], queues = [] } = options;
  let end = 0;
  return [
    ...clients.map(({ name }) => ({ kind: 'client', name })),
    ...services.map((service) => {
      const count = numberedReplicas(service, options);
      return { kind: 'service', name: service.name, nodes: { first: (end += count) - count, count } };
    }),
    ...hosts.flatMap(({ name, count }) =>
      Array.from({ length: count }, (_, number) => ({ kind: 'host', name: `${name}-${number}` })),
    ),
    ...queues.map(({ name }) => ({ kind: 'queue', name })),
  ];
}

function defaultWindowNs({ faults, deploys, clients, duration, warmup }: ServicesOptions): number | undefined {
  const changes = faults?.length || deploys?.length || clients.some(({ profile }) => profile?.length);
  return changes ? Math.min(1e9, Math.ceil((duration - warmup) / 10)) : undefined;
}

export const servicesModel: Model<ServicesOptions> = {
  schema: servicesOptions,
  check: checkServices,
  outline: outlineServices,
  nodes: replicasOf,
  defaultWindowNs,
  start: (options, context) => new System(options, context),
  policies: (options) => new Topology(options).sites.flatMap((site) => (site.queue ? [] : site.options.policy)),
  theory: servicesTheory,
  amounts: SERVICES_AMOUNTS,
  impliedAmounts,
  noun: 'request',
  inherits: inheritedFromCallers,
  timings: [WAITING, LAG, FIRST_TOKEN, TOKEN_GAP],
  resources: [CPU],
  counters: [COUNTERS.messages, COUNTERS.retries, COUNTERS.crashes],
  signals: Object.values(SERVICES_SIGNALS),
  charts: SERVICES_CHARTS,
  metrics: SERVICES_METRICS,
  fields: SERVICES_FIELDS,
  lists: { clients: 'client', services: 'service', hosts: 'host', queues: 'queue' },
  scopes: { kinds: [CLIENTS, SERVICES, HOSTS, QUEUES], of: scopesOf },
  traceOwners: [
    { key: 'clients', replaces: {}, keepsFailures: (settings) => JSON.stringify(settings).includes('"fail":"trace"') },
  ],
  revisions: SERVICES_REVISIONS,
};
