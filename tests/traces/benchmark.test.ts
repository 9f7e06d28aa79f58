import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { missed } from '../../src/analysis/fitting/serving/doubts';
import { checked } from '../../src/analysis/fitting/trials';
import type { Fit } from '../../src/analysis/fitting/written';
import type { FinishedRun } from '../../src/analysis/runs';
import { beyondBenchmark } from '../../src/analysis/statistics/serving-cautions';
import { parseQuantity } from '../../src/engine/quantities/units';
import { withLastingLoad } from '../../src/scenario/lasting-load';
import { batchesIn } from '../../src/traces/fit/batches';
import type { BenchmarkRecording } from '../../src/traces/recording';
import { asTable, asVllm, benchmarked } from './benchmarks';
import { fit, recorded } from './support';

const TIMES = { step: '10ms', perToken: '40us', perContext: '80ns' };
/** Each value that is given spares some simulations. */
const KNOWN = { 'services.llm.batching': { batchTokens: 8192, perRequest: 0 } };
const LOAD = { requests: 120, perSecond: 8, prompt: 800, output: 100 };

function fitted(texts: string | string[], set?: object): Promise<Fit> {
  return fit(texts, {}, {}, { cores: undefined, set });
}

function nsOf(time: unknown): number {
  return (parseQuantity('time', String(time)) as { value: number }).value;
}

describe('the fit of a benchmark', () => {
  it('finds the times of a step and a wait from two runs, and replays the last', async () => {
    const service = { batching: TIMES, steps: [{ wait: '25ms' }, { generate: true }] };
    const runs = [2, 14].map((perSecond, seed) => benchmarked(service, { ...LOAD, perSecond, seed }));
    const { text, serving, notes } = await fitted(
      runs.map((run) => asVllm(run)),
      KNOWN,
    );
    const [{ batching, steps }] = parse(text).services;
    expect(nsOf(batching.step) / 10e6).toBeCloseTo(1, 1);
    expect(nsOf(batching.perToken) / 40e3).toBeCloseTo(1, 1);
    expect(nsOf(steps[0].wait) / 25e6).toBeCloseTo(1, 0.7);
    expect(batching).not.toHaveProperty('batchRequests');
    expect(serving?.unsettled).toEqual([]);
    expect(serving?.doubts).toEqual([expect.stringContaining('the memory of a replica is not known')]);
    expect(notes.at(-1)).toContain('of file 2, and more');

    const { outline } = checked({ settings: parse(withLastingLoad(text) ?? '') }).valid ?? {};
    expect(outline?.arrivalsPerSecond).toBeCloseTo(LOAD.requests / runs[1][LOAD.requests - 1].arrival, 1);
  });

  it.each([
    ['batchRequests', 8],
    ['cacheTokens', 8000],
  ])('infers %s from a queue', async (key, value) => {
    const table = asTable(benchmarked({ batching: { ...TIMES, [key]: value } }, LOAD));
    const { serving, notes } = await fitted(table, KNOWN);
    expect(Number(serving?.batching[key]) / value).toBeCloseTo(1, 1);
    expect(notes.filter((note) => note.includes('is inferred'))).toEqual([expect.stringContaining(key)]);
  });

  it('says that prompts were cached, and that a given time misses the recording', async () => {
    const table = asTable(benchmarked({ batching: { step: '10ms', perRequest: '100us' } }, LOAD));
    const batching = { step: '20ms', perRequest: 0, perContext: 0, batchTokens: 8192 };
    const { serving } = await fitted(table, { 'services.llm.batching': batching });
    expect(serving?.batching.step).toBe('20ms');
    expect(serving?.unsettled).toEqual(['why it misses the recording', 'the cost of a prompt that is not cached']);
  });

  it('finds two replicas that were not declared, and leaves out a run on one', async () => {
    const service = { batching: TIMES, replicas: 2 };
    const two = benchmarked(service, { ...LOAD, perSecond: 24, policy: 'round-robin' });
    const one = benchmarked({ batching: TIMES }, { ...LOAD, requests: 60, prompt: 3000, perSecond: 3, seed: 2 });
    const { serving, text } = await fitted([asTable(one), asTable(two)], {
      'services.llm.batching': { ...KNOWN['services.llm.batching'], step: TIMES.step, perContext: TIMES.perContext },
      'services.llm.steps': [{ generate: true }],
    });
    expect(parse(text).services[0]).toMatchObject({ replicas: 2, callers: { policy: 'round-robin' } });
    expect(nsOf(serving?.batching.perToken) / 40e3).toBeCloseTo(1, 1);
    expect(serving?.unsettled).toContain('the number of replicas');
    expect(serving?.doubts.join()).toContain('file 1 looks like a run on 1 replica,');
  });

  it('trusts no run in which many requests failed', async () => {
    const light = asVllm(benchmarked({ batching: TIMES }, { ...LOAD, requests: 60, perSecond: 3 }));
    const busy = benchmarked({ batching: { ...TIMES, batchRequests: 8 } }, { ...LOAD, seed: 2 });
    const failing = asVllm(busy, { errors: busy.map((_, at) => (at % 3 ? '' : 'Timeout')) });
    const [both, alone] = [await fitted([light, failing], KNOWN), await fitted(failing, KNOWN)];
    expect(nsOf(both.serving?.batching.step) / 10e6).toBeCloseTo(1, 1);
    expect(parseFloat(parse(both.text).fitted.lasting.rate) / (120 / busy[119].arrival)).toBeCloseTo(1, 1);
    for (const { serving, notes } of [both, alone]) {
      expect(serving?.unsettled).toContain('the load of the requests that failed');
      expect(notes.join()).not.toContain('is inferred');
    }
  });

  it('warns of a p99 that is missed where the mean is not', () => {
    const right = { mean: 0, p50: 0, p95: 0, p99: 0 };
    const errors = {
      file: 'a',
      firstToken: { ...right, p99: -0.29 },
      tokenGap: right,
      latency: { ...right, p99: 0.2 },
    };
    expect(missed(errors, false)).toContain(': its p99 first-token time is 29% too short;');
  });

  it('invents no costs for tokens without times', async () => {
    await expect(fitted('at_s,prompt_tokens,output_tokens\n0.5,10,10\n1.5,10,10')).rejects.toThrow('`batching`');
  });
});

