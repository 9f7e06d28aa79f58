import { COUNTERS } from '../../metrics';
import type { Model } from '../../model';
import { Population } from '../../recording/population';
import { CPU } from '../../resources';
import type { Scope } from '../../result';
import { CLIENTS, SERVICES } from '../../scope-kinds';
import { WAITING } from '../../timings';
import { SERVICES_CHARTS, SERVICES_FIELDS, SERVICES_METRICS, SERVICES_SIGNALS } from './results/declarations';
import { SERVICES_REVISIONS } from './revisions';
import { inheritedFromCallers } from './scenario/call-options';
import { checkServices } from './scenario/check';
import { Topology, possibleReplicas } from './scenario/topology';
import { type ServicesOptions, servicesOptions } from './scenario/options';
import { outlineServices } from './scenario/outline';
import { System } from './system';
import { servicesTheory } from './theory/theory';

function replicasOf({ services }: ServicesOptions): Population {
  return new Population(
    services.map((service) => {
      const count = possibleReplicas(service);
      return { name: count === 1 ? `${service.name}-0` : service.name, count };
    }),
  );
}

function scopesOf({ clients, services }: ServicesOptions): Scope[] {
  let end = 0;
  return [
    ...clients.map(({ name }) => ({ kind: 'client', name })),
    ...services.map((service) => {
      const count = possibleReplicas(service);
      return { kind: 'service', name: service.name, nodes: { first: (end += count) - count, count } };
    }),
  ];
}

function defaultWindowNs({ faults, clients, duration, warmup }: ServicesOptions): number | undefined {
  const changes = faults?.length || clients.some(({ profile }) => profile?.length);
  return changes ? Math.min(1e9, Math.ceil((duration - warmup) / 10)) : undefined;
}

export const servicesModel: Model<ServicesOptions> = {
  schema: servicesOptions,
  check: checkServices,
  outline: outlineServices,
  nodes: replicasOf,
  defaultWindowNs,
  start: (options, context) => new System(options, context),
  policies: (options) => new Topology(options).sites.map((site) => site.options.policy),
  theory: servicesTheory,
  noun: 'request',
  inherits: inheritedFromCallers,
  timings: [WAITING],
  resources: [CPU],
  counters: [COUNTERS.messages, COUNTERS.retries, COUNTERS.crashes],
  signals: Object.values(SERVICES_SIGNALS),
  charts: SERVICES_CHARTS,
  metrics: SERVICES_METRICS,
  fields: SERVICES_FIELDS,
  lists: { clients: 'client', services: 'service' },
  scopes: { kinds: [CLIENTS, SERVICES], of: scopesOf },
  traceOwners: [
    { key: 'clients', replaces: {}, keepsFailures: (settings) => JSON.stringify(settings).includes('"fail":"trace"') },
  ],
  revisions: SERVICES_REVISIONS,
};
