import { meanOf } from '../../../quantities/distribution';
import type { MissShare } from './flows';
import { replicaGroupsOf } from './replicas';
import { type Endpoint, innerSteps, type PlacedStep, type Topology } from './topology';
import type { StepOptions } from './step-options';

/** Each round follows loops and calls to earlier endpoints one step further. */
const MAX_ROUNDS = 100;

export interface UnloadedTimes {
  /** By endpoint. */
  visitsNs: Float64Array;
  /** Of one run of a step, which is how long its `hold` lasts. */
  heldNs(placed: PlacedStep): number;
}

/** About how long things take if nothing has to queue. Steps at once count with their longest mean. */
export function unloadedTimesOf(
  topology: Topology,
  missShare: MissShare,
  traceCpuNs: (endpoint: Endpoint) => number,
  generateNs: (endpoint: Endpoint) => number,
): UnloadedTimes {
  const { services, network } = topology.options;
  const timesNs = new Float64Array(topology.endpoints.length);
  const speeds = services.map((service) =>
    replicaGroupsOf(service, topology.options).reduce((most, { speed }) => Math.max(most, speed), 0),
  );
  const missShares = new Map(
    topology.steps.map(({ step, endpoint }) => [step, step.cache ? missShare(step, endpoint) : 1]),
  );
  const scales = new Map(topology.steps.map(({ step, scale }) => [step, scale]));
  const part = (share: number, ns: number): number => (share === 0 ? 0 : share * ns);

  function onceNs(step: StepOptions, endpoint: Endpoint): number {
    const { cpu, wait, call, parallel, oneOf, need } = step;
    const scale = scales.get(step) ?? 1;
    if (cpu) return (scale * (cpu === 'trace' ? traceCpuNs(endpoint) : meanOf(cpu))) / speeds[endpoint.service];
    if (wait) return scale * meanOf(wait);
    if (step.generate) return generateNs(endpoint) / speeds[endpoint.service];
    if (call !== undefined) {
      const { to, options } = topology.siteOf(step);
      const tripNs = 2 * meanOf(network.latency) + timesNs[to.index];
      return step.await === false ? 0 : Math.min(tripNs, options.timeout ?? Infinity, options.deadline ?? Infinity);
    }
    const [inner] = innerSteps(step);
    const eachNs = inner.map((each) => stepNs(each, endpoint));
    if (parallel) return eachNs.sort((a, b) => a - b)[(need ?? eachNs.length) - 1];
    const totalWeight = inner.reduce((total, { weight = 1 }) => total + weight, 0);
    const shareOf = (at: number): number =>
      oneOf ? (inner[at].weight ?? 1) / totalWeight : (missShares.get(step) ?? 1);
    return eachNs.reduce((total, ns, at) => total + part(shareOf(at), ns), 0);
  }

  function stepNs(step: StepOptions, endpoint: Endpoint): number {
    const { chance = 1, times, atOnce = 1 } = step;
    const count = times ? meanOf(times) : 1;
    return part(chance * Math.max(Math.min(1, count), count / atOnce), onceNs(step, endpoint));
  }

  for (let round = 0, hasChanged = true; hasChanged && round < MAX_ROUNDS; round++) {
    hasChanged = false;
    for (const endpoint of topology.endpoints.toReversed()) {
      const timeNs = endpoint.steps.reduce((total, step) => total + stepNs(step, endpoint), 0);
      hasChanged ||= timeNs > timesNs[endpoint.index] * (1 + 1e-6);
      timesNs[endpoint.index] = timeNs;
    }
  }
  return { visitsNs: timesNs, heldNs: ({ step, endpoint }) => onceNs(step, endpoint) };
}
