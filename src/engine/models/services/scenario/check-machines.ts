// Checks of hosts, CPU limits, pauses and deploys.
import { sum } from 'd3-array';
import { error, type Finding, type Path, warning } from '../../../findings';
import { quoted, suggestion } from '../../../options';
import { meanOf } from '../../../quantities/distribution';
import { clampingWarnings } from '../../../quantities/distribution-options';
import { formatQuantity } from '../../../quantities/units';
import { SERVICES_LIMITS } from '../limits';
import { DEFAULT_PERIOD_NS, type HostOptions } from './cpu-options';
import type { DeployOptions } from './deploy-options';
import { overLimit } from './forms';
import type { ServicesOptions } from './options';
import { hostOf, initialPlacement, replicaGroupsOf } from './replicas';
import type { ServiceOptions } from './service-options';
import type { Topology } from './topology';

const time = (ns: number): string => formatQuantity('time', ns, 3);
const rounded = (cores: number): number => Number(cores.toPrecision(4));

export function checkMachines(topology: Topology): Finding[] {
  const { options } = topology;
  const { hosts = [], services, deploys = [] } = options;
  const machines = sum(hosts, ({ count }) => count);
  if (machines > SERVICES_LIMITS.hosts) return overLimit(['hosts'], machines, SERVICES_LIMITS.hosts, 'machines');
  const placement = initialPlacement(options);
  return [
    ...hosts.flatMap((host, index) => checkHost(host, ['hosts', index], options, placement)),
    ...services.flatMap((service, index) => {
      const usesCpu = topology.steps.some(({ step, endpoint }) => step.cpu && endpoint.service === index);
      const path = ['services', index];
      return [...checkCpu(service, path, options), ...checkStops(service, path, usesCpu)];
    }),
    ...deploys.flatMap((deploy, index) => checkDeploy(deploy, ['deploys', index], options)),
  ];
}

function checkHost(host: HostOptions, path: Path, { services }: ServicesOptions, placement: number[][]): Finding[] {
  if (!services.some((service) => service.host === host.name))
    return [
      error(
        [...path, 'name'],
        `no service runs on ${quoted(host.name)}; give one \`host: ${host.name}\`, or remove it`,
      ),
    ];
  const mostOf = (key: 'request' | 'idle'): number => {
    const sums = new Float64Array(host.count);
    services.forEach((service, index) => {
      if (service.host === host.name) for (const machine of placement[index]) sums[machine] += service.cpu?.[key] ?? 0;
    });
    return rounded(Math.max(...sums));
  };
  const [requested, idle] = [mostOf('request'), mostOf('idle')];
  const onOne = `of the replicas on one machine of ${quoted(host.name)} come to`;
  if (idle >= host.cores)
    return [
      error([...path, 'cores'], `the \`cpu.idle\` ${onOne} ${idle} cores, which leaves none for work; add cores`),
    ];
  const message = `the requests ${onOne} ${requested} cores, and it has ${host.cores}; Kubernetes would leave some pending, while here they all run and share it`;
  return requested > host.cores ? [warning([...path, 'cores'], message)] : [];
}

function checkCpu(service: ServiceOptions, path: Path, options: ServicesOptions): Finding[] {
  const { host, cpu = {} } = service;
  const { request = 0, limit, period = DEFAULT_PERIOD_NS, idle = 0 } = cpu;
  const at = (key: string): Path => [...path, 'cpu', key];
  if (host !== undefined && !hostOf(service, options)) {
    const names = options.hosts?.map(({ name }) => name);
    const fix = names?.length
      ? suggestion(host, names)
      : `add \`hosts: [{ name: ${host}, cores: 4 }]\` at the top level`;
    return [error([...path, 'host'], `no entry of \`hosts\` is named ${quoted(host)}; ${fix}`)];
  }
  const findings = (['period', 'burst'] as const)
    .filter((key) => cpu[key] !== undefined && limit === undefined)
    .map((key) => error(at(key), `\`${key}\` does nothing without a \`limit\`; add one, or remove it`));
  const least = Math.min(...new Set(replicaGroupsOf(service, options).map(({ capacity }) => capacity)));
  if (idle >= least)
    findings.push(error(at('idle'), `\`idle\` takes all of the ${least} cores that a replica can use; lower it`));
  else if (limit !== undefined && (limit - idle) * period < 1000)
    findings.push(error(at('limit'), 'this leaves under `1us` of CPU time in each period; raise `limit` or `period`'));
  const { cores = Infinity } = hostOf(service, options) ?? {};
  if (limit !== undefined && limit > cores)
    findings.push(
      warning(
        at('limit'),
        `its host has only ${cores} cores, so this is never reached; for thousandths, write \`${limit}m\``,
      ),
    );
  if (request > (limit ?? Infinity))
    findings.push(error(at('request'), '`request` cannot be above `limit`, as in Kubernetes; lower it'));
  return findings;
}

function checkStops(service: ServiceOptions, path: Path, usesCpu: boolean): Finding[] {
  const { pauses } = service;
  const idleKeys = (['pauses', 'coldStart'] as const).filter(
    (key) => service[key] && !usesCpu && !(key === 'coldStart' && service.batching),
  );
  return [
    ...idleKeys.map((key) =>
      error([...path, key], `\`${key}\` only slows \`cpu\` steps, and this service has none; add one`),
    ),
    ...(['every', 'perCpu', 'for'] as const).flatMap((key) => {
      const times = pauses?.[key];
      return times && meanOf(times) < 1
        ? error([...path, 'pauses', key], 'must be above 0')
        : clampingWarnings(times, 'time', [...path, 'pauses', key]);
    }),
  ];
}

function checkDeploy(deploy: DeployOptions, path: Path, { services, duration }: ServicesOptions): Finding[] {
  const { at, surge, unavailable, preStop, grace } = deploy;
  const service = services.find(({ name }) => name === deploy.service);
  if (!service) {
    const fix = suggestion(
      deploy.service,
      services.map(({ name }) => name),
    );
    return [error([...path, 'service'], `no service is named ${quoted(deploy.service)}; ${fix}`)];
  }
  if ([surge, unavailable].every((bound) => (typeof bound === 'number' ? bound : bound.share) === 0))
    return [
      error(
        [...path, 'surge'],
        'with no `surge` and none `unavailable`, no replica can be replaced; raise one of them',
      ),
    ];
  if (at >= duration)
    return [warning([...path, 'at'], 'this is not before `duration`, so the deploy never begins; lower it')];
  const key = preStop <= grace ? 'preStop' : 'grace';
  if (deploy[key] >= service.healthCheck) return [];
  const message =
    `callers go on choosing an old replica for the \`healthCheck\` of ${time(service.healthCheck)}, but it refuses them ` +
    `${deploy[key] > 0 ? `after ${time(deploy[key])}` : 'at once'}, so attempts will fail; make \`${key}\` at least ${time(service.healthCheck)}`;
  return [warning([...path, key], message)];
}
