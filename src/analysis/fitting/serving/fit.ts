// Fits a model server to a benchmark, and checks it against that benchmark.
import { max, min, quantile, sum } from 'd3-array';
import { FIRST_TOKEN, LATENCY, summaryOf, type Timing, TOKEN_GAP } from '../../../engine/timings';
import { tokenGapNs } from '../../../engine/trace-options';
import { childOf, isMapping, type Mapping } from '../../../scenario/data';
import { isError } from '../../../scenario/diagnostics';
import { fileError, some, TraceError } from '../../../traces/error';
import { batchesIn } from '../../../traces/fit/batches';
import { rounded, time } from '../../../traces/fit/distribution';
import { TRAFFIC } from '../../../traces/fit/draft';
import type { Known } from '../../../traces/fit/known';
import { BENCHMARK_CLIENT, BENCHMARK_SERVICE, settingOf } from '../../../traces/fit/server-facts';
import { tokenMixOf } from '../../../traces/fit/token-mix';
import type { BenchmarkRecording } from '../../../traces/recording';
import { inline, linePerKey } from '../../../traces/yaml';
import { checked, errorsOf, type Figures, figuresFrom, measured } from '../trials';
import { dataOf, type Fit, type FitOptions, type RunErrors, textOf } from '../written';
import { assumptionsOf, batchesSeen, doubtsOf, type Fitted, missed, missingLimit, trusted } from './doubts';
import { type Found, type Problem, serverOf } from './search';
import { LIMITS, replayed, rowsBetween, type SeenRun, type Server, TIMES } from './trials';

const BATCHING = `services.${BENCHMARK_SERVICE}.batching`;
/** The most requests of a run on which the error is measured. */
const CHECKED = 50_000;
const SHORTEST_STEP_NS = 1000;
/** A lasting load warms up for this many of the benchmark's long latencies, and for at least a minute. */
const WARMUP = { latencies: 5, leastNs: 60e9 };
/** The share of the progress that the search stands for. */
const SEARCH = 0.95;

