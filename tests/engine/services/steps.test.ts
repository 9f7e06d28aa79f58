// Timelines computed by hand: steps, disciplines, threads and clients. Times are in milliseconds.
import { describe, expect, test } from 'vitest';
import { at, once, run, system, timeline } from './support';

const alone = (steps, others = [], rest = {}) => timeline(once('a', 0), [{ name: 's', steps, ...rest }, ...others]);
const db = (rest = {}) => ({ name: 'db', steps: [{ cpu: '2ms' }], ...rest });
const wait = (ms) => ({ wait: `${ms}ms` });
const failsAfter = (ms) => ({ steps: [wait(ms), { fail: 1 }] });

describe('steps', () => {
  test.each([
    ['nothing', [], 'a 0'],
    ['cpu and wait in order', [{ cpu: '4ms' }, wait(3)], 'a 7'],
    ['a failure ends its list', [wait(1), { fail: 1 }, wait(5)], 'a error 1'],
    [
      'optional goes on after the step that failed',
      [{ steps: [wait(1), { fail: 1 }, wait(5)], optional: true }, wait(2)],
      'a 3',
    ],
    ['a skipped step', [{ ...wait(5), chance: 0 }, wait(1)], 'a 1'],
    ['times in turn', [{ ...wait(2), times: 3 }], 'a 6'],
    ['no times', [{ ...wait(2), times: 0 }], 'a 0'],
    ['two at once', [{ ...wait(2), times: 5, atOnce: 2 }], 'a 6'],
    ['all at once', [{ ...wait(2), times: 5, atOnce: 'all' }], 'a 2'],
    ['times until enough', [{ ...wait(2), times: 5, need: 2 }], 'a 4'],
    ['times until too many have failed', [{ ...failsAfter(2), times: 5, need: 4 }], 'a error 4'],
    ['the slowest part', [{ parallel: [wait(1), wait(5), wait(3)] }], 'a 5'],
    ['the second part', [{ parallel: [wait(1), wait(5), wait(3)], need: 2 }], 'a 3'],
    ['the first failure', [{ parallel: [failsAfter(2), wait(5)] }], 'a error 2'],
    ['a failure that need allows', [{ parallel: [failsAfter(2), wait(5)], need: 1 }], 'a 5'],
    ['parallel work on one core', [{ parallel: [{ cpu: '2ms' }, { cpu: '3ms' }] }], 'a 5'],
    ['an abandoned part frees its core', [{ parallel: [{ cpu: '9ms' }, wait(1)], need: 1 }, { cpu: '1ms' }], 'a 2'],
    ['one of one', [{ oneOf: [wait(4)] }, wait(1)], 'a 5'],
    ['very many steps that take no time', [{ fail: 0, times: 100_000 }], 'a 0'],
  ])('%s', (_, steps, end) => expect(alone(steps).ends).toEqual([end]));

  test('speed divides cpu, and not wait', () =>
    expect(alone([{ cpu: '4ms' }, wait(4)], [], { speed: 4 }).ends).toEqual(['a 5']));

  test('a call that is not awaited outlasts its request, and a drain waits for it', () => {
    const { ends, service } = timeline(once('a', 0), [
      { name: 's', steps: [{ call: 'db', await: false }] },
      db({ steps: [{ cpu: '3s' }, { fail: 1 }] }),
    ]);
    expect(ends).toEqual(['a 0']);
    expect(service('db')).toMatchObject({ cpuSeconds: 3, wastedCpuSeconds: 0, visits: { failed: 1, inSystem: 0 } });
  });

  test('to all calls each replica once, and abandons those beyond need', () => {
    const unequal = db({ replicas: [{ speed: 1 }, { speed: 0.5 }, { speed: 0.25 }] });
    const { ends, attempts, service } = alone([{ call: 'db', to: 'all', need: 2 }], [unequal]);
    expect(ends).toEqual(['a 4']);
    expect(attempts.slice(1)).toEqual(['db-0 0 success', 'db-1 0 success', 'db-2 0 abandoned']);
    expect(service('db').wastedCpuSeconds).toBe(0.008);
  });

  test('every part starts, even if another decides the step at once', () => {
    expect(alone([{ parallel: [{ fail: 1 }, { call: 'db' }] }], [db()]).service('db').visits.arrived).toBe(1);
  });

  test('chance, oneOf and times keep their means', () => {
    const counted = ['x', 'y', 'z', 'w'].map((name) => ({ name, steps: [] }));
    const steps = [
      { oneOf: [{ call: 'x', weight: 3 }, { call: 'y' }] },
      { call: 'z', chance: 0.2, times: { type: 'uniform', min: 1, max: 3 } },
      { call: 'w', times: 1.25 },
    ];
    const { services, tasks } = run(system({ gap: '50us', call: 's' }, [...counted, { name: 's', steps }]));
    const shares = services.map(({ visits }) => Math.round((20 * visits.arrived) / tasks.arrived) / 20);
    expect(shares).toEqual([0.75, 0.25, 0.4, 1.25, 1]);
  });
});

