import { error, type Finding, warning } from '../../../findings';
import { quoted } from '../../../options';
import { clampingWarnings } from '../../../quantities/distribution-options';
import { SERVICES_LIMITS } from '../limits';
import { sumOf } from '../results/tally';
import { checkServing } from '../serving/check';
import { checkCalls } from './check-calls';
import { checkClients, checkClosedLoops } from './check-clients';
import { checkFaults } from './check-faults';
import { checkMachines } from './check-machines';
import { checkPools } from './check-pools';
import { checkQueues } from './check-queues';
import { checkSteps } from './check-steps';
import { Demand } from './demand';
import { Flows } from './flows';
import { overLimit } from './forms';
import { initialReplicas, numberedReplicas, replicaGroupsOf } from './replicas';
import { Topology } from './topology';
import { callBackTo } from './loops';
import { classicMistakes } from './mistakes';
import type { ServicesOptions } from './options';
import type { ServiceOptions } from './service-options';

const hasError = (findings: Finding[]): boolean => findings.some(({ severity }) => severity === 'error');

export function checkServices(options: ServicesOptions): Finding[] {
  const topology = new Topology(options);
  const sizes = checkSizes(topology);
  if (sizes.length > 0) return sizes;
  const findings = [
    ...checkNames(topology),
    ...checkClients(topology),
    ...options.services.flatMap((service, index) => checkService(topology, service, index)),
    ...checkMachines(topology),
    ...checkSteps(topology),
    ...checkCalls(topology),
    ...checkQueues(topology),
    ...checkPools(topology),
    ...checkServing(topology),
    ...checkFaults(topology),
    ...checkNetwork(options),
  ];
  if (!hasError(findings)) findings.push(...checkLoops(topology));
  if (hasError(findings)) return findings;
  const demand = new Demand(topology);
  const loops = checkClosedLoops(topology, demand);
  return [...findings, ...(hasError(loops) ? loops : classicMistakes(topology, demand))];
}

function checkSizes({ options, endpoints, steps }: Topology): Finding[] {
  const { clients, services } = options;
  return [
    ...overLimit(['clients'], clients.length, SERVICES_LIMITS.clients, 'clients'),
    ...overLimit(
      ['clients'],
      sumOf(clients, ({ users = 0 }) => users),
      SERVICES_LIMITS.users,
      'users',
    ),
    ...overLimit(
      ['services'],
      sumOf(services, (service) => numberedReplicas(service, options)),
      SERVICES_LIMITS.replicas,
      'replicas',
    ),
    ...overLimit(['services'], endpoints.length, SERVICES_LIMITS.endpoints, 'endpoints'),
    ...overLimit(['services'], steps.length, SERVICES_LIMITS.steps, 'steps'),
  ];
}

function checkNames(topology: Topology): Finding[] {
  const { clients, services, zones = [], hosts = [], queues = [] } = topology.options;
  const twice = (key: string, names: string[], last: string[]): Finding[] =>
    names.flatMap((name, index) =>
      names.indexOf(name) < index
        ? error([key, index, ...last], `the name ${quoted(name)} is used twice; give each entry of \`${key}\` its own`)
        : [],
    );
  const [clientNames, serviceNames] = [clients, services].map((list) => list.map(({ name }) => name));
  return [
    ...twice('clients', clientNames, ['name']),
    ...twice('services', serviceNames, ['name']),
    ...twice(
      'hosts',
      hosts.map(({ name }) => name),
      ['name'],
    ),
    ...hosts.flatMap(({ name }, index) =>
      !hosts.some((other) => name.replace(/-\d+$/, '') === other.name && name !== other.name)
        ? []
        : error(['hosts', index, 'name'], `${quoted(name)} also names a machine of another entry; change it`),
    ),
    ...twice(
      'queues',
      queues.map(({ name }) => name),
      ['name'],
    ),
    ...twice('zones', zones, []),
    ...serviceNames.flatMap((name, index) => {
      const isAnEndpoint = topology.endpoints.some((each) => each.name === name && serviceNames[each.service] !== name);
      const other = topology.replicaNamed(name) ? 'a replica' : isAnEndpoint && 'an endpoint';
      return other
        ? error(['services', index, 'name'], `${quoted(name)} also names ${other} of another service; change it`)
        : [];
    }),
  ];
}

