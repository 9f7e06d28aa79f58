import { expect, test } from 'vitest';
import { saturationInWords } from '../../../src/analysis/diagram/calls';
import { simulate } from '../../../src/engine/run';
import { tokenFactsOf } from '../../../src/engine/traces';
import { checkPoint } from '../../../src/scenario/point';
import { exponential, findingsOf, outlineOf, run, system } from '../services/support';

const BATCHING = { step: '7ms', perToken: '18us', perContext: '51ns' };
const TOKENS = { prompt: 100, output: 10 };
const served = (client, service, rest) =>
  system({ rate: '1/s', call: 's', tokens: TOKENS, ...client }, { name: 's', batching: BATCHING, ...service }, rest);
const PLAIN = { batching: undefined, steps: [{ cpu: '1ms' }] };
const withTokens = (tokens) => served({ tokens: { ...TOKENS, ...tokens } });
const scripted = (code) => ({ policy: { type: 'script', code: `function pick(nodes) { return ${code}; }` } });

test.each([
  [served({ tokens: undefined }), /^error clients.0: .*need tokens/],
  [served({}, PLAIN), /^error clients.0.tokens: .*reach none/],
  [withTokens({ output: undefined }), /^error clients.0.tokens: `tokens` needs `output`/],
  [withTokens({ output: undefined, oneOf: [TOKENS] }), /^error clients.0.tokens.prompt: .*beside `oneOf`/],
  [served({ tokens: { oneOf: [{ ...TOKENS, output: 0 }] } }), /^error clients.0.tokens.oneOf.0.output: .*at least 1/],
  [withTokens({ prompt: 0 }), /^error clients.0.tokens.prompt: .*at least 1/],
  [withTokens({ prompt: -5 }), /^error clients.0.tokens.prompt: .*negative/],
  [withTokens({ prompt: 2.5 }), /^error clients.0.tokens.prompt: .*whole number/],
  [withTokens({ output: 2e7 }), /^error clients.0.tokens.output: .*limit of 10,000,000/],
  [withTokens({ output: { type: 'exponentail', mean: 5 } }), /did you mean `exponential`/],
  [withTokens({ output: { column: 'out' } }), /^error clients.0.tokens.output.column: .*needs a `trace`/],
  [served({}, { steps: [{ cpu: '1ms' }] }), /^error services.0.batching: no step uses/],
  [
    served({}, { batching: undefined, steps: [{ generate: true }] }),
    /^error services.0.steps.0.generate: .*needs `batching`/,
  ],
  [served({}, { batching: { perToken: '1us' } }), /^error services.0.batching.*step/],
  [served({}, { batching: { ...BATCHING, cacheTokens: 8 } }), /at least one `block`/],
  [
    served({}, { batching: { ...BATCHING, cacheTokens: 64 } }),
    /^warning .*cacheTokens: .*110 tokens, which do not fit/,
  ],
  [served({ rate: '1000/s' }), /^warning services.0.name: .*about \d+% of the requests that its compute allows/],
  [served({ tokens: undefined, policy: 'prefix-match' }, PLAIN), /^error clients.0.policy: .*has no `batching`/],
  [served({ policy: 'prefix-score', view: 'own' }), /^error clients.0.policy: .*remove `view: own`/],
  [served({ tokens: undefined, ...scripted('view.cachedTokens(0)') }, PLAIN), /unless the service .* has `batching`/],
  [served({}, { autoscale: { max: 4, target: 0.5 } }), /^error .*give it `waiting` in place of its `target`/],
  [served({}, { discipline: 'priority' }), /^error services.0.discipline: .*set `threads`/],
  [served({}, { cores: 8 }), /^error services.0.cores: /],
  [served({}, { cpu: { limit: 1 } }), /^error services.0.cpu: /],
  [served(scripted('view.freeMemory(0)')), /always 1 unless the service .* has `cacheTokens`/],
  [served({ policy: 'prefix-score' }), /^warning clients.0.policy: .*no `cacheTokens`/],
  [withTokens({ prompt: '4k' }), /write `4000`/],
  [served({}, { batching: { ...BATCHING, max_num_seqs: 4 } }), /did you mean `batchRequests`/],
])('a mistake is named: %#', (settings, message) => {
  expect(findingsOf(settings).find((finding) => message.test(finding)) ?? findingsOf(settings)).toMatch(message);
});

test('a draw over the limit stops the run', () => {
  const tokens = { prompt: 1, output: { type: 'pareto', min: 1e6, shape: 1.2 } };
  expect(() => run(served({ rate: '100/s', tokens }))).toThrow(/over the limit of 10,000,000 tokens/);
});

test.each([
  ['compute', { batchRequests: 64 }, {}],
  ['memory', { cacheTokens: 20_000 }, {}],
  ['memory', { cacheTokens: 20_000 }, { prefix: 2000 }],
  ['compute', { batchTokens: 128 }, {}],
])('the preview says where a replica saturates, when %s ends first: %j %j', (limit, batching, more) => {
  const tokens = { prompt: exponential(400), output: exponential(150), ...more };
  const settings = served(
    { users: 300, rate: undefined, key: { count: 20, skew: 1 }, tokens },
    { batching: { ...BATCHING, ...batching } },
    { duration: '100s', warmup: '20s', drain: false },
  );
  const { graph } = outlineOf(settings);
  expect(graph.bottleneck.resource).toBe(limit);
  expect(saturationInWords(graph)[0].toLowerCase()).toContain(`${limit} ends first`);
  expect(Math.abs(graph.services[0].serving.requestsPerSecond / run(settings).throughput - 1)).toBeLessThan(0.1);
});

test('a replica costs 1, and has no cores to run out of', () => {
  const settings = served({}, { replicas: 3 });
  expect([outlineOf(settings).cost, run(settings).cluster.cpuUtilization]).toEqual([3, null]);
});

test("a trace's blocks are shared up to where two prompts part, and a last block only if it is as long", () => {
  // In blocks of 32 tokens: 1 2 3, then 1 2 4, then the first again, and then a shorter one that ends in block 3.
  const rows = {
    arrivalsNs: Float64Array.of(0, 1e9, 2e9, 3e9),
    promptTokens: Float64Array.of(90, 96, 90, 85),
    outputTokens: Float64Array.of(2, 2, 2, 2),
    lastBlocks: Float64Array.of(3, 4, 3, 3),
    blockParents: Float64Array.of(0, 0, 1, 2, 2),
  };
  const tokens = tokenFactsOf(rows, 32);
  const facts = { hash: 'a'.repeat(64), sha256: 'b'.repeat(64), rows: 4, spanNs: 3e9, tokens };
  const settings = served({ rate: undefined, tokens: undefined, trace: { file: 'a.jsonl' } }, {}, { duration: '4s' });
  const { scenario } = checkPoint(settings, () => ({ facts, findings: [] })).valid;
  const { services } = simulate(scenario, 0, { traces: () => rows }).members;
  expect(services[0].tokens).toEqual({ prompt: 361, cached: 64 + 80 + 64, output: 8 });
  expect(tokens.meanReused).toBe((64 + 90 + 85) / 4);
});