describe('disciplines', () => {
  // a needs 6 from time 0, b needs 3 from time 1, and c needs 1 from time 2.
  const three = (discipline, rest = {}, priorities = [0, 0, 0]) =>
    timeline(
      ['a', 'b', 'c'].map((name, index) => once(name, index, { call: `s.${name}`, priority: priorities[index] })),
      { name: 's', discipline, endpoints: { a: [{ cpu: '6ms' }], b: [{ cpu: '3ms' }], c: [{ cpu: '1ms' }] }, ...rest },
    );
  const preempt = { type: 'priority', preempt: true };

  test.each([
    ['fifo', 'fifo', {}, undefined, [6, 9, 10]],
    ['lifo', 'lifo', {}, undefined, [6, 10, 7]],
    ['priority', 'priority', {}, [2, 1, 0], [6, 10, 7]],
    ['equal priority', preempt, {}, undefined, [6, 9, 10]],
    ['preemption', preempt, {}, [2, 0, 1], [10, 4, 5]],
    ['preemption of the worst', preempt, { cores: 2 }, [1, 2, 0], [6, 5, 3]],
    ['the displaced keep their place', preempt, {}, [1, 1, 0], [7, 10, 3]],
    ['srpt', 'srpt', {}, undefined, [10, 5, 3]],
    ['srpt on two cores', 'srpt', { cores: 2 }, undefined, [7, 4, 3]],
    ['ps', 'ps', {}, undefined, [10, 8, 5]],
    ['ps on two cores', 'ps', { cores: 2 }, undefined, [6.5, 4.5, 3.5]],
    ['round-robin', { type: 'round-robin', quantum: '2.5ms' }, {}, undefined, [10, 9, 6]],
    [
      'round-robin with a cost',
      { type: 'round-robin', quantum: '2.5ms', switchCost: '1ms' },
      {},
      undefined,
      [13, 12, 8],
    ],
    ['unlimited cores', 'fifo', { cores: 'unlimited' }, undefined, [6, 4, 3]],
    ['threads first in, first out', 'srpt', { threads: 1 }, undefined, [6, 9, 10]],
    ['threads by lifo', 'lifo', { threads: 1, cores: 4 }, undefined, [6, 10, 7]],
    ['threads by priority', preempt, { threads: 1, cores: 4 }, [2, 1, 0], [6, 10, 7]],
  ])('%s', (_, discipline, rest, priorities, ends) => {
    expect(three(discipline, rest, priorities).ends).toEqual(
      ['a', 'b', 'c'].map((name, index) => `${name} ${ends[index]}`),
    );
  });

  test('a switch is busy time, and under ps the queue is what lies beyond the cores', () => {
    expect(three({ type: 'round-robin', quantum: '2.5ms', switchCost: '1ms' }).cpuMs()).toBe(13);
    expect(three('ps').nodes[0].cpuQueue).toMatchObject({ max: 2, mean: expect.closeTo(0.01, 9) });
    expect(three('fifo', { cores: 'unlimited' }).service().cpuUtilization).toBeNull();
  });

  test.each(['fifo', 'ps', 'srpt', { type: 'round-robin', quantum: '3ms' }])(
    '%j follows a slowdown and its end',
    (discipline) => {
      const faults = [{ type: 'slowdown', node: 's', at: at(2), for: '4ms', factor: 4 }];
      expect(timeline(once('a', 0), { name: 's', discipline, steps: [{ cpu: '6ms' }] }, { faults }).ends).toEqual([
        'a 9',
      ]);
    },
  );

  test('ps takes as many events for each step among a thousand as among ten', () => {
    const eventsEach = (users) => {
      const { events, tasks } = run(
        system(
          { users, call: 's' },
          { name: 's', discipline: 'ps', steps: [{ cpu: { type: 'exponential', mean: '100us' } }] },
        ),
      );
      return events / tasks.completed;
    };
    expect(eventsEach(1000)).toBeCloseTo(eventsEach(10), 1);
  });
});

