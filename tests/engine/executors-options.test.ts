import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonSchemaOf, resolved } from '../../src/scenario/json-schema';
import { resolveParameters } from '../../src/scenario/parameters';
import { checkStored } from '../../src/scenario/point';
import { readScenario } from '../../src/scenario/read';
import { fourExecutors } from '../support/executors';
import { run } from '../support/scenarios';

const HEAVY = { type: 'pareto', min: '1ms', shape: 0.9 };
const scenario = ({ client = {}, executor = {}, ...rest } = {}) => ({
  model: 'executors',
  duration: '100s',
  clients: [{ gap: '1s', work: '1s', ...client }],
  executors: [{ count: 2, ...executor }],
  ...rest,
});

test.each([
  [{ client: { name: 'executor-1' } }, 'clients.0.name', /fits a client and an executor/],
  [{ client: { name: 'executor-0 (storage)' } }, 'clients.0.name', /is a storage's/],
  [{ client: { gap: 0 } }, 'clients.0.gap', /below the limit of 1ns/],
  [{ client: { ackTimeout: 0 } }, 'clients.0.ackTimeout', /cannot both be 0/],
  [{ client: { work: HEAVY }, drain: true }, 'clients.0.work', /no finite mean/],
  [{ executor: { crash: { onMessage: 1 } } }, 'executors.0.crash.onMessage', /must be below 1/],
  [{ executor: { crash: { duringJob: 0.1, downtime: 0 } } }, 'executors.0.crash.downtime', /below the limit/],
  [{ client: { gap: '10us' } }, 'duration', /unfinished jobs would pass the limit/],
  [{ client: { gap: '100ms' }, duration: '1d' }, 'duration', /events, over the limit/],
  [{ client: { statusInterval: '1ns' } }, 'duration', /events, over the limit/],
  [{ client: { gap: '200us' }, executor: { count: 10_000 }, duration: '1000s' }, 'duration', /events, over the limit/],
])('%j is refused', (change, path, message) => {
  const errors = checkStored(scenario(change)).findings.filter(({ severity }) => severity === 'error');
  expect(errors.map((error) => [error.path.join('.'), error.message])).toEqual([
    [path, expect.stringMatching(message)],
  ]);
});

test.each([
  [{ client: { work: '3s' } }, /offered load is 150% of capacity/],
  [{ client: { work: HEAVY } }, /offered load is unbounded/],
  [{ executor: { crash: { duringJob: 0.5, downtime: '5s' } } }, /crashes raise the offered load of 50%/],
  [{ executor: { crash: { duringJob: 0.1, downtime: HEAVY } } }, /crashes raise/],
  [{ client: { gap: '10ms', work: '10ms' } }, /newJobs may not settle/],
  [{ executors: [{ name: 'slow', speed: 0.25, balanceEvery: 0 }, { speed: 4 }] }, /`slow` gets 200%/],
])('%j runs with a warning', (change, message) => {
  const { findings, valid } = checkStored(scenario(change));
  expect(findings).toEqual([expect.objectContaining({ severity: 'warning', message: expect.stringMatching(message) })]);
  expect(valid).toBeDefined();
});

test('jobs of no work are legal', () => {
  expect(checkStored(scenario({ client: { work: 0 } })).findings).toEqual([]);
  expect(run(scenario({ client: { work: 0 }, drain: true })).tasks.completed).toBe(99);
});

test('the outline has three tiers and the offered load', () => {
  const { outline } = checkStored(fourExecutors).valid;
  expect(outline).toMatchObject({ arrivalsPerSecond: 20, offeredLoad: 6.25, expectedTasks: 8000 });
  expect(outline.tiers.map(({ title, boxes }) => [title, boxes.map(({ count }) => count)])).toEqual([
    ['Clients', [1, 1]],
    ['Executors', [4]],
    ['Storages', [4]],
  ]);
});

test('many clients share a track, and keep their own summaries', () => {
  const { series, clients } = run(scenario({ client: { count: 50, work: 0 }, duration: '5s' }));
  expect(series.signals.find(({ id }) => id === 'clientGap').tracks.map(({ members }) => members)).toEqual([50, 50]);
  expect(clients.map(({ gap }) => gap.mean)).toEqual(Array(50).fill(1));
});

test('every key has help, and defaults reach the parameters', () => {
  const root = jsonSchemaOf('executors');
  const withoutHelp = (schema) =>
    Object.entries(resolved(root, schema.items ?? schema).properties ?? {}).flatMap(([key, child]) =>
      resolved(root, child).description ? withoutHelp(child) : [key],
    );
  expect(withoutHelp(root)).toEqual([]);
  expect(resolveParameters(scenario({ executor: { name: 'e' } }))).toMatchObject({
    'executors.e.probeTimeout': '100ms',
    'executors.e.crash.downtime.mean': '1s',
  });
});

test('the examples are valid, and only the published ones are overloaded', () => {
  const files = readdirSync('resources/examples').filter((file) => /^1[1-5]-/.test(file));
  const readings = files.map((file) => readScenario(readFileSync(`resources/examples/${file}`, 'utf8')));
  expect(readings.map(({ plan }) => Number(plan.points[0].outline.offeredLoad.toFixed(2)))).toEqual([
    6.25, 6.25, 6.25, 6.25, 0.7,
  ]);
  expect(readings[4].diagnostics).toEqual([]);
});

test("the manual's scenario runs, and the manual names every signal and counter", () => {
  const manual = readFileSync('docs/executors.md', 'utf8');
  const { diagnostics, plan } = readScenario(/```yaml\n([^]*?)```/.exec(manual)[1]);
  const { series, counters } = run(plan.points[0].settings);
  const ids = [...series.signals.map(({ id }) => id), ...Object.keys(counters).map((id) => id.split('.').at(-1))];
  expect(diagnostics).toEqual([]);
  expect(ids.filter((id) => !manual.includes(`\`${id}\``))).toEqual(['stolen']);
});
