// Hand-computed timelines of CPU limits, hosts, pauses and the lifecycle of replicas.
import { describe, expect, test } from 'vitest';
import { at, explain, findingsOf, inMs, once, outlineOf, run, system, timeline } from './support';

const msOf = ({ ends }) => ends.map((end) => Number(end.split(' ').at(-1)));
const work = (ms, rest = {}) => ({ name: 's', steps: [{ cpu: `${ms}ms` }], ...rest });
const host = (cores, count = 1) => ({ hosts: [{ name: 'h', cores, count }] });
const DISCIPLINES = [
  'fifo',
  'lifo',
  'ps',
  'srpt',
  { type: 'priority', preempt: true },
  { type: 'round-robin', quantum: '1s' },
];

describe('a CPU limit', () => {
  test('stops a step until the next period, and that time is in the breakdown and counts as waiting', () => {
    // 20 ms in each period: 0 to 20, 100 to 120, and 200 to 210.
    const settings = [once('a', 0), work(50, { cpu: { limit: '200m' } })];
    const { ends, service, cpuMs, timings } = timeline(...settings);
    expect([ends, cpuMs(), service().throttledShare]).toEqual([['a 210'], expect.closeTo(50, 3), 2 / 3]);
    expect(inMs(explain(system(...settings)).all)).toEqual({ 's cpu': 50, 's throttled': 160 });
    expect(timings.waiting.mean).toBeCloseTo(0.16, 9);
  });

  test('is drained by all the steps that run at once, and a visit waits once for them', () => {
    const steps = [{ cpu: '50ms', times: 4, atOnce: 'all' }];
    const { ends, summary } = timeline(once('a', 0), { name: 's', cpu: { limit: 1 }, steps });
    expect([ends, summary.scopes[1].timings.waiting.mean]).toEqual([['a 125'], 0.075]);
  });

  test('saves up no more than its burst, and idle use comes off it', () => {
    expect(timeline(once('a', 400), work(70, { cpu: { limit: 0.2, burst: '40ms' } })).ends).toEqual(['a 510']);
    expect(timeline(once('a', 0), work(20, { cpu: { limit: 0.2, idle: 0.05 } })).ends).toEqual(['a 105']);
  });

  test('has periods that are spread evenly over the replicas', () => {
    const clients = { ...once('a', 0), call: 'front' };
    const services = [
      { name: 'front', steps: [{ call: 's', to: 'all', need: 1 }] },
      work(30, { replicas: 2, cpu: { limit: 0.2 } }),
    ];
    expect(timeline(clients, services).ends).toEqual(['a 60']);
  });

  test('costs an idle replica no event, and a busy one none for each step under way', () => {
    const eventsOf = (replicas, times) =>
      run(
        system(once('a', 0), {
          name: 's',
          replicas,
          cpu: { limit: 1 },
          steps: [{ cpu: `${800 / times}ms`, times, atOnce: 'all' }],
        }),
      ).events;
    expect(eventsOf(1000, 2)).toBe(eventsOf(1, 2));
    expect(eventsOf(1, 400) - eventsOf(1, 2)).toBe(400 - 2);
  });
});

