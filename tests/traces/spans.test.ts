import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Random } from '../../src/engine/kernel/random';
import { meanOf } from '../../src/engine/quantities/distribution';
import { distribution } from '../../src/engine/quantities/distribution-options';
import { readScenario } from '../../src/scenario/read';
import { TraceError } from '../../src/traces/error';
import { countsLike, timesLike } from '../../src/traces/fit/distribution';
import { yamlOf } from '../../src/traces/yaml';
import { SafeNames } from '../../src/traces/names';
import { damaged, FUZZ } from '../support/damage';
import { call, request, WRITERS } from './spans';
import { fit } from './support';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const errorsIn = (text) => readScenario(text).diagnostics.filter(({ severity }) => severity === 'error');

describe.each(Object.entries(WRITERS))('from %s', (_, write) => {
  async function fitted(roots, cores) {
    const { text, notes, caveat } = await fit(write(roots), cores);
    expect(errorsIn(text)).toEqual([]);
    const scenario = parse(text);
    const stepsOf = (name) => Object.values(scenario.services.find((each) => each.name === name).endpoints)[0];
    return { ...scenario, text, notes: notes.join('\n'), caveat, steps: stepsOf('web'), stepsOf };
  }

  test('own time is cpu, a gap is network whatever the clocks, and instances are replicas', async () => {
    const inner = ['web', 'render', 'internal', 10, 85, [call('db', 20, 50, { skewMs: -500 }, 8)]];
    const { steps, stepsOf, network, clients, services, caveat } = await fitted(
      times(4, (at) => request(100, [inner], { instance: `i${at % 2}` })),
    );
    expect(steps).toEqual([{ cpu: '20ms' }, { call: 'db.get' }, { cpu: '30ms' }]);
    expect(stepsOf('db')).toEqual([{ cpu: '42ms' }]);
    expect(network).toEqual({ latency: '2ms' });
    expect(clients).toEqual([{ name: 'home', rate: '1/s', call: 'web.home' }]);
    expect(services).toMatchObject([
      { name: 'web', replicas: 2, cores: 'unlimited' },
      { name: 'db', replicas: 1 },
    ]);
    expect(caveat).toMatch(/can predict nothing about load/);
  });

  test('overlapping calls are parallel, with chains inside, and others have a chance or times', async () => {
    const calls = (at) => [
      call('a', 10, 20),
      call('b', 30, 20),
      call('c', 10, 40),
      ...(at === 0 ? [call('d', 50, 30)] : times(3, (n) => call('e', 50 + 10 * n, 10))),
    ];
    expect((await fitted(times(4, (at) => request(80, calls(at))))).steps).toEqual([
      { cpu: '10ms' },
      { parallel: [{ steps: [{ call: 'a.get' }, { call: 'b.get' }] }, { call: 'c.get' }] },
      { call: 'd.get', chance: 0.25 },
      { call: 'e.get', chance: 0.75, times: 3 },
    ]);
  });

  test('a fan-out is all at once, or bounded', async () => {
    const fanOut = async (atOnce) =>
      (
        await fitted([
          request(
            10 + 60 / atOnce,
            times(6, (n) => call('db', 10 + 10 * Math.floor(n / atOnce), 10)),
          ),
        ])
      ).steps[1];
    expect(await fanOut(2)).toEqual({ call: 'db.get', times: 6, atOnce: 2 });
    expect(await fanOut(6)).toEqual({ call: 'db.get', times: 6, atOnce: 'all' });
  });

  test('a query is a call to its peer, and what outlives its parent is not awaited', async () => {
    const query = [
      'web',
      "SELECT * FROM users WHERE mail = 'ann@example.org'",
      'client',
      10,
      20,
      [],
      { tags: { 'db.system': 'postgresql' } },
    ];
    const anonymous = [
      'web',
      'GET',
      'client',
      30,
      10,
      [],
      { tags: { 'url.full': 'http://10.1.2.3/carts/81?token=secret' } },
    ];
    const { steps, text } = await fitted([request(40, [query, anonymous, call('mail', 39, 500)])]);
    expect(steps).toEqual([
      { cpu: '10ms' },
      { call: 'postgresql.SELECT' },
      { call: 'web-peer.GET /carts/{id}' },
      { call: 'mail.get', await: false },
    ]);
    expect(text).not.toMatch(/ann|10\.1|secret/);
  });

  test('a failure belongs to the service in which it began', async () => {
    const failing = (service, at, every) =>
      call(service, service === 'db' ? 10 : 20, 10, { hasFailed: at % every === 0 });
    const { steps, stepsOf } = await fitted(
      times(10, (at) => request(30, [failing('db', at, 5), failing('ads', at + 1, 2)], { hasFailed: at % 5 === 0 })),
    );
    expect(steps).toEqual([{ cpu: '10ms' }, { call: 'db.get' }, { call: 'ads.get', optional: true }]);
    expect(stepsOf('db')).toEqual([{ cpu: '10ms' }, { fail: 0.2 }]);
  });

  test('a span whose parent is missing stays in its request', async () => {
    const lost = ['web', 'GET', 'client', 10, 20, [['db', 'get', 'server', 10, 20]], { isLost: true }];
    expect((await fitted([request(30, [lost])])).steps).toEqual([{ cpu: '10ms' }, { call: 'db.get' }]);
    expect((await fitted([['edge', 'in', 'server', 0, 50, [request(30)], { isLost: true }]])).notes).toMatch(
      /taken as requests: 1 span/,
    );
  });

  test('with its cores, the waiting of a service is taken out', async () => {
    const queued = times(3, (at) => request(100 + 90 * at, [], { atMs: 10 * at }));
    expect((await fitted(queued, { web: 1 })).steps).toEqual([{ cpu: '100ms' }]);
  });

  test('names stay text', async () => {
    const name = 'a: [b] &c *d <e>\n- f';
    const { services } = await fitted([['__proto__', name, 'server', 0, 50, [request(30, [], { name: 'true' })]]]);
    expect(services.map((service) => [service.name, ...Object.keys(service.endpoints)])).toEqual([
      ['__proto__', 'a: [b] {id} {id} <e> - f'],
      ['web', 'true'],
    ]);
  });

  test('any damaged file gives a valid scenario or a message', async () => {
    const original = write(times(2, () => request(100, [call('db', 20, 50, {}, 8), call('db', 30, 90)])));
    const outcomes = new Set();
    const property = fc.asyncProperty(damaged(original, '1', '2', '9'.repeat(30), 'null', '-'), async (text) => {
      const result = await fit(text, { web: 1 }).catch((error) => error);
      outcomes.add(result instanceof Error);
      if (result instanceof Error) expect(result).toBeInstanceOf(TraceError);
      else if (result.text.includes('endpoints')) expect(errorsIn(result.text)).toEqual([]);
    });
    await fc.assert(property, FUZZ);
    expect(outcomes.size).toBe(2);
  });
});

