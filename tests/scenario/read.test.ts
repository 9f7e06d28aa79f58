import { describe, expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/scenario/diagnostics';
import { resolveParameters } from '../../src/scenario/parameters';
import { readScenario } from '../../src/scenario/read';

const VALID = 'duration: 1s\nnodes:\n  - { name: big, cores: 2 }\nworkload:\n  load: 0.5\n  cpu: 1ms\n';
const lines = (text, overrides) => readScenario(text, overrides).diagnostics.map((each) => formatDiagnostic('f', each));
const scenarioIn = (text) => readScenario(text).plan.points[0].scenario;

test('errors come all at once, each with its place, key and fix', () => {
  expect(
    lines('nodes:\n  - core: 4\n    speed: 0\nworkload:\n  load: 80%\n  cpu: 7\nbalancer: { policy: acept-ratio }\n'),
  ).toEqual([
    'f:1:1: `duration` is missing; add it, such as `duration: 10s`',
    'f:2:5: unknown key `core`; did you mean `cores`?',
    'f:3:12: `speed` must be above 0',
    'f:5:9: `load` must be a number; write `0.8`',
    'f:6:8: `cpu` needs a unit, such as `7ms`',
    'f:7:21: `policy` cannot be `acept-ratio`; did you mean `accept-ratio`?',
  ]);
});

test.each([
  ['', /^f:1:1: a scenario is a mapping/],
  [`${VALID}duration: 2s`, /^f:7:1: `duration` is given twice/],
  [`${VALID}---\n${VALID}`, /^f:7:1: a file holds one scenario/],
  [`${VALID}warmup: 1s`, /^f:7:9: `warmup` leaves nothing/],
  [`${VALID}warmup:`, /^f:7:1: `warmup` is empty/],
  [`${VALID}Seed: 2`, /did you mean `seed`/],
  [`${VALID}version: 2`, /newer Rackbench/],
  [`${VALID}model: clustre`, /did you mean `cluster`/],
  [`${VALID}network: *fast`, /^f:7:10: no anchor `&fast`/],
  [`${VALID}balancer: { policy: accept-ratio }`, /needs heartbeats; add `heartbeat/],
  [`${VALID}dispatcher: { policy: none }`, /cannot be `none`/],
  [`${VALID}\tio: 1ms`, /^f:7:1: YAML cannot be indented with tabs/],
  [VALID.replace('duration: ', 'duration:\u00a0'), /^f:1:10: this is a no-break space/],
  [`\`\`\`yaml\n${VALID}\`\`\``, /^f:1:1: this is a Markdown fence/],
  [`${VALID}sweep: { seed: 4 }`, /needs a list of values/],
  [`${VALID}  rate: 5/s`, /cannot stand beside/],
  [`${VALID}  io: { type: poisson, mean: 1ms }`, /^f:7:15: `type` cannot be `poisson`/],
  [`${VALID}  io: { mean: 1ms }`, /`type` is missing/],
  [`${VALID}  io: { type: lognormal, mean: 1ms, p99: 2ms }`, /either `mean` and `sd`/],
  [`${VALID}  io: { type: mixture, of: [{ weight: 1, value: 3 }] }`, /^f:7:49: `value` needs a unit/],
  [`${VALID}  io: { type: normal, mean: 1us, sd: 1us }`, /^f:7:3: warning: .* from 1us to 1.08us/],
  [VALID.replace('load: 0.5', 'perSlice: 2'), /needs time slices/],
  [VALID.replace('load: 0.5', 'load: 1.2'), /warning: the offered CPU load is 120%/],
  [VALID.replace('1ms', '{ type: pareto, min: 1ms, shape: 1 }'), /finite/],
  [VALID.replace('nodes:', 'nodes:\n  - name: big'), /^f:4:13: the name `big` is used twice/],
])('%j is reported', (text, message) => {
  expect(lines(text)).toContainEqual(expect.stringMatching(message));
});

const laughs = Array.from(
  { length: 12 },
  (_, level) => `k${level}: &a${level} [${Array(9).fill(level ? `*a${level - 1}` : 'x')}]`,
);

test.each([
  ['file size', VALID + '#'.repeat(1_000_000), /limit of 1 MB/],
  ['nesting', `a: ${'['.repeat(100_000)}`, /limit of 32 levels/],
  ['block nesting', '- '.repeat(100_000), /limit of 32 levels/],
  ['aliases', laughs.join('\n'), /aliases expand/],
  ['a cycle', 'a: &a [*a]', /aliases expand/],
  ['a merge cycle', 'a: &a { <<: *a }', /aliases expand/],
  ['nodes', VALID.replace('cores: 2', 'count: 600000 }\n  - { count: 600000'), /1,200,000 nodes are over the limit/],
  ['duration', VALID.replace('1s', '101d'), /limit of 100d/],
  ['events', VALID.replace('1s', '99d'), /over the limit of 1.0e10/],
  ['heartbeats', `${VALID.replace('1s', '1h')}heartbeat: { interval: 1ns }`, /events, over the limit/],
  ['gap', VALID.replace('load: 0.5', 'gap: 0'), /below the limit of 1ns/],
  [
    'runs',
    `${VALID}replications: 1000\nsweep: { seed: { from: 1, to: 101, step: 1 } }`,
    /101,000 runs are over the limit/,
  ],
])('the limit on %s holds', (_, text, message) => {
  expect(readScenario(text).plan).toBeUndefined();
  expect(lines(text)).toContainEqual(expect.stringMatching(message));
});

test.each([
  ['CRLF', VALID.replaceAll('\n', '\r\n')],
  ['CR', VALID.replaceAll('\n', '\r')],
  ['a byte-order mark', `\ufeff${VALID}`],
  ['document markers', `# A title\n---\n${VALID}\n\n---\n`],
  [
    'JSON with tabs',
    JSON.stringify(
      { duration: '1s', nodes: [{ name: 'big', cores: 2 }], workload: { load: 0.5, cpu: '1ms' } },
      null,
      '\t',
    ),
  ],
  ['a merge key', VALID.replace('cores: 2', '<<: { cores: 2 }')],
])('a file with %s reads like a clean one', (_, text) => {
  expect(scenarioIn(text)).toEqual(scenarioIn(VALID));
});

test('entries without a name are told apart by their index', () => {
  const { nodes } = scenarioIn(VALID.replace('nodes:', 'nodes:\n  - cores: 8\n  - cores: 4'));
  expect(nodes.map(({ name }) => name)).toEqual(['node0', 'node1', 'big']);
});

describe('sweeps', () => {
  const points = (sweep, overrides) => readScenario(`${VALID}sweep:\n${sweep}`, overrides).plan.points;

  test('all combinations run, and the last key varies fastest', () => {
    const sweep = '  workload.load: { from: 0.1, to: 0.3, step: 0.1 }\n  dispatcher.policy: [random, round-robin]';
    expect(points(sweep).map(({ params }) => Object.values(params).join())).toEqual(
      ['0.1', '0.2', '0.3'].flatMap((load) => [`${load},random`, `${load},round-robin`]),
    );
  });

  test('a range may have units', () => {
    expect(
      points('  network.latency: { from: 0, to: 1ms, step: 500us }').map(({ scenario }) => scenario.network.latency),
    ).toEqual([0, 5e5, 1e6]);
  });

  test('an entry is addressed by name or index, and a named policy takes options', () => {
    const text = `${VALID}timeSlice: 1ms\nbalancer: { policy: accept-ratio }\nsweep: { nodes.big.cores: [3], nodes.0.speed: [4], balancer.policy.step: [0.5] }`;
    expect(scenarioIn(text)).toMatchObject({
      nodes: [{ cores: 3, speed: 4 }],
      balancer: { policy: { type: 'accept-ratio', step: 0.5 } },
    });
  });

  test('an override pins a swept path', () => {
    expect(points('  seed: [1, 2]', [{ path: 'seed', value: 9 }]).map(({ scenario }) => scenario.seed)).toEqual([9]);
  });

  test.each([
    ['  workload.cpu: [1ms, 2, 3ms]', 'f:8:23: `cpu` needs a unit, such as `2ms`'],
    ['  worklod.load: [0.5, 0.6]', 'f:8:3: unknown key `worklod`; did you mean `workload`?'],
    ['  nodes.bog.cores: [1]', 'f:8:3: `nodes` has no entry `bog`; did you mean `big`?'],
    ['  seed: { from: 3, to: 1, step: 1 }', 'f:8:3: `seed` never reaches `to`; swap `from` and `to`'],
    ['  replications: [1, 2]', 'f:8:3: `replications` cannot be swept; set it at the top level'],
  ])('%s is reported once, at its place', (sweep, message) => {
    expect(lines(`${VALID}sweep:\n${sweep}`)).toEqual([message]);
  });
});

test('a bad override names itself', () => {
  expect(lines(VALID, [{ path: 'workload.cpu', value: 5 }])).toEqual([
    'f:6:8: --set workload.cpu: `cpu` needs a unit, such as `5ms`',
  ]);
});

test('resolved parameters ignore spelling and written defaults', () => {
  const of = (text) => resolveParameters(readScenario(text).plan.points[0].settings);
  const respelled = `${VALID.replace('1s', '1000 ms').replace('cpu: 1ms', 'cpu: { type: constant, value: 1000us }')}seed: 1\ndispatcher: { policy: { type: round-robin } }`;
  expect(of(respelled)).toEqual(of(VALID));
  expect(of(VALID)).toMatchObject({ 'nodes.big.cores': 2, 'nodes.big.speed': 1, 'workload.cpu': '1ms' });
});