describe('a host', () => {
  const tenants = (...own) => own.map((rest, index) => ({ ...work(30), name: 'abc'[index], host: 'h', ...rest }));
  const oneEach = (count) => [...'abc'.slice(0, count)].map((name) => once(name, 0, { call: name }));

  test.each(DISCIPLINES)('shares its cores by request: %j', (discipline) => {
    const services = tenants({ discipline, cpu: { request: 0.75 } }, { discipline, cpu: { request: 0.25 } });
    expect(msOf(timeline(oneEach(2), services, host(1)))).toEqual([40, 60]);
    expect(inMs(explain(system(oneEach(2), services, host(1))).all)).toEqual({
      'a cpu': 15,
      'a shared': 5,
      'b cpu': 15,
      'b shared': 15,
    });
  });

  test('gives what one replica does not want to the others', () => {
    // a could claim 1.6 of the 2 cores and wants 1. b and c share the other until a ends, and then have one each.
    const services = tenants({ cpu: { request: 0.8 } }, { cpu: { request: 0.1 } }, { cpu: { request: 0.1 } });
    expect(msOf(timeline(oneEach(3), services, host(2)))).toEqual([30, 45, 45]);
  });

  test("gives a throttled replica's share to its neighbour", () => {
    // Both run at half speed until a's 10 ms are gone at 20. b then has 20 ms left.
    const services = tenants({ cpu: { limit: 0.1 }, steps: [{ cpu: '15ms' }] }, {});
    expect(msOf(timeline(oneEach(2), services, host(1)))).toEqual([105, 40]);
  });

  test('loses its idle use, and counts its cores once in the utilization and the cost of the whole', () => {
    const services = tenants({ cpu: { idle: 0.25 } }, { cpu: { idle: 0.25 } });
    const { ends, hosts, cluster, values } = timeline(oneEach(1), services, {
      hosts: [{ name: 'h', cores: 1, price: 3 }],
    });
    expect([ends, values.cost, values.coreSeconds]).toEqual([['a 60'], 3, 1]);
    expect([hosts[0].cpuUtilization, cluster.cpuUtilization]).toEqual([
      expect.closeTo(0.53, 6),
      expect.closeTo(0.53, 6),
    ]);
  });

  test('takes each replica where the least is requested, and its crash strikes those that are there', () => {
    const services = tenants({ cpu: { request: 2 } }, { replicas: 3, cpu: { request: 1 } });
    const faults = [{ type: 'crash', host: 'h-1', at: at(5) }];
    const { series } = timeline(oneEach(1), services, { ...host(4, 2), faults });
    expect(series.episodes.map(({ node }) => node)).toEqual(['b-0', 'b-1']);
  });

  test('that is down gets no new replica', () => {
    const settings = {
      ...host(1, 2),
      faults: [{ type: 'crash', host: 'h-0', at: 0 }],
      deploys: [{ service: 's', at: at(0), startup: '1ms' }],
    };
    const { attempts, hosts } = timeline([once('a', 50), once('b', 100)], work(10, { host: 'h' }), settings);
    expect([attempts, hosts[0].cpuUtilization]).toEqual([['s-1 50 success', 's-1 100 success'], 0]);
  });

  test('is the bottleneck on paper where its services fill it first', () => {
    const clients = [...'ab'].map((name) => ({ name, call: name, rate: '10/s' }));
    const { graph, offeredLoad } = outlineOf(system(clients, tenants({}, { cpu: { idle: 0.2 } }), host(1)));
    expect([graph.bottleneck, offeredLoad]).toEqual([
      { service: 'h', resource: 'host', traffic: expect.closeTo(4 / 3, 9), perSecond: expect.closeTo(80 / 3, 9) },
      expect.closeTo(0.75, 9),
    ]);
  });
});

test.each(DISCIPLINES)(
  'a pause after each 10 ms of work delays a step by its length, and uses no CPU: %j',
  (discipline) => {
    const settings = [once('a', 0), work(30, { discipline, pauses: { perCpu: '10ms', for: '5ms' } })];
    const { ends, cpuMs, service } = timeline(...settings);
    expect([ends, cpuMs(), service().pausedShare]).toEqual([['a 45'], 30, expect.closeTo(0.015, 9)]);
    expect(inMs(explain(system(...settings)).all)).toEqual({ 's cpu': 30, 's paused': 15 });
  },
);

test('a cold start and a slowdown multiply', () => {
  const faults = [
    { type: 'crash', node: 's', at: 0, for: at(-1) },
    { type: 'slowdown', node: 's', at: at(4), for: '12ms', factor: 3 },
  ];
  // 2 ms of work are done by 4, 1 more by 10, and 2 more by 16.
  expect(timeline(once('a', 0), work(10, { coldStart: { speed: 0.5, for: '11ms' } }), { faults }).ends).toEqual([
    'a 21',
  ]);
});