describe('callers', () => {
  const pair = [once('a', 0), once('b', 1)];

  test('a visit keeps its thread through a call', () => {
    const services = [{ name: 's', threads: 1, steps: [{ call: 'db' }] }, db({ cores: 2 })];
    expect(timeline(pair, services, { network: { latency: '1ms' } }).ends).toEqual(['a 6', 'b 10']);
  });

  test('attempts wait for a connection in order, with their timeout running', () => {
    const { attempts } = alone(
      [{ call: 'db', times: 3, atOnce: 'all', need: 1, connections: 1, timeout: '1ms', optional: true }],
      [db()],
    );
    expect(attempts.slice(1).map((each) => each.slice(-7))).toEqual(['timeout', 'timeout', 'timeout']);
    expect(alone([{ call: 'db', times: 3, atOnce: 'all', connections: 2 }], [db({ cores: 9 })]).ends).toEqual(['a 4']);
  });

  test('two steps share their connections, and two callers do not', () => {
    const call = { call: 'db', connections: 1 };
    expect(alone([{ parallel: [call, call] }], [db({ cores: 9 })]).ends).toEqual(['a 4']);
    const front = { name: 'front', steps: [{ call: 's', to: 'all' }] };
    expect(
      timeline(once('a', 0, { call: 'front' }), [front, { name: 's', replicas: 2, steps: [call] }, db({ cores: 9 })])
        .ends,
    ).toEqual(['a 2']);
  });

  test.each(['round-robin', 'weighted-round-robin'])("each caller's %s starts at its own number", (policy) => {
    const services = [
      { name: 's', steps: [{ call: 'mid', to: 'all' }] },
      { name: 'mid', replicas: 3, steps: [{ call: 'db', policy, times: 2 }] },
      db({ replicas: 3 }),
    ];
    const picked = timeline(once('a', 0), services)
      .attempts.filter((each) => each.startsWith('db'))
      .map((each) => each[3]);
    expect(picked.join('')).toBe('011220');
  });

  test("a live view counts others' attempts on their way, and an own view does not", () => {
    const sameReplica = (view) =>
      Array.from({ length: 12 }, (_, seed) => {
        const clients = [once('a', 0), once('b', 1)].map((client) => ({ ...client, policy: 'shortest-queue', view }));
        const { nodes } = run(
          system(clients, { name: 's', replicas: 2, steps: [] }, { seed, network: { latency: '5ms' } }),
        );
        return nodes[0].completed !== 1;
      });
    expect(sameReplica('live')).not.toContain(true);
    expect(sameReplica('own')).toContain(true);
  });

  test('a call overrides callers key by key', () => {
    const callers = { timeout: '1ms', retry: { attempts: 3 } };
    const { ends, counters } = timeline(once('a', 0, { timeout: '2ms' }), { name: 's', callers, steps: [wait(9)] });
    expect([ends, counters.timeouts]).toEqual([['a timeout 6'], 3]);
  });

  test('a user thinks first, and again after a failure', () => {
    const { ends } = timeline(
      { name: 'u', users: 1, think: '300ms', call: 's' },
      { name: 's', steps: [failsAfter(10)] },
    );
    expect(ends).toEqual(['u error 210', 'u error 520', 'u error 830']);
  });

  test('traffic multiplies open rates, and leaves users alone', () => {
    const clients = [
      { name: 'gap', gap: '10ms' },
      { name: 'users', users: 1, think: '10ms' },
    ].map((each) => ({ ...each, call: 's' }));
    expect(
      run(system(clients, { name: 's', steps: [] }, { traffic: 4 })).clients.map(({ tasks }) => tasks.arrived),
    ).toEqual([399, 99]);
  });
});
