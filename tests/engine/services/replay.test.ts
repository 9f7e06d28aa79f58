import { expect, test } from 'vitest';
import { at, explain, exponential, inMs, journey, once, run, system } from './support';

const latency = { network: { latency: '1ms' } };
const db = (rest = {}) => ({ name: 'db', steps: [{ cpu: '6ms' }], ...rest });
const where = (...parts) => inMs(explain(system(...parts)).all);

test('the critical path follows the part that ends last', () => {
  const steps = [
    { cpu: '2ms' },
    { parallel: [{ call: 'db', times: 2 }, { wait: '5ms' }] },
    { wait: '3ms' },
    { call: 'db', await: false },
  ];
  expect(where(once('a', 0), [{ name: 's', steps }, db()], latency)).toEqual({
    's network': 2,
    's cpu': 2,
    's wait': 3,
    'db network': 4,
    'db cpu': 12,
  });
});

test('the waits for a connection, a thread and a core count against the service called', () => {
  const two = (call, rest) =>
    where(once('a', 0), [{ name: 's', steps: [{ call: 'db', times: 2, atOnce: 'all', ...call }] }, db(rest)]);
  for (const each of [
    two({ connections: 1 }, { cores: 2 }),
    two({}, { cores: 2, threads: 1 }),
    two(),
    two({}, { discipline: 'ps' }),
  ]) {
    expect(each).toEqual({ 'db queue': 6, 'db cpu': 6 });
  }
});

test('all before the winning attempt is retry or hedge, and a call that times out is followed up to then', () => {
  const slowFirst = db({ name: 's', replicas: [{ speed: 0.1 }, {}] });
  const retried = once('a', 0, { timeout: '9ms', retry: { attempts: 2, backoff: '4ms', jitter: 'none' } });
  expect(where(retried, slowFirst, latency)).toEqual({ 's retry': 13, 's network': 2, 's cpu': 6 });
  expect(where(once('a', 0, { hedge: { after: '3ms' } }), slowFirst)).toEqual({ 's hedge': 3, 's cpu': 6 });
  const optional = { name: 's', steps: [{ call: 'db', timeout: '4ms', optional: true }] };
  expect(where(once('a', 0), [optional, db()], latency)).toEqual({ 's network': 2, 'db network': 1, 'db cpu': 3 });
});

const busy = system(
  [
    { name: 'a', rate: '400/s', call: 's' },
    { name: 'b', rate: '400/s', call: 'db' },
  ],
  [
    { name: 's', steps: [{ call: 'db', timeout: '20ms' }, { fail: 0.1 }] },
    db({ steps: [{ cpu: exponential('1ms') }] }),
  ],
  { duration: '4s', warmup: '1s', ...latency },
);

test("each list adds up to its requests' mean latency", () => {
  const { all, slowest, clients } = explain(busy);
  const total = (shares) => shares.reduce((sum, { seconds }) => sum + seconds, 0);
  const result = run(busy);
  expect(total(all)).toBeCloseTo(result.latency.mean, 12);
  expect(total(clients.find(({ name }) => name === 'b').all)).toBeCloseTo(result.clients[1].latency.mean, 12);
  expect(total(slowest)).toBeGreaterThan(result.latency.p99);
  expect(total(slowest)).toBeLessThan(result.latency.max);
  const { fromNs, toNs } = journey(busy, result.slowestTask);
  expect((toNs - fromNs) / 1e9).toBe(result.latency.max);
});

test('a journey shows abandoned work to its end', () => {
  const { spans, toNs } = journey(
    system(once('a', 0), [{ name: 's', steps: [{ call: 'db', timeout: '4ms' }] }, db()], latency),
    1,
  );
  expect(toNs).toBe(106e6);
  expect(spans.map(({ depth, replica, outcome, toNs }) => [depth, replica, outcome, toNs])).toEqual([
    [0, 's-0', 'error', 106e6],
    [1, 'db-0', 'timeout', 109e6],
  ]);
  expect(spans[1].segments.map(({ part, isCritical }) => `${part} ${isCritical}`)).toEqual([
    'network true',
    'cpu true',
    'cpu false',
    'network false',
  ]);
});

test('an observer hears messages, activities and crashes, and changes nothing', () => {
  const heard = [];
  const observe = (clock) => {
    const hear = (...words) => heard.push(`${clock.nowNs / 1e6 - 100} ${words.join(' ')}`);
    return {
      message: (_, kind, from, to) => hear(kind, from, to),
      activity: (_, actor, activity) => hear(actor, String(activity)),
      note: (_, actor, text) => hear(actor, text),
      mode: hear,
    };
  };
  const settings = system(once('a', 0, { retry: { attempts: 2 } }), db({ name: 's', replicas: 2 }), {
    ...latency,
    faults: [{ type: 'crash', node: 's-0', at: at(3) }],
  });
  expect(run(settings, 0, { observe }).summary).toEqual(run(settings).summary);
  expect(heard).toEqual([
    '0 a arrives',
    '0 call a s-0',
    '1 s-0 running',
    '3 s-0 null',
    '3 s-0 lost',
    '3 reset s-0 a',
    '3 s-0 failure',
    '4 retry a s-1',
    '5 s-1 running',
    '11 s-1 null',
    '11 reply s-1 a',
    '12 a completed',
  ]);
});

test('the fingerprint covers how a request ended', () => {
  const fingerprints = [0, 1].map((fail) => run(system(once('a', 0), { name: 's', steps: [{ fail }] })).fingerprint);
  expect(new Set(fingerprints).size).toBe(2);
});