describe('a deploy', () => {
  const deploy = (rest) => ({ deploys: [{ service: 's', at: at(0), startup: '10ms', ...rest }] });
  const readyAt = ({ series }) =>
    series.episodes.map(({ kind, node, to }) => `${kind === 'deploy' ? kind : node} ${Math.round(to * 1e3 - 100)}`);

  test.each([
    [{}, ['deploy 20', 's-4 10', 's-5 10', 's-6 20', 's-7 20']],
    [{ surge: 1, unavailable: 0 }, ['deploy 40', 's-4 10', 's-5 20', 's-6 30', 's-7 40']],
    [{ surge: 0, unavailable: 3 }, ['deploy 20', 's-4 10', 's-5 10', 's-6 10', 's-7 20']],
    [{ surge: 0, unavailable: '10%' }, ['deploy 40', 's-4 10', 's-5 20', 's-6 30', 's-7 40']],
  ])('replaces replicas within its bounds: %j', (bounds, expected) => {
    const result = timeline(once('a', 100), work(10, { replicas: 4 }), deploy({ ...bounds, speed: 2 }));
    expect([readyAt(result), result.ends, result.service().replicas.final]).toEqual([expected, ['a 105'], 4]);
  });

  test('refuses visits after preStop until callers notice, and ends those left after the grace period', () => {
    const clients = [once('a', 0), once('b', 12), once('c', 16), once('d', 22)];
    const service = {
      name: 's',
      healthCheck: '10ms',
      callers: { policy: { type: 'round-robin' } },
      steps: [{ wait: '30ms' }],
    };
    const { attempts, ends } = timeline(clients, service, deploy({ preStop: '5ms', grace: '25ms' }));
    expect(attempts).toEqual(['s-0 0 success', 's-0 12 crash', 's-0 16 crash', 's-1 22 success']);
    expect(ends).toEqual(['a 30', 'b crash 35', 'c crash 16', 'd 52']);
  });

  test('is paid for while replicas start and leave', () => {
    const { values } = timeline(once('a', 0), work(1, { price: 10 }), deploy({ startup: '100ms', preStop: '200ms' }));
    expect(values.cost).toBeCloseTo(10 * (1 + 0.1 + 0.2), 9);
  });
});

describe('callers', () => {
  const steady = (options) => ({ gap: '1ms', call: 's', ...options });
  const restart = { faults: [{ type: 'crash', node: 's-0', at: '1ms', for: '499ms' }] };
  const completed = ({ nodes }) => nodes.map((node) => node.completed);

  test('that are sticky stay with the replica that they moved to, or for their time', () => {
    const of = (sticky) => completed(run(system(steady({ sticky }), work(0.1, { replicas: 2 }), restart)));
    expect([of(true), of('100ms'), of(false)]).toEqual([
      [0, 999],
      [299, 700],
      [250, 749],
    ]);
  });

  test.each(['weighted-round-robin', 'weighted-random', 'least-request'])(
    'ramp a new replica up with slowStart: %s',
    (policy) => {
      const client = steady({ policy, gap: '50us', slowStart: '500ms' });
      const [fresh] = completed(run(system(client, work(0.01, { replicas: 2 }), restart)));
      // The mean of w / (1 + w), for w from 0.1 to 1.
      expect(Math.abs(fresh / 10_000 / (1 - Math.log(2 / 1.1) / 0.9) - 1)).toBeLessThan(0.04);
    },
  );
});

test.each([
  [{ cores: 0.5 }, {}, /^error services.0.cores: .*use `cpu: \{ limit: 0.5 \}`/],
  [{ cpu: '2ms' }, {}, /^error services.0.cpu: .*belongs in `steps`/],
  [{ cpu: { limit: 'half' } }, {}, /^error services.0.cpu.limit: .*`500m`/],
  [{ cpu: { burst: '5ms' } }, {}, /^error services.0.cpu.burst: .*without a `limit`/],
  [{ cpu: { request: 2, limit: 1 } }, {}, /^error services.0.cpu.request: .*above `limit`/],
  [{ cpu: { idle: 1 } }, {}, /^error services.0.cpu.idle: .*takes all/],
  [{ host: 'g' }, host(1), /^error hosts.0.name: no service runs.*\nerror services.0.host: .*did you mean `h`/],
  [{ host: 'h', replicas: 3, cpu: { request: 1 } }, host(2), /^warning hosts.0.cores: the requests .* come to 3 cores/],
  [
    { cpu: { limit: 1 }, threads: 200, steps: [{ cpu: '50ms' }] },
    {},
    /^warning services.0.cpu.limit: 200 steps at once .* in 500us/,
  ],
  [{ autoscale: { max: 2, target: 2 } }, {}, /^error services.0.autoscale.target: .*`cpu.request`/],
  [{ callers: { slowStart: '1s' } }, {}, /^error services.0.callers.slowStart: .*`round-robin` does not read/],
  [{ healthCheck: '2s' }, { deploys: [{ service: 's', at: 0 }] }, /^warning deploys.0.preStop: .*at least 2s/],
  [
    {},
    { deploys: [{ service: 's', at: 0, surge: 0, unavailable: '0%' }] },
    /^error deploys.0.surge: .*no replica can be/,
  ],
  [{}, { faults: [{ type: 'crash', host: 'h', at: 0 }] }, /^error faults.0.host: no host is named/],
])('a mistake is named: %j %j', (service, rest, expected) => {
  expect(findingsOf(system({ rate: '10/s', call: 's' }, work(1, service), rest)).join('\n')).toMatch(expected);
});