/** A whole `batching` that is set stands for each of its keys, so that the others can still be fitted. */
function setIn({ set = {}, ...others }: Known): Known['set'] {
  const [stray] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (stray) {
    const fix = `give what you know of it as with ${settingOf('batchRequests')}`;
    throw new TraceError([stray], `a model server's times do not come from cores, CPU use or sampling; ${fix}`);
  }
  const entries = Object.entries(set).flatMap(([path, value]): [string, unknown][] =>
    path === BATCHING && isMapping(value)
      ? Object.entries(value).map(([key, each]) => [`${path}.${key}`, each])
      : [[path, value]],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function written({ wait = 0, ...server }: Server): { batching: Mapping; steps?: Mapping[] } {
  const times = TIMES.flatMap((key) => {
    const ns = key === 'wait' ? undefined : server[key];
    const spelled = ns !== undefined && time(key === 'step' ? Math.max(SHORTEST_STEP_NS, ns) : ns);
    return spelled ? [[key, spelled]] : [];
  });
  const limits = LIMITS.flatMap((key) => (server[key] ? [[key, Math.ceil(rounded(server[key], 5))]] : []));
  const batching = Object.fromEntries([...times, ...limits]) as Mapping;
  return { batching, ...(wait >= 1 && { steps: [{ wait: time(wait, 3) }, { generate: true }] }) };
}

/** What a client needs to send such requests for as long as a run lasts. Those that failed were sent too. */
function lastingLoad({ read: { trace }, lost }: SeenRun, sha256: unknown): object {
  const { arrivalsNs, cpuNs } = trace;
  const rate = (1e9 * (arrivalsNs.length + lost)) / (arrivalsNs.at(-1) || (max(cpuNs) ?? 1));
  const mix = tokenMixOf(trace);
  return {
    sha256,
    rate: `${rounded(Math.min(1e9, rate))}/s`,
    warmup: time(Math.max(WARMUP.leastNs, WARMUP.latencies * (quantile(cpuNs, 0.99) ?? 0)), 2),
    tokens: 'oneOf' in mix ? { oneOf: mix.oneOf.map(linePerKey) } : linePerKey(mix),
  };
}

function scenarioWith(server: Server, trace: object): object {
  const { batching, steps } = written(server);
  return {
    traffic: TRAFFIC,
    drain: true,
    clients: [{ name: BENCHMARK_CLIENT, call: BENCHMARK_SERVICE, trace: inline(trace) }],
    services: [
      {
        name: BENCHMARK_SERVICE,
        replicas: inline(server.replicas ?? 1, server.replicas ? 'inferred' : undefined),
        callers: inline({ policy: server.policy ?? 'shortest-queue' }, server.policy ? 'inferred' : 'assumed'),
        batching: linePerKey(batching),
        steps: steps?.map((step) => inline(step)),
      },
    ],
  };
}

function errorsIn({ file, read }: SeenRun, settings: Mapping): RunErrors & { rejected: number } {
  const rows = rowsBetween(read.trace, 0, CHECKED);
  const { summary } = replayed(settings, rows) ?? {};
  const of = (timing: Timing, timesNs: Float64Array): Figures => {
    const latenciesNs = [...timesNs].filter((ns) => ns >= 0);
    const simulated = figuresFrom((figure) => (summary && summaryOf(timing, summary)?.[figure]) ?? NaN);
    const errors = errorsOf(simulated, measured({ latenciesNs, weights: latenciesNs.map(() => 1) }));
    if (errors && Number.isFinite(errors.mean)) return errors;
    throw fileError(`a scenario of ${file} answers none of its requests; check the values that are set`);
  };
  const gapsNs = rows.cpuNs.map((_, row) => tokenGapNs(rows, row));
  return {
    file,
    firstToken: of(FIRST_TOKEN, rows.firstTokenNs),
    tokenGap: of(TOKEN_GAP, gapsNs),
    latency: of(LATENCY, rows.cpuNs),
    rejected: summary?.tasks.failed ?? 0,
  };
}

export function fitBenchmark(recording: BenchmarkRecording, options: FitOptions): Fit {
  const { name, source, lastSource = source, onProgress } = options;
  const set = setIn(options.known);
  const all = recording.runs.map((run) => ({ ...run, batches: batchesIn(run.read.trace) }));
  const last = all[all.length - 1];
  const { cpu, ...keys }: Mapping = { ...source, ...lastSource, ...(last.time && { time: last.time }) };
  const trace = last.time?.marks === 'end' ? { ...keys, cpu: last.latency ?? cpu } : keys;

  const base = dataOf(name, scenarioWith({}, { file: 'rows' }), set);
  const [service, ...others] = base.services as Mapping[];
  const given = isMapping(service.batching) ? service.batching : {};
  const settingsWith = (server: Server): Mapping => {
    const { batching, steps } = written(server);
    const inferred = {
      ...(server.replicas && { replicas: server.replicas }),
      ...(server.policy && { callers: { ...(service.callers as Mapping), policy: server.policy } }),
    };
    return {
      ...base,
      services: [{ ...(steps && { steps }), ...service, ...inferred, batching: { ...batching, ...given } }, ...others],
    };
  };
  const validated = (server: Server): NonNullable<ReturnType<typeof checked>['valid']> => {
    const { valid, findings } = checked({ settings: settingsWith(server), rowsOf: () => last.read.trace });
    if (valid) return valid;
    throw fileError(
      `a scenario of this benchmark could not run (${findings.find(isError)?.message}); check the values that are set`,
    );
  };
  const [stated] = validated({ step: 1e6 }).outline.graph?.services ?? [];
  const isSet = (key: RegExp): boolean => key.test(JSON.stringify(set ?? {}));
  const besideBatching: Partial<Record<keyof Server, boolean>> = {
    replicas: isSet(/\breplicas":/),
    policy: isSet(/\bpolicy(?:\.\w+)*":/),
    wait: service.steps !== undefined,
  };
  function fitTo(
    runs: SeenRun[],
    from: number,
    to: number,
  ): Problem & Found & { errors: ReturnType<typeof errorsIn>[] } {
    const isGiven = (key: keyof Server): boolean => besideBatching[key] ?? key in given;
    const problem: Problem = { runs, replicas: stated.replicas, isGiven, settingsWith };
    const found = serverOf(problem, (share) => onProgress?.(from + (to - from) * share));
    const server: Server = Object.fromEntries(
      Object.entries(found.server).filter(([key]) => !isGiven(key as keyof Server)),
    );
    validated(server);
    const errors = runs.map((run) => errorsIn(run, settingsWith(server)));
    return { ...problem, ...found, server, replicas: server.replicas ?? stated.replicas, errors };
  }

  let best = fitTo(trusted(all), 0, SEARCH);
  let strays: Fitted['strays'] = [];
  // Runs that no one server explains may be of different numbers of replicas. The last one's then counts.
  if (best.runs.length > 1 && !best.isGiven('replicas') && best.errors.some((own) => missed(own, true))) {
    const alone = best.runs.map((run) => fitTo([run], SEARCH, SEARCH));
    const own = alone[alone.length - 1];
    const alike = alone.flatMap((each) => (each.replicas === own.replicas ? each.runs : []));
    strays = alone.flatMap(({ runs: [{ file }], replicas }) => (replicas === own.replicas ? [] : { file, replicas }));
    if (strays.length > 0) best = alike.length > 1 ? fitTo(alike, SEARCH, SEARCH) : own;
  }
  const { runs, server, replicas, errors } = best;
  const { scenario, outline } = validated(server);
  const fitted: Fitted = {
    ...best,
    all,
    strays,
    batching: childOf(childOf(childOf(scenario, 'services'), 0), 'batching') as Fitted['batching'],
    seen: batchesSeen(runs, replicas),
    rejected: sum(errors, ({ rejected }) => rejected),
  };
  const rates = runs.flatMap(
    ({
      read: {
        trace: { arrivalsNs },
      },
    }) => (1e9 * arrivalsNs.length) / (arrivalsNs.at(-1) || NaN) || [],
  );
  const requests = sum(all, ({ read }) => read.trace.arrivalsNs.length);
  const doubts = doubtsOf(fitted);
  const fit: Omit<Fit, 'text'> = {
    graph: outline.graph as Fit['graph'],
    read: `${recording.format}: ${some(requests, 'request')}${all.length > 1 ? ` in ${all.length} runs` : ''}`,
    notes: [...recording.notes, ...assumptionsOf(fitted)],
    services: [{ name: BENCHMARK_SERVICE, replicas }],
    realNames: [],
    matches: [],
    rates: rates.length > 0 ? [min(rates) ?? 0, max(rates) ?? 0] : undefined,
    errors: errors[errors.length - 1].latency,
    serving: {
      batching: (settingsWith(server).services as Mapping[])[0].batching as Mapping,
      replicas: server.replicas,
      batch: fitted.seen,
      errors: errors.map(({ rejected, ...own }) => own),
      doubts: [...doubts.map(([, why]) => why), missingLimit(fitted)].filter((doubt) => doubt !== undefined),
      unsettled: [...new Set(doubts.map(([what]) => what))],
    },
  };
  const lasting = lastingLoad(last, keys.sha256);
  return { ...fit, text: textOf(name, scenarioWith(server, trace), fit, { from: source, given: { set }, lasting }) };
}
