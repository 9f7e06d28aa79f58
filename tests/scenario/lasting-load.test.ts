import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { checked } from '../../src/analysis/fitting/trials';
import { simulate } from '../../src/engine/run';
import { tokenFactsOf } from '../../src/engine/traces';
import { withLastingLoad } from '../../src/scenario/lasting-load';
import { choicesOf } from '../../src/scenario/question-choices';
import { withQuestion } from '../../src/scenario/questions';
import { readScenario } from '../../src/scenario/read';
import { withEditsKept } from '../../src/scenario/refit';
import { tokenMixOf } from '../../src/traces/fit/token-mix';
import { yamlOf } from '../../src/traces/yaml';

/** Long prompts with short outputs, and the reverse. */
const ROWS = {
  arrivalsNs: Float64Array.from(range(200), (row) => row * 5e8),
  promptTokens: Float64Array.from(range(200), (row) => (row % 2 ? 7000 + 10 * row : 50 + ((row * 7) % 100))),
  outputTokens: Float64Array.from(range(200), (row) => (row % 2 ? 15 + ((row * 3) % 10) : 400 + ((row * 37) % 200))),
};
const SHA = 'abcdef012345';

function scenario(client = {}, rate = '2/s') {
  return yamlOf({
    model: 'services',
    drain: true,
    clients: [{ name: 'client', call: 'llm', trace: { file: 'rows', sha256: SHA }, ...client }],
    services: [{ name: 'llm', batching: { step: '10ms', perToken: '60us', cacheTokens: 60_000 } }],
    fitted: { from: { file: 'rows' }, lasting: { sha256: SHA, rate, warmup: '1min', tokens: tokenMixOf(ROWS) } },
  });
}

test('a mix keeps its kinds and their own extremes, and independent counts have none', () => {
  const { oneOf } = parse(yamlOf(tokenMixOf(ROWS)));
  expect(oneOf).toMatchObject([
    { weight: 100, prompt: { percentiles: { 0: 50, 100: 148 } } },
    { weight: 100, prompt: { percentiles: { 0: 7010, 100: 8990 } } },
  ]);
  const outputTokens = ROWS.outputTokens.map((_, row) => 50 + ((row * 37) % 101));
  expect(tokenMixOf({ ...ROWS, outputTokens })).not.toHaveProperty('oneOf');
});

test('the lasting load asks as much of a replica as its recording', () => {
  const [replay, lasting] = [scenario(), withLastingLoad(scenario())].map(
    (text) => checked({ settings: parse(text), rowsOf: () => ROWS }).valid,
  );
  const [recorded, steady] = [replay, lasting].map(({ outline }) => outline.graph.services[0].serving);
  expect(steady.requestsPerSecond / recorded.requestsPerSecond).toBeCloseTo(1, 1);
  // Drawn independently, a quarter of the requests would hold 8,000 tokens for 500 steps, and queue for memory.
  const { summary } = simulate({ ...lasting.scenario, duration: 400e9 }, 0, { buckets: 2 });
  expect(summary.latency.p50 + summary.latency.p99).toBeLessThan(25);
});

test('both searches ask about the lasting load', () => {
  const text = scenario();
  const [request] = readScenario(text).wanted;
  const facts = { hash: SHA, rows: 200, spanNs: 995e8, tokens: tokenFactsOf(ROWS) };
  const { lastingLoad, traffic } = choicesOf(readScenario(text, [], { [request]: { facts, findings: [] } }).plan, text);
  const over = { 'services.llm.replicas': [1, 2] };
  for (const question of [{ key: 'search', value: { minimize: 'cost', over }, settings: lastingLoad }, traffic]) {
    const asking = withQuestion(text, { ...question, objective: { 'firstToken.p99': '1s' } });
    expect(readScenario(asking)).toMatchObject({ diagnostics: [], wanted: [] });
    expect(parse(asking)).toMatchObject({ warmup: '60s', clients: [{ rate: '2/s' }] });
  }
});

test('it follows edits of the client and a new fit, and stands for no other trace', () => {
  const edited = scenario({ trace: { file: 'rows', speedup: 3 }, tokens: { prefix: 9, output: 5 } });
  expect(parse(withLastingLoad(edited)).clients).toMatchObject([
    { rate: '6/s', tokens: { prefix: 9, oneOf: [{ output: 5 }, { output: 5 }] } },
  ]);
  expect(withLastingLoad(scenario({ trace: { file: 'other' } }))).toBeUndefined();
  const { document } = withEditsKept(scenario(), withLastingLoad(scenario()), scenario({}, '3/s'));
  expect(document.toJS().clients).toEqual([{ name: 'client', call: 'llm', rate: '3/s', tokens: expect.anything() }]);
});
