// Fits a model server to a benchmark, and checks it against that benchmark.
import { max, min, sum } from 'd3-array';
import { stringify } from 'yaml';
import { FIRST_TOKEN, LATENCY, summaryOf, type Timing, TOKEN_GAP } from '../../../engine/timings';
import { tokenGapNs } from '../../../engine/trace-options';
import { childOf, isMapping, type Mapping } from '../../../scenario/data';
import { isError } from '../../../scenario/diagnostics';
import type { ServedRows } from '../../../traces/benchmark';
import { fileError, some, TraceError } from '../../../traces/error';
import { batchesIn } from '../../../traces/fit/batches';
import { tokensLike, rounded, time } from '../../../traces/fit/distribution';
import { TRAFFIC } from '../../../traces/fit/draft';
import type { Known } from '../../../traces/fit/known';
import { BENCHMARK_CLIENT, BENCHMARK_SERVICE, settingOf } from '../../../traces/fit/server-facts';
import type { BenchmarkRecording } from '../../../traces/recording';
import { inline, linePerKey } from '../../../traces/yaml';
import type { FitOptions } from '../fit';
import { checked, errorsOf, type Figures, figuresFrom, measured } from '../trials';
import { dataOf, type Fit, type RunErrors, textOf } from '../written';
import { assumptionsOf, batchesSeen, doubtsOf, type Fitted, missingLimit } from './doubts';
import { type Problem, serverOf } from './search';
import { LIMITS, replayed, rowsBetween, type SeenRun, type Server, TIMES } from './trials';

const BATCHING = `services.${BENCHMARK_SERVICE}.batching`;
/** The most requests of a run on which the error is measured. */
const CHECKED = 50_000;
const SHORTEST_STEP_NS = 1000;
const STEADY_REQUESTS = 5000;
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

/** The lines of a client that sends such requests for as long as the run lasts. */
function steadyLoad({ arrivalsNs, promptTokens, outputTokens, cpuNs }: ServedRows): string {
  const { length } = arrivalsNs;
  const rate = rounded((1e9 * length) / (arrivalsNs[length - 1] || (max(cpuNs) ?? 1)));
  const flow = (value: unknown): string => stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim();
  return [
    `For a lasting load, replace \`trace\` by these lines, and add \`duration: ${time((1e9 * STEADY_REQUESTS) / rate, 2)}\` at the top:`,
    `rate: ${rate}/s`,
    'tokens:',
    `  prompt: ${flow(tokensLike(promptTokens))}`,
    `  output: ${flow(tokensLike(outputTokens))}`,
  ]
    .map((line) => ` ${line}`)
    .join('\n');
}

function scenarioWith(server: Server, trace: object, steady?: string): object {
  const { batching, steps } = written(server);
  const client = new Map<unknown, unknown>(Object.entries({ name: BENCHMARK_CLIENT, call: BENCHMARK_SERVICE }));
  client.set(Object.assign(inline('trace'), { commentBefore: steady }), inline(trace));
  return {
    traffic: TRAFFIC,
    drain: true,
    clients: [client],
    services: [
      {
        name: BENCHMARK_SERVICE,
        replicas: 1,
        callers: inline({ policy: 'shortest-queue' }, 'assumed'),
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
  const runs = recording.runs.map((run) => ({ ...run, batches: batchesIn(run.read.trace) }));
  const last = runs[runs.length - 1];
  const { cpu, ...keys }: Mapping = { ...source, ...lastSource, ...(last.time && { time: last.time }) };
  const trace = last.time?.marks === 'end' ? { ...keys, cpu } : keys;

  const base = dataOf(name, scenarioWith({}, { file: 'rows' }), set);
  const [service, ...others] = base.services as Mapping[];
  const given = isMapping(service.batching) ? service.batching : {};
  const settingsWith = (server: Server): Mapping => {
    const { batching, steps } = written(server);
    return {
      ...base,
      services: [{ ...(steps && { steps }), ...service, batching: { ...batching, ...given } }, ...others],
    };
  };
  const validated = (server: Server): NonNullable<ReturnType<typeof checked>['valid']> => {
    const { valid, findings } = checked({ settings: settingsWith(server), rowsOf: () => last.read.trace });
    if (valid) return valid;
    throw fileError(
      `a scenario of this benchmark could not run (${findings.find(isError)?.message}); check the values that are set`,
    );
  };
  const [{ replicas }] = validated({ step: 1e6 }).outline.graph?.services ?? [];
  const problem: Problem = {
    runs,
    replicas,
    isGiven: (key) => (key === 'wait' ? service.steps !== undefined : key in given),
    settingsWith,
  };
  const { server: found, otherStepNs } = serverOf(problem, (share) => onProgress?.(SEARCH * share));
  const server = Object.fromEntries(Object.entries(found).filter(([key]) => !problem.isGiven(key as keyof Server)));
  const { scenario, outline } = validated(server);
  const errors = runs.map((run) => errorsIn(run, settingsWith(server)));
  const fitted: Fitted = {
    ...problem,
    server,
    otherStepNs,
    batching: childOf(childOf(childOf(scenario, 'services'), 0), 'batching') as Fitted['batching'],
    isReplicasGiven: Object.keys(set ?? {}).some((path) => path.endsWith('.replicas')),
    seen: batchesSeen(runs, replicas),
    errors,
    rejected: sum(errors, ({ rejected }) => rejected),
  };
  const rates = runs.flatMap(
    ({
      read: {
        trace: { arrivalsNs },
      },
    }) => (1e9 * arrivalsNs.length) / (arrivalsNs.at(-1) || NaN) || [],
  );
  const requests = sum(runs, ({ read }) => read.trace.arrivalsNs.length);
  const doubts = doubtsOf(fitted);
  const fit: Omit<Fit, 'text'> = {
    graph: outline.graph as Fit['graph'],
    read: `${recording.format}: ${some(requests, 'request')}${runs.length > 1 ? ` in ${runs.length} runs` : ''}`,
    notes: [...recording.notes, ...assumptionsOf(fitted)],
    services: [{ name: BENCHMARK_SERVICE, replicas }],
    realNames: [],
    matches: [],
    rates: rates.length > 0 ? [min(rates) ?? 0, max(rates) ?? 0] : undefined,
    errors: errors[errors.length - 1].latency,
    serving: {
      batching: (settingsWith(server).services as Mapping[])[0].batching as Mapping,
      batch: fitted.seen,
      errors: errors.map(({ rejected, ...own }) => own),
      doubts: [...doubts.map(([, why]) => why), missingLimit(fitted)].filter((doubt) => doubt !== undefined),
      unsettled: [...new Set(doubts.map(([what]) => what))],
    },
  };
  const settings = scenarioWith(server, trace, steadyLoad(last.read.trace));
  return { ...fit, text: textOf(name, settings, fit, { from: source, given: { set } }) };
}
