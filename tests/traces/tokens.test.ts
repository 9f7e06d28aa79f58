import { describe, expect, it } from 'vitest';
import { Random } from '../../src/engine/kernel/random';
import type { TraceReading } from '../../src/engine/trace-options';
import { spread, tokenFactsOf } from '../../src/engine/traces';
import { completeFromTraces, type TraceRequest } from '../../src/scenario/trace-sections';
import { NumpyRandom } from '../../src/traces/formats/numpy-random';
import { readTrace, type TraceResult } from '../../src/traces/read';
import { fileOf } from './support';

const BY_NAME = { tokens: { prompt: true, output: true } } as const;

function read(text: string, reading: TraceReading = BY_NAME): Promise<TraceResult> {
  return readTrace([fileOf(text)], reading);
}

async function rowsIn(text: string): Promise<number[][]> {
  const { trace, warnings } = await read(text);
  expect(warnings).toEqual([]);
  return [...trace.arrivalsNs].map((ns, row) => [
    Math.round(ns / 1e6),
    trace.promptTokens?.[row] ?? 0,
    trace.outputTokens?.[row] ?? 0,
  ]);
}

const lines = (...rows: object[]): string => rows.map((row) => JSON.stringify(row)).join('\n');

describe('token columns', () => {
  it.each([
    'TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:17:03.5,48,10\n2023-11-16 18:17:05.5,31,8',
    'Timestamp,Model,Request tokens,Response tokens,Total tokens\n5,GPT,48,10,58\n7,GPT,31,8,39',
    'Arrival (ms);Cached prompt tokens;Prompt Tokens;Completion Tokens;TTFT\n0;1;48;10;3\n2000;1;31;8;4',
    lines(
      { timestamp: 0, input_length: 48, output_length: 10 },
      { timestamp: 2000, input_length: 31, output_length: 8 },
    ),
  ])('are found by name in %s', async (text) => {
    expect(await rowsIn(text)).toEqual([
      [0, 48, 10],
      [2000, 31, 8],
    ]);
  });

  it('say why a row is left out', async () => {
    const cells = ['5', '0', '-1', '2.5', '', '10000001', '6', '7', '8'];
    const { trace, skipped } = await read(
      `at_s,input_tokens,output_tokens\n${cells.map((cell, at) => `${at}.5,9,${cell}`).join('\n')}`,
    );
    expect([...(trace.outputTokens ?? [])]).toEqual([5, 6, 7, 8]);
    expect(skipped.map(({ reason }) => reason.replace('`output_tokens` ', ''))).toEqual([
      'is 0, as for a request that failed',
      'is negative',
      'is not a whole number of tokens',
      'is empty',
      'is over the limit of 10,000,000 tokens',
    ]);
  });

  it('give equal numbers to equal prefixes alone, in the order of arrival', async () => {
    const row = (timestamp: number, ids: number[]): object => ({
      timestamp,
      input_length: 512 * ids.length - 3,
      output_length: 2,
      hash_ids: ids,
    });
    const { trace, blockSize } = await read(lines(row(9, [7, 8]), row(0, [7, 8, 9]), row(5, [6, 8])));
    expect([...(trace.lastBlocks ?? [])]).toEqual([3, 5, 2]);
    expect([...(trace.blockParents ?? [])]).toEqual([0, 0, 1, 2, 0, 4]);
    expect(tokenFactsOf(trace, blockSize)).toMatchObject({ meanOutput: 2, longest: 1535, blockSize: 512 });
    expect(spread(trace, 1e9, new Random('1')).blockParents).toEqual(trace.blockParents);
  });

  it('have their blocks found where the prompt is named', async () => {
    const text = lines({ timestamp: 0, input_length: 1000, output_length: 2, hash_ids: [7, 8] });
    expect((await read(text, { tokens: { prompt: 'Input_Length', output: 'output_length' } })).blockSize).toBe(512);
  });

  it('are asked for only where a scenario can use them', () => {
    const asked = (client: object, service: object): unknown => {
      let reading: TraceReading = {};
      completeFromTraces(
        { model: 'services', clients: [{ trace: { file: 'a' }, ...client }], services: [service] },
        (request) => {
          ({ reading } = JSON.parse(request) as TraceRequest);
          return undefined;
        },
      );
      return reading.tokens;
    };
    expect(asked({}, {})).toBeUndefined();
    expect(asked({}, { batching: {} })).toEqual(BY_NAME.tokens);
    expect(asked({ tokens: { prompt: { column: 'in' }, output: 9 } }, { batching: {} })).toEqual({ prompt: 'in' });
  });
});

describe("vLLM's benchmark", () => {
  const result = (settings: object): string =>
    JSON.stringify({
      total_input_tokens: 60,
      request_throughput: 1,
      input_lens: [10, 20, 30],
      output_lens: [2, 3, 2],
      ttfts: [0.1, 0.2, 0.3],
      itls: [[0.9], [0.1, 0.2], [0.1]],
      ...settings,
    });
  const arrivals = async (settings: object): Promise<number[]> => (await rowsIn(result(settings))).map(([ms]) => ms);

  // From np.random.seed(0) and np.random.gamma(shape, 1, 1000), in NumPy 2.4.
  it.each([
    [1, 1.1305400299356234],
    [0.4, 1.3709346762067578],
    [3, 3.252177265693321],
  ])('draws as NumPy does with a shape of %d', (shape, last) => {
    const random = new NumpyRandom(0);
    expect(Array.from({ length: 1000 }, () => random.gamma(shape)).at(-1)).toBeCloseTo(last, 9);
  });

  it('has its arrivals from the file, the seed, or the ends of earlier requests', async () => {
    expect(await arrivals({ start_times: [70.5, 71, 73] })).toEqual([0, 500, 2500]);
    expect(await arrivals({ request_rate: 1, duration: 2.4518 })).toEqual([0, 796, 2052]);
    expect(await arrivals({ request_rate: 'inf' })).toEqual([0, 0, 0]);
    expect(await arrivals({ request_rate: 'inf', max_concurrency: 2 })).toEqual([0, 0, 500]);
  });

  it('warns where the seed does not give its duration', async () => {
    const { warnings } = await read(result({ request_rate: 1, duration: 9 }));
    expect(warnings[0].message).toContain("drawn at the benchmark's rate");
  });

  it('leaves out failed requests, and asks for details that were not saved', async () => {
    const { skipped } = await read(result({ request_rate: 'inf', errors: ['', 'timeout', ''] }));
    expect(skipped).toMatchObject([{ reason: 'the request failed', count: 1 }]);
    await expect(read(result({ input_lens: undefined }))).rejects.toThrow('--save-detailed');
  });
});
