import type { Model, RunContext } from '../../model';
import { Population } from '../../recording/population';
import type { Scope } from '../../result';
import { Chronicler } from './replay/chronicler';
import { Narrator } from './replay/narrator';
import type { Witness } from './replay/witness';
import { SERVICES_CHARTS, SERVICES_FIELDS, SERVICES_METRICS, SERVICES_SIGNALS } from './results/declarations';
import { SERVICES_REVISIONS } from './revisions';
import { inheritedFromCallers } from './scenario/call-options';
import { checkServices } from './scenario/check';
import { Layout, possibleReplicas } from './scenario/layout';
import { type ServicesOptions, servicesOptions } from './scenario/options';
import { outlineServices } from './scenario/outline';
import { System } from './system';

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

function witnessOf({ events, observer, journeys }: RunContext): Witness | null {
  if (journeys) return new Chronicler(events, journeys);
  return observer ? new Narrator(events, observer) : null;
}

export const servicesModel: Model<ServicesOptions> = {
  schema: servicesOptions,
  check: checkServices,
  outline: outlineServices,
  nodes: replicasOf,
  hasVisits: true,
  defaultWindowNs,
  start: (options, context) => new System(options, context, witnessOf(context)),
  tellsJourneys: true,
  policies: (options) => new Layout(options).sites.map((site) => site.options.policy),
  noun: 'request',
  inherits: inheritedFromCallers,
  signals: Object.values(SERVICES_SIGNALS),
  charts: SERVICES_CHARTS,
  metrics: SERVICES_METRICS,
  fields: SERVICES_FIELDS,
  lists: { clients: 'client', services: 'service' },
  scopes: { kinds: ['client', 'service'], of: scopesOf },
  traceOwners: [
    { key: 'clients', replaces: {}, keepsFailures: (settings) => JSON.stringify(settings).includes('"fail":"trace"') },
  ],
  revisions: SERVICES_REVISIONS,
};
