import { isIdeal } from './nodes/network';
import { arrivalsPerSecond } from './scenario/capacity';
import type { ClusterOptions } from './scenario/options';
import { meanOf, meanSquareOf } from '../../quantities/distribution';
import { erlangTail, waitFactor } from '../../theory/erlang';
import { formula, hasOnly, isStable, type Theory } from '../../theory/formula';

/** Only a timeout retries. */
const WORKLOAD_KEYS = ['rate', 'load', 'gap', 'cpu', 'io', 'payload', 'retries'];

/** For a cluster that is exactly a stable M/M/1, M/M/c or M/G/1 queue. */
export function clusterTheory(scenario: ClusterOptions): Theory | undefined {
  const { nodes, workload, timeSlice, dispatcher, faults = [] } = scenario;
  const [{ count, cores, speed, overhead, queueLimit }] = nodes;
  const isPlain =
    nodes.length === 1 &&
    count === 1 &&
    queueLimit === undefined &&
    timeSlice === undefined &&
    faults.length === 0 &&
    isIdeal(dispatcher.network) &&
    meanOf(workload.io) === 0 &&
    (workload.gap?.type ?? 'exponential') === 'exponential' &&
    hasOnly(workload, WORKLOAD_KEYS);
  if (!isPlain) return undefined;

  const rate = arrivalsPerSecond(scenario);
  const service = (meanOf(workload.cpu) + overhead) / speed / 1e9;
  const load = (rate * service) / cores;
  if (!(load > 0 && isStable(load))) return undefined;
  const withWait = (name: string, wait: number, tail?: Theory['tail']): Theory =>
    formula(name, { mean: service + wait, cpuQueue: rate * wait, cpuUtilization: load, throughput: rate }, tail);

  if (workload.cpu.type === 'exponential' && overhead === 0)
    return withWait(`M/M/${cores}`, service * waitFactor(cores, load), erlangTail(cores, load, service));
  const meanSquare =
    (meanSquareOf(workload.cpu) + overhead * (2 * meanOf(workload.cpu) + overhead)) / (speed * 1e9) ** 2;
  // Pollaczek-Khinchine.
  return cores === 1 && Number.isFinite(meanSquare)
    ? withWait('M/G/1', (rate * meanSquare) / (2 * (1 - load)))
    : undefined;
}
