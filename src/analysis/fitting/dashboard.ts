// Fits one service to a dashboard's figures, where there is no recording.
import { mean, sum } from 'd3-array';
import { z } from 'zod';
import { positiveQuantity } from '../../engine/options';
import { NORMAL_P99 } from '../../engine/quantities/distribution-options';
import { isError } from '../../scenario/diagnostics';
import { costOfMean } from '../../traces/cpu/per-visit';
import { TraceError } from '../../traces/error';
import { ALLOWANCES, type CpuModel } from '../../traces/fit/cpu-model';
import { rounded } from '../../traces/fit/distribution';
import { cpuSettings, runLength, TRAFFIC } from '../../traces/fit/draft';
import { factOf, inScenarioNames, type Known } from '../../traces/fit/known';
import { scaled, stepSettings, withSplit } from '../../traces/fit/steps';
import { inline } from '../../traces/yaml';
import { capacityOf } from './capacity';
import { type Candidate, checked, type Figures, simulated } from './trials';
import { dataOf, type Fit, textOf } from './written';

const NORMAL = { p50: 0, p95: 1.6448536269514722, p99: NORMAL_P99 };
const latency = positiveQuantity('time').optional();

export const dashboardSchema = z.strictObject({
  rate: positiveQuantity('rate'),
  latency: z.strictObject({ mean: latency, p50: latency, p95: latency, p99: latency }),
  replicas: z.number().int().min(1).max(10_000).default(1),
});

/** As it is written, with units. */
export type Dashboard = z.input<typeof dashboardSchema>;

interface Lognormal {
  mu: number;
  sigma: number;
}

const SERVICE = 'app';
const ROUNDS = 4;
/** With no CPU use given, the cores are taken to have been at most this busy. */
const FULLEST = 0.4;

/** The lognormal distribution that is nearest to these figures, on a log scale. */
function lognormalOf(figures: [keyof Figures, number][]): Lognormal {
  let best = { mu: 0, sigma: 0, misfit: Infinity };
  for (let sigma = 0; sigma <= 2.5; sigma += 0.002) {
    const mus = figures.map(
      ([figure, ns]) => Math.log(ns) - (figure === 'mean' ? sigma ** 2 / 2 : sigma * NORMAL[figure]),
    );
    const mu = mean(mus) ?? 0;
    const misfit = sum(mus, (each) => (each - mu) ** 2);
    // A mean and one percentile can have two solutions, of which the first varies less.
    if (misfit < best.misfit - 1e-5 || (misfit < best.misfit && sigma < best.sigma + 0.003))
      best = { mu, sigma, misfit };
  }
  return best;
}