describe('a table of requests', () => {
  const requests = [
    { arrival: 0, prompt: 100, output: 11, first: 0.1, latency: 0.3 },
    { arrival: 0.15, prompt: 50, output: 11, first: 0.05, latency: 0.25 },
  ];
  const runIn = async (text: string): Promise<BenchmarkRecording['runs'][0]> =>
    ((await recorded(text)) as BenchmarkRecording).runs[0];

  it.each([
    ['Start (ms),Input Length,Output Length,Time To First Token (ms),E2E Latency (ms)', 1e3, false],
    ['arrival,isl,osl,first_token_latency,latency', 1e3, true],
    ['arrival,isl,osl,TTFT,latency', 1, true],
  ])('is read under %s', async (header, unit, isGuessed) => {
    const { read, notes } = await runIn(asTable(requests, header, unit));
    const { arrivalsNs, firstTokenNs, cpuNs } = read.trace;
    expect([arrivalsNs[1], firstTokenNs[1], cpuNs[1]]).toEqual([150e6, 50e6, 250e6]);
    expect(notes.join().includes('is a guess')).toBe(isGuessed);
  });

  it.each([
    ['tpot_ms', 20],
    ['inter_token_latency', 20],
    ['tpot', 0.02],
  ])('has its latencies from %s', async (name, gap) => {
    const { read } = await runIn(`arrival_s,isl,osl,ttft_ms,${name}\n0.5,100,11,100,${gap}\n1.5,100,1,50,`);
    expect([...read.trace.cpuNs]).toEqual([300e6, 50e6]);
  });

  it.each([
    ['end', 1],
    ['arrival', 0],
  ])('has a `timestamp` that is taken as the %s', async (what, share) => {
    const rows = [3, 0.4, 2, 0.5].map((latency, at) => [17e8 + at / 4 + share * latency, 9, 9, 0.1, latency]);
    const { read, notes } = await runIn(['timestamp,isl,osl,ttft_s,latency_s', ...rows].join('\n'));
    expect([...read.trace.arrivalsNs]).toEqual([0, 250e6, 500e6, 750e6]);
    expect(notes).toEqual([expect.stringContaining(`is taken as each request's ${what}`)]);
  });

  it.each([0, 1])('in the order of its `timestamp` shows by its gaps what that marks', async (share) => {
    const logged = benchmarked({ batching: TIMES }, LOAD)
      .map((request) => ({ ...request, arrival: request.arrival + share * request.latency }))
      .sort((a, b) => a.arrival - b.arrival);
    const { time } = await runIn(asTable(logged, 'timestamp_s,isl,osl,ttft_s,latency_s'));
    expect(time?.marks).toBe(share ? 'end' : undefined);
  });

  it('is refused where its units contradict each other', async () => {
    await expect(runIn(asTable(requests, 'arrival_s,isl,osl,ttft_s,latency_ms'))).rejects.toThrow(
      'longer than the latency',
    );
  });

  it('shows its batches', async () => {
    const { decodings, held } = batchesIn((await runIn(asTable(requests))).read.trace);
    expect(decodings.map(({ requests: batch, prefilled }) => [batch, prefilled])).toEqual([
      [1.5, 5],
      [1.5, 0],
    ]);
    expect(held[1]).toBeCloseTo(155);
  });
});

it('a run is cautioned beyond the batches that its fit has seen', () => {
  const cautions = (maxBatch: number, more = {}): string =>
    beyondBenchmark([
      {
        point: { settings: { fitted: { batch: { least: 20, most: 40 } }, ...more } },
        summary: { latency: { mean: 5 }, scopes: [{}, { values: { maxBatch } }] },
      } as unknown as FinishedRun,
    ]).join();
  expect(cautions(45)).toBe('');
  expect(cautions(60)).toContain("well over the benchmark's largest");
  expect(cautions(9)).toContain("under half the benchmark's smallest");
  expect(cautions(45, { traffic: 2, parsedTraces: { a: { spanNs: 60e9 } } })).toContain('a short burst');
  expect(cautions(45, { traffic: 2, parsedTraces: { a: { spanNs: 600e9 } } })).toBe('');
});