test("a trace's spans may lie in several files, twice, and beside a broken line", async () => {
  const [db, client, web] = WRITERS.otlp([request(30, [call('db', 10, 20)])]).split('\n');
  const { text, notes } = await fit([
    JSON.stringify(JSON.parse(db), null, 2),
    `${web}\n${web}\n${client}\n{"resourceSp`,
  ]);
  expect(text).toContain('- cpu: 10ms\n        - call: db.get\n');
  expect(notes.slice(0, 2)).toEqual(['skipped: 1 span exported twice', 'skipped: 1 line that cannot be read']);
});

test('the rarest operations are pooled', async () => {
  const { text } = await fit(
    WRITERS.otlp(times(300, (at) => request(5, [], { name: at < 3 ? `GET /users/${'abc'[at]}` : `GET /items/${at}` }))),
  );
  expect(Object.keys(parse(text).services[0].endpoints)).toEqual(['GET /items/{id}', 'other']);
});

test.each([
  ['GET https://shop.example:8443/v2/items/17/parts?key=x', 'GET /v2/items/{id}/parts'],
  ['/users/3fa85f64-5717-4562-b3fc-2c963f66afa6/ann@example.org', '/users/{id}/{id}'],
  ['GET /product/OLJCESPC7Z', 'GET /product/{id}'],
  ['DELETE /carts/9/items/from', 'DELETE /carts/{id}/items/from'],
  ['connect 10.0.0.1:5432', 'connect {id}'],
  ['/oauth2/token', '/oauth2/token'],
])('%s is the endpoint %s', (name, folded) => {
  expect(new SafeNames().operation(name)).toBe(folded);
});

test('a fitted distribution keeps the mean', () => {
  const random = new Random('samples');
  const draws = [
    () => random.exponential(),
    () => Math.exp(random.exponential()),
    () => (random.chance(0.9) ? 1 : 80),
    () => random.uniform(),
  ];
  for (const draw of draws) {
    for (const count of [1, 3, 30, 3000]) {
      const samples = times(count, () => 1 + Math.round(draw() * 1e6));
      const mean = samples.reduce((sum, value) => sum + value) / count;
      expect(meanOf(distribution('time').parse(parse(yamlOf(timesLike(samples))))) / mean).toBeCloseTo(1, 2);
      expect(meanOf(distribution('count').parse(countsLike(samples))) / mean).toBeCloseTo(1, 2);
    }
  }
  expect(timesLike(times(3000, () => random.exponential() * 1e6)).type).toBe('exponential');
});