export function fitDashboard(name: string, written: Dashboard, given: Known): Fit {
  const { data, error } = dashboardSchema.safeParse(written);
  if (!data) throw new TraceError([], `${error.issues[0].path.join(' ')}: ${error.issues[0].message}`);
  const { rate, replicas } = data;
  const wanted = Object.entries(data.latency).filter(([, ns]) => ns) as [keyof Figures, number][];
  const percentiles = wanted.filter(([figure]) => figure !== 'mean');
  if (wanted.length < 2) throw new TraceError([], 'give two figures of the latency, such as its p50 and its p99');
  if (percentiles.some(([, ns], at) => at > 0 && ns < percentiles[at - 1][1]))
    throw new TraceError([], 'a higher percentile of the latency cannot be shorter than a lower one');
  if (given.cpuFile ?? given.hostCores ?? given.sampled)
    throw new TraceError([], "a CPU file, a host's cores and a sampled share need a recording; give the mean CPU use");
  const known = inScenarioNames(given, [SERVICE], (service) => service);
  const [threads, limit, used] = (['threads', 'limit', 'cpu'] as const).map((fact) => factOf(known, fact, SERVICE));
  const cores = factOf(known, 'cores', SERVICE) ?? (limit && Math.ceil(limit));
  if (!cores) throw new TraceError(['cores'], 'give the cores of each replica, or its CPU limit');
  const available = replicas * Math.min(cores, limit ?? Infinity);
  if ((used ?? 0) >= available)
    throw new TraceError(
      ['cpu'],
      `the CPU use must be below the ${rounded(available)} cores of all replicas; give it in cores`,
    );

  const cost = used === undefined ? undefined : costOfMean(used, rate);
  const whole = lognormalOf(wanted);
  const mostCpuNs = Math.min(Math.exp(whole.mu + whole.sigma ** 2 / 2), (1e9 * available) / rate);
  const basis = cost ? 'mean' : 'nothing';
  const model: Omit<CpuModel, 'share' | 'aloneNs'> = {
    ...{ basis, cores, threads, limit, idle: 0 },
    least: {
      factor: cost ? (ALLOWANCES.mean[0] * cost.least.perVisitNs) / cost.perVisitNs : 0,
      idle: (cost?.least.idle ?? 0) / replicas,
    },
    most: { factor: cost ? ALLOWANCES.mean[1] : 1, idle: 0 },
  };
  const cpuNsOf = (meanNs: number): number => cost?.perVisitNs ?? Math.min(meanNs, (1e9 * FULLEST * available) / rate);
  function settingsOf({ mu, sigma }: Lognormal): object {
    const meanNs = Math.exp(mu + sigma ** 2 / 2);
    const share = cpuNsOf(meanNs) / meanNs;
    const sd = rounded(Math.sqrt(Math.exp(sigma ** 2) - 1));
    const steps = scaled([{ keys: {}, ownNs: meanNs }], sd > 0 ? { type: 'lognormal', mean: 1, sd } : undefined);
    const split = withSplit(steps, { cpu: share, wait: Math.max(0, 1 - share) });
    return {
      ...runLength(1e9 / rate, Math.exp(mu + NORMAL.p99 * sigma), 1),
      drain: true,
      traffic: TRAFFIC,
      clients: [inline({ name: 'requests', rate: `${rounded(rate, 6)}/s`, call: SERVICE })],
      services: [{ name: SERVICE, replicas, cores, ...cpuSettings(model), steps: split.map(stepSettings) }],
    };
  }
  const candidateOf = (shape: Lognormal): Candidate => ({ settings: dataOf(name, settingsOf(shape), known.set) });

  // Sharing the cores adds to every figure, so the figures of a request alone are lowered until the simulation matches.
  let [aims, shape] = [wanted, whole];
  const { valid, findings } = checked(candidateOf(shape));
  if (!valid) throw new TraceError([], `a scenario of these figures could not run: ${findings.find(isError)?.message}`);
  const length = { duration: `${Math.ceil((1e9 * 60_000) / rate)}ns`, warmup: `${Math.ceil((1e9 * 3000) / rate)}ns` };
  const trial = (): Figures | undefined => simulated({ settings: { ...candidateOf(shape).settings, ...length } });
  let got = trial();
  for (let round = 0; round < ROUNDS && got; round++) {
    const last = got;
    aims = aims.map(([figure, ns], at) => [figure, (ns * wanted[at][1]) / (1e9 * last[figure])]);
    shape = lognormalOf(aims);
    got = trial();
  }
  const candidate = candidateOf(shape);
  const graph = checked(candidate).valid?.outline.graph ?? valid.outline.graph;
  if (!graph || !got) throw new TraceError([], 'a scenario of these figures could not run; check the rate');
  const errors = Object.fromEntries(wanted.map(([figure, ns]) => [figure, (1e9 * got[figure]) / ns - 1]));
  const missed = Object.values(errors).some((share) => Math.abs(share) > 0.15);
  if (!cost) model.most.factor = Math.max(1, mostCpuNs / cpuNsOf(Math.exp(shape.mu + shape.sigma ** 2 / 2)));
  const fit = {
    graph,
    read: "a dashboard's figures",
    notes: [
      'requests are taken to arrive at random, to be spread by round-robin, and to have lognormal times',
      cost
        ? 'none of the CPU use is taken as idle, and the rest of the time is `wait`'
        : 'no CPU use is given, so the cores are taken to have been up to 40% busy',
    ],
    services: [
      {
        name: SERVICE,
        replicas,
        cores,
        utilization: graph.services[0].load,
        contradiction: missed
          ? 'no such service has these latencies; check the CPU use, the cores and the threads'
          : undefined,
      },
    ],
    realNames: [],
    matches: [],
    capacity: capacityOf(candidate, graph, new Map([[SERVICE, model]])),
    rates: [rate, rate] as [number, number],
    errors,
  };
  return { ...fit, text: textOf(name, settingsOf(shape), fit, { from: written, given: known }) };
}
