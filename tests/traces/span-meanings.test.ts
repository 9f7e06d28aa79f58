// Which spans are requests, how often they come, and which of their calls go together.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { isError } from '../../src/scenario/diagnostics';
import { readScenario } from '../../src/scenario/read';
import { measuredRows } from '../../src/traces/measured';
import { finishedRuns } from '../support/runs';
import { call, request, WRITERS } from './spans';
import { fit, recorded } from './support';

const many = (count, root) => Array.from({ length: count }, (_, at) => root(at));
const fitted = async (roots, write = WRITERS.otlp) => parse((await fit(write(roots))).text);
const meanMsOf = (scenario) =>
  finishedRuns({ ...scenario, duration: '4000s', warmup: 0 })[0].summary.latency.mean * 1e3;

test('a poll is no request, and a client that calls a server does no work', async () => {
  const { services } = await fitted([['web', 'poll', 'client', 0, 900], call('app', 0, 12, {}, 2)]);
  expect(
    services.map(({ endpoints }) =>
      Object.values(endpoints)
        .flat()
        .flatMap(({ cpu }) => cpu ?? []),
    ),
  ).toEqual([[0], ['10ms']]);
});

test('a Zipkin request that had not ended is left out whole', async () => {
  const spans = JSON.parse(WRITERS.zipkin(many(3, () => request(20, [call('db', 5, 5)]))));
  delete spans[0].duration;
  const { requests, notes } = await recorded(JSON.stringify(spans));
  expect([requests.length, notes]).toEqual([2, ['skipped: 3 spans of a request that had not ended']]);
});

test('a trace counts once, however its id is spelled', async () => {
  const text = WRITERS.jaeger([request(20)]);
  expect((await recorded([text.replaceAll('"t0"', '"00AB"'), text.replaceAll('"t0"', '"ab"')])).requests).toHaveLength(
    1,
  );
});

test.each([
  ['a stray trace', (at) => ({ atMs: at === 0 ? -3600e3 : 100 * at }), '10/s'],
  ['bursts', (at) => ({ atMs: 10_000 * Math.floor(at / 10) + (at % 10) }), '1.1/s'],
  ["Jaeger's sampler", () => ({ tags: { 'sampler.type': 'probabilistic', 'sampler.param': 0.1 } }), '10/s'],
  ['a threshold in the trace state', () => ({ tags: { 'w3c.tracestate': 'ot=th:c' } }), '4/s'],
])('the rate with %s', async (_, more, rate) => {
  expect((await fitted(many(100, (at) => request(5, [], more(at))))).clients[0].rate).toBe(rate);
});

test('calls that go together, or exclude each other, keep the latency', async () => {
  const together = (at) =>
    at % 2
      ? request(1)
      : request(
          11,
          ['a', 'b', 'c'].map((name) => call(name, 0.5, 10)),
        );
  expect(meanMsOf(await fitted(many(100, together)))).toBeCloseTo(6, 0);
  const { home } = (await fitted(many(100, (at) => request(11, [call(at % 2 ? 'a' : 'b', 0.5, 10)])))).services[0]
    .endpoints;
  expect(home[0].oneOf.map(({ weight }) => weight)).toEqual([50, 50]);
});

test('so do those of different services', async () => {
  const part = (name, stores) => [
    name,
    'put',
    'server',
    0,
    stores ? 11 : 1,
    stores ? [['db', 'store', 'server', 1, 10]] : [],
  ];
  const scenario = await fitted(
    many(90, (at) =>
      request(
        11,
        ['a', 'b', 'c'].map((name, place) => part(name, at % 3 === place)),
      ),
    ),
  );
  expect(meanMsOf(scenario)).toBeCloseTo(11, 6);
});

test('200 services with many operations make a valid scenario', async () => {
  const roots = many(3200, (at) => [`s${at % 200}`, `op ${'abcdefghijklmnop'[Math.floor(at / 200)]}`, 'server', 0, 5]);
  expect(readScenario((await fit(WRITERS.jaeger(roots))).text).diagnostics.filter(isError)).toEqual([]);
});

test("spans may be a table, one Jaeger trace, or Elasticsearch's reply", async () => {
  const { data } = JSON.parse(WRITERS.jaeger([request(20)]));
  const hits = [{ _source: { ...data[0].spans[0], process: data[0].processes.p1 } }];
  for (const text of [
    'TraceID;SpanID;ParentID;PodName;Name;StartTime;Duration_ms\nt;1;root;web-6f6cfc45b-h5m2n;home;2024-03-14 09:15:00;20',
    JSON.stringify({ data: data[0] }),
    JSON.stringify({ took: 1, hits: { hits } }, null, 1),
  ]) {
    expect((await recorded(text)).requests).toMatchObject([{ service: 'web', endpoint: 'home', durationNs: 20e6 }]);
  }
});

test('traces that were likelier to be kept count for less', async () => {
  const sampled = (at) =>
    request(at % 2 ? 10 : 120, [], { tags: { 'sampler.type': 'probabilistic', 'sampler.param': at % 2 ? 0.1 : 1 } });
  const text = WRITERS.jaeger(many(200, sampled));
  const { text: scenario, services } = await fit(text, { web: 1 });
  const { cpuNs } = measuredRows(await recorded(text)).trace;
  expect(meanMsOf(parse(scenario))).toBeCloseTo(20, -0.3);
  // Requests were present 11% of the time. With random arrivals, that is a core which is busy 0.11 / 1.11 of it.
  expect([services[0].utilization, cpuNs.reduce((sum, ns) => sum + ns) / cpuNs.length]).toEqual([
    expect.closeTo(0.11 / 1.11, 3),
    20e6,
  ]);
});

test('slow failures do not slow the successes', async () => {
  const roots = many(100, (at) => (at % 20 ? request(20) : request(1000, [], { hasFailed: true })));
  expect(meanMsOf(await fitted(roots))).toBeCloseTo(20, 6);
});

test('a gateway calls one of its many backends', async () => {
  expect(meanMsOf(await fitted(many(200, (at) => request(11, [call(`s${at % 20}`, 1, 10)]))))).toBeCloseTo(11, 6);
});
