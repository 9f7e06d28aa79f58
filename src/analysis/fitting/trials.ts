// Simulates a fitted scenario before it is written, to correct its waits and to measure its error.
import { mean, range, sum } from 'd3-array';
import { RunLimitError } from '../../engine/limits';
import { simulate } from '../../engine/run';
import type { Trace } from '../../engine/trace-options';
import { tokenFactsOf, type TraceFacts } from '../../engine/traces';
import type { Mapping } from '../../scenario/data';
import { type CheckedPoint, checkPoint } from '../../scenario/point';
import type { TraceRequest } from '../../scenario/trace-sections';
import type { Sample } from '../../traces/fit/requests';

const FIGURES = ['mean', 'p50', 'p95', 'p99'] as const;
/** Latency in seconds, or errors as shares of the measured figures. */
export type Figures = Record<(typeof FIGURES)[number], number>;

/** A scenario as data, with the rows of its traces. */
export interface Candidate {
  settings: Mapping;
  rowsOf?(request: TraceRequest): Trace | undefined;
  spreadNs?: 1e9;
}

export function figuresFrom(valueOf: (figure: keyof Figures) => number): Figures {
  return Object.fromEntries(FIGURES.map((figure) => [figure, valueOf(figure)])) as Figures;
}

const means = new WeakMap<Float64Array, number | undefined>();

function meanOf(values: Float64Array): number | undefined {
  if (!means.has(values)) means.set(values, mean(values));
  return means.get(values);
}

export function checked({ settings, rowsOf, spreadNs }: Candidate): CheckedPoint {
  return checkPoint(settings, (request) => {
    const rows = rowsOf?.(JSON.parse(request) as TraceRequest);
    const facts: TraceFacts | undefined = rows && {
      hash: request,
      sha256: '',
      rows: rows.arrivalsNs.length,
      spanNs: rows.arrivalsNs[rows.arrivalsNs.length - 1] + (spreadNs ? spreadNs - 1 : 0),
      spreadNs,
      meanCpuNs: rows.cpuNs && meanOf(rows.cpuNs),
      tokens: tokenFactsOf(rows),
    };
    return { facts, findings: [] };
  });
}

/** A trial simulates about this many events, and at most this many requests. */
const EVENTS = 400_000;
const MOST_REQUESTS = 20_000;
/** A short recording is repeated up to this many times, to steady the figures, unless it is too short to be steady itself. */
const MOST_REPEATS = 5;
const FEWEST_REPEATED = 200;

/** How many requests a trial of this scenario can afford. */
export function affordableRequests(candidate: Candidate): number {
  const { expectedEvents = 1, expectedTasks = 1 } = checked(candidate).valid?.outline ?? {};
  return Math.max(300, Math.min(MOST_REQUESTS, (EVENTS * expectedTasks) / expectedEvents || MOST_REQUESTS));
}

/** Undefined where the scenario cannot run, or no request succeeds. */
export function simulated(candidate: Candidate): Figures | undefined {
  const { scenario } = checked(candidate).valid ?? {};
  if (!scenario) return undefined;
  const traces = (hash: string): Trace => candidate.rowsOf?.(JSON.parse(hash) as TraceRequest) as Trace;
  try {
    const { latency } = simulate(scenario, 0, { traces, buckets: 2 }).summary;
    const figures = figuresFrom((figure) => latency[figure] ?? NaN);
    return figures.mean > 0 ? figures : undefined;
  } catch (error) {
    if (error instanceof RunLimitError) return undefined;
    throw error;
  }
}

/** The scenario with the sample's arrivals in place of its clients' rates. */
export function withArrivals({ settings }: Candidate, { arrivalsNs, lengthNs }: Sample, most: number): Candidate {
  const count = sum(arrivalsNs.values(), ({ length }) => length);
  const repeats = range(count < FEWEST_REPEATED ? 1 : Math.max(1, Math.min(MOST_REPEATS, Math.floor(most / count))));
  const repeated = (own: number[]): Trace => ({
    arrivalsNs: Float64Array.from(repeats.flatMap((turn) => own.map((ns) => ns + turn * lengthNs))).sort(),
  });
  const clients = (settings.clients as Mapping[]).flatMap(({ rate, ...client }) =>
    arrivalsNs.has(String(client.name)) ? { ...client, trace: { file: client.name } } : [],
  );
  const rows = new Map([...arrivalsNs].map(([name, own]) => [name, repeated(own)]));
  const { duration, warmup, ...rest } = settings;
  return { settings: { ...rest, traffic: 1, clients }, rowsOf: ({ file }) => rows.get(String(file)) };
}

export function measured({ latenciesNs, weights }: Pick<Sample, 'latenciesNs' | 'weights'>): Figures | undefined {
  const order = [...latenciesNs.keys()].sort((one, other) => latenciesNs[one] - latenciesNs[other]);
  const total = sum(weights);
  const quantileNs = (share: number): number => {
    let passed = 0;
    return latenciesNs[order.find((at) => (passed += weights[at]) >= share * total) ?? 0];
  };
  const meanNs = sum(latenciesNs, (ns, at) => ns * weights[at]) / total;
  if (!(meanNs > 0)) return undefined;
  return figuresFrom((figure) => (figure === 'mean' ? meanNs : quantileNs(Number(figure.slice(1)) / 100)) / 1e9);
}

export function errorsOf(modelled: Figures | undefined, real: Figures | undefined): Figures | undefined {
  return modelled && real && figuresFrom((figure) => modelled[figure] / real[figure] - 1);
}

const CLOSE_ENOUGH = 0.01;
const MOST_STRETCH = 1.5;

/** The factor on the fitted waits with which the mean latency is that of the recording, by the secant method. */
export function matchedWaits(errorsWith: (stretch: number) => Figures | undefined): [number, Figures | undefined] {
  let best: [number, Figures | undefined] = [1, errorsWith(1)];
  let [stretch, error, slope] = [1, best[1]?.mean ?? 0, 0.6];
  for (let round = 0; round < 3 && Math.abs(error) > CLOSE_ENOUGH && slope > 0.02; round++) {
    const next = Math.max(0.01, Math.min(MOST_STRETCH, stretch - error / slope));
    const errors = next === stretch ? undefined : errorsWith(next);
    if (!errors) break;
    [stretch, error, slope] = [next, errors.mean, (errors.mean - error) / (next - stretch)];
    if (Math.abs(error) < Math.abs(best[1]?.mean ?? 0) - CLOSE_ENOUGH / 2) best = [stretch, errors];
  }
  return best;
}