function checkService(topology: Topology, service: ServiceOptions, index: number): Finding[] {
  const { autoscale, maxWait, replicas, batching } = service;
  const target = autoscale?.target;
  const at = (key: keyof ServiceOptions): Finding['path'] => ['services', index, key];
  const findings: Finding[] = [];
  const needsCpu = (['maxWait', 'autoscale'] as const).filter(
    (key) => !batching && { maxWait, autoscale: target }[key] !== undefined,
  );
  const computes = (): boolean => topology.steps.some(({ step, endpoint }) => step.cpu && endpoint.service === index);
  if (needsCpu.length > 0 && !computes()) {
    const isConsumer = topology.sites.some(({ to, queue }) => queue && to.service === index);
    for (const key of needsCpu) {
      const fix =
        key === 'autoscale' && isConsumer ? 'give it a `backlog` in place of its `target`' : 'add a `cpu` step';
      findings.push(warning(at(key), `\`${key}\` goes by the cores, which no step here uses; ${fix}`));
    }
  }
  if (service.queueTimeout !== undefined && service.threads === Infinity) {
    const message =
      '`queueTimeout` limits the wait for a thread, and `threads` are unlimited; set them, or use `maxWait`';
    findings.push(error(at('queueTimeout'), message));
  }
  if (!autoscale || (batching && target !== undefined && !computes())) return findings;
  const groups = replicaGroupsOf(service, topology.options);
  const count = initialReplicas(service);
  if (typeof replicas !== 'number' && groups.length > 1) {
    findings.push(error(at('replicas'), '`autoscale` needs replicas that are alike; make `replicas` a number'));
  } else if (target !== undefined && target > 1 && service.cpu?.request === undefined) {
    const message = '`target` can be above 1 only as a share of a `cpu.request`; add one, or lower it';
    findings.push(error([...at('autoscale'), 'target'], message));
  } else if (target !== undefined && target >= 10) {
    const message = `this is ${target} times the request; for ${target}%, write \`${target / 100}\``;
    findings.push(warning([...at('autoscale'), 'target'], message));
  } else if (target !== undefined && (service.cpu?.request ?? groups[0].capacity) === Infinity) {
    findings.push(
      error(
        at('cores'),
        '`autoscale` needs a number of `cores` or a `cpu.request`, since it goes by their utilization',
      ),
    );
  } else if (count < autoscale.min || count > autoscale.max) {
    const message = `the service starts with ${count} \`replicas\`, outside the autoscaler's ${autoscale.min} to ${autoscale.max}; start within them`;
    findings.push(warning(at('replicas'), message));
  }
  return findings;
}

function checkNetwork({ network, zones }: ServicesOptions): Finding[] {
  const isIdle = network.crossZone !== undefined && zones === undefined;
  return [
    ...(isIdle
      ? [warning(['network', 'crossZone'], '`crossZone` has no effect without zones; add `zones: [a, b]`')]
      : []),
    ...clampingWarnings(network.latency, 'time', ['network', 'latency']),
    ...clampingWarnings(network.crossZone, 'time', ['network', 'crossZone']),
  ];
}

/** Caches count as cold, since a loop through a miss never gets to store its key. */
function checkLoops(topology: Topology): Finding[] {
  const { endless } = new Flows(topology, () => 1);
  if (!endless) return [];
  const site = callBackTo(topology, endless);
  const message =
    `this ${site?.queue ? 'message' : 'call'} closes an endless loop: each visit to ${quoted(endless.name)} leads to at least one more; ` +
    'put it behind a `chance` that is low enough, such as `chance: 0.3`';
  return [error(site ? [...site.path, site.queue ? 'publish' : 'call'] : endless.path, message)];
}
