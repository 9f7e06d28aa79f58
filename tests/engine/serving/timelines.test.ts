// Model servers, worked out by hand. Times are milliseconds on the clock of `once`.
import { describe, expect, test } from 'vitest';
import { at, explain, inMs, once, run, system, timeline } from '../services/support';

const server = (batching, rest) => ({ name: 's', batching: { step: '10ms', ...batching }, ...rest });
const ask = (name, ms, prompt, output, rest) => once(name, ms, { tokens: { prompt, output }, ...rest });
/** Prefixes of different lengths are different texts. */
const askWith = (name, ms, prefix, rest) => once(name, ms, { tokens: { prefix, prompt: 1, output: 1 }, ...rest });
const ms = (seconds) => Math.round(seconds * 1e6) / 1e3;

describe('steps', () => {
  test('a step costs its tokens, its requests and their context, over the speed', () => {
    const costs = { perToken: '1ms', perRequest: '2ms', perContext: '100us' };
    // 10 + 20 + 2 + 2, then 10 + 1 + 2 + 2.1 and 2.2.
    const { ends, timings } = timeline(ask('a', 0, 20, 3), server(costs, { speed: 2 }));
    expect([ends, ms(timings.firstToken.mean), ms(timings.tokenGap.mean)]).toEqual([['a 32.15'], 17, 7.575]);
  });

  test('a long prompt is computed in chunks, which slow the tokens of others', () => {
    // a has a token at 11 and 22. Then 1 + 9, 1 + 9 and 1 + 2 tokens take 20, 20 and 13.
    const clients = [ask('a', 0, 1, 6), ask('b', 15, 20, 1)];
    const { ends, service, timings } = timeline(clients, server({ perToken: '1ms', batchTokens: 10 }));
    expect(ends).toEqual(['a 86', 'b 75']);
    expect(ms(timings.waiting.max)).toBe(7);
    expect(service()).toMatchObject({ tokens: { prompt: 21, cached: 0, output: 7 }, batch: { max: 2 } });
  });

  test('requests of one instant share a step, up to `batchRequests`', () => {
    const clients = ['a', 'b', 'c'].map((name) => ask(name, 0, 1, 2));
    expect(timeline(clients, server({ batchRequests: 2 })).ends).toEqual(['a 20', 'b 20', 'c 40']);
  });

  test('a request that arrives exactly between two steps is in the second', () => {
    expect(timeline([ask('a', 0, 1, 9), ask('b', 30, 1, 1)], server()).ends).toEqual(['a 90', 'b 40']);
  });

  test('a slowdown stretches the step that is under way', () => {
    const faults = [{ type: 'slowdown', node: 's', at: at(25), for: '20ms', factor: 2 }];
    expect(timeline(ask('a', 0, 1, 5), server(), { faults }).ends).toEqual(['a 60']);
  });
});

describe('memory', () => {
  const small = { block: 4, cacheTokens: 16, perToken: '1ms', prefixCache: false };

  test('the last request is preempted, keeps its output, and computes everything again', () => {
    // Both have 8 tokens at 22 + 12 + 12. Then a alone takes 3 × 11. b computes 9 tokens in 19, and two more in 11 each.
    const { ends, service } = timeline([ask('a', 0, 6, 6), ask('b', 0, 6, 6)], server(small));
    expect([ends, service().preemptions]).toEqual([['a 79', 'b 120'], 1]);
  });

  test('a preempted request finds what is left of its blocks', () => {
    // a has evicted the second of b's two blocks, so b computes 5 tokens.
    const { ends } = timeline([ask('a', 0, 6, 6), ask('b', 0, 6, 6)], server({ ...small, prefixCache: true }));
    expect(ends).toEqual(['a 79', 'b 116']);
  });

  test('nobody overtakes a request that has no room, and one that could never fit is rejected', () => {
    const clients = [ask('a', 0, 9, 2), ask('b', 1, 8, 1), ask('c', 2, 1, 1), ask('d', 3, 10, 8)];
    expect(timeline(clients, server(small)).ends).toEqual(['a 30', 'b 49', 'c 49', 'd rejection 3']);
  });

  test('the blocks that were freed first are evicted first, from their end', () => {
    // Of 7 blocks, the first two prefixes keep 2 each. The third takes the 3 unused ones, and one more.
    const batching = { block: 4, cacheTokens: 28, perToken: '1ms' };
    const before = [askWith('a', 0, 8), askWith('b', 100, 9), askWith('c', 200, 12)];
    expect(timeline([...before, askWith('a2', 300, 8)], server(batching)).ends.at(-1)).toBe('a2 315');
    expect(timeline([...before, askWith('b2', 300, 9)], server(batching)).ends.at(-1)).toBe('b2 312');
  });

  test('a prefix is cached for a request in the very step that computes it', () => {
    const { ends, service } = timeline([askWith('a', 0, 32), askWith('b', 0, 32)], server({ perToken: '1ms' }));
    expect([ends, service().tokens.cached]).toEqual([['a 44', 'b 44'], 32]);
  });

  test('a crash fails the batch and empties the cache', () => {
    const clients = [askWith('a', 0, 32), ask('b', 50, 1, 100), askWith('c', 100, 32)];
    const faults = [{ type: 'crash', node: 's', at: at(75), for: '5ms' }];
    expect(timeline(clients, server({ perToken: '1ms' }), { faults }).ends).toEqual(['a 43', 'b crash 75', 'c 143']);
  });
});

describe('callers', () => {
  test('a cancelled request leaves at the end of the step, and one that is only abandoned runs on', () => {
    const clients = (cancel) => [ask('a', 0, 1, 10, { timeout: '25ms', cancel }), ask('b', 1, 1, 1)];
    expect(timeline(clients('always'), server({ batchRequests: 1 })).ends).toEqual(['a timeout 25', 'b 40']);
    expect(timeline(clients('waiting'), server({ batchRequests: 1 })).ends).toEqual(['a timeout 25', 'b 110']);
  });

  test('a waiting request can be cancelled or shed, and the one behind it moves up', () => {
    const clients = (rest) => [ask('a', 0, 9, 4), ask('b', 1, 8, 1, rest), ask('c', 12, 1, 1)];
    const batching = { block: 4, cacheTokens: 16 };
    const cancelled = timeline(clients({ timeout: '14ms', cancel: 'waiting' }), server(batching));
    expect(cancelled.ends).toEqual(['a 40', 'b timeout 15', 'c 30']);
    expect(timeline(clients(), server(batching, { maxWait: '30ms' })).ends).toEqual(['a 40', 'b rejection 40', 'c 50']);
  });

  test('the first token is that of the attempt that succeeded, plus a network latency for each call above it', () => {
    const gateway = { name: 'gateway', steps: [{ cpu: '3ms' }, { call: 's', retry: { attempts: 2 } }, { cpu: '5ms' }] };
    const rest = { network: { latency: '1ms' }, faults: [{ type: 'crash', node: 's-0', at: at(20) }] };
    const settings = [ask('a', 0, 1, 3, { call: 'gateway' }), [gateway, server({}, { replicas: 2 })], rest];
    // The retry arrives at 22, and has its tokens at 32, 42 and 52.
    const { ends, timings, scopes } = timeline(...settings);
    expect([ends, ms(timings.firstToken.max), ms(timings.tokenGap.max)]).toEqual([['a 59'], 34, 10]);
    expect(scopes.map((scope) => ms(scope.timings.firstToken.max))).toEqual([34, 32, 10]);
  });

  test('a retry on the same replica finds its prompt cached', () => {
    const client = ask('a', 0, 33, 1, {
      timeout: '20ms',
      cancel: 'always',
      retry: { attempts: 3, backoff: '30ms', jitter: 'none' },
    });
    expect(timeline(client, server({ perToken: '1ms' })).ends).toEqual(['a 61']);
  });

  test('the breakdown has the wait, the prefill and the decoding', () => {
    const clients = [ask('a', 0, 1, 3), ask('b', 4, 1, 1)];
    const steps = [{ wait: '1ms' }, { generate: true }];
    expect(inMs(explain(system(clients, server({}, { steps }))).all)).toEqual({
      's wait': 1,
      's queue': 3,
      's prefill': 10,
      's decode': 10,
    });
  });

  test('priority orders the requests that wait for a thread in front of the batch', () => {
    const clients = [ask('a', 0, 1, 1), ask('b', 1, 1, 1, { priority: 5 }), ask('c', 2, 1, 1)];
    expect(timeline(clients, server({}, { threads: 1, discipline: 'priority' })).ends).toEqual([
      'a 10',
      'b 30',
      'c 20',
    ]);
  });

  test('only those who wait for tokens have their timings', () => {
    const services = [server(), { name: 'web', steps: [{ cpu: '1ms' }] }];
    const { scopes } = run(system([ask('a', 0, 1, 1), once('b', 0, { call: 'web' })], services));
    expect(scopes.map(({ timings }) => 'firstToken' in timings)).toEqual([true, false, true, false]);
  });

  test('an autoscaler follows the waiting requests', () => {
    const autoscale = { max: 8, waiting: 2, every: '100ms', startup: '200ms' };
    const clients = Array.from({ length: 7 }, (_, number) => ask(`c${number}`, 0, 1, 200));
    const { service } = timeline(clients, server({ batchRequests: 1 }, { autoscale }));
    expect(service().replicas.max).toBe(3);
  });
});

describe('routers', () => {
  const targets = (clients, policy, batching = {}, rest = {}) =>
    timeline(clients, server(batching, { replicas: 2, callers: { policy } }), rest).attempts.map((each) => each[2]);
  const long = (name, ms, prefix, prompt = 1) => once(name, ms, { tokens: { prefix, prompt, output: 50 } });

  test('`prefix-score` weighs the cached share against free memory', () => {
    // The second prompt is 32/33 cached on a replica that is 3/4 full: 2.9 + 0.5 against 2.
    const clients = [long('a', 0, 32, 40), long('b', 15, 32)];
    const isSame = (policy) => new Set(targets(clients, policy, { cacheTokens: 128 })).size === 1;
    expect(isSame('prefix-score')).toBe(true);
    expect(isSame({ type: 'prefix-score', weights: { prefix: 1 } })).toBe(false);
    expect(isSame({ type: 'prefix-score', weights: [1, 1, 2] })).toBe(true);
  });

  test('`prefix-score` avoids the replica at which more wait', () => {
    const clients = [long('a', 0, 32), long('b', 15, 32, 32), long('c', 16, 32, 32)];
    const [first, second, third] = targets(clients, 'prefix-score');
    expect([second === first, third === first]).toEqual([true, false]);
  });

  const through = (policy, clients, rest) => {
    const callers = clients.map((client) => ({ ...client, call: 'router' }));
    const services = [{ name: 'router', steps: [{ call: 's', policy }] }, server({}, { replicas: 2 })];
    const replicas = timeline(callers, services, rest).attempts.filter((each) => each.startsWith('s-'));
    return replicas.map((each) => (each[2] === replicas[0][2] ? 'same' : 'other'));
  };

  test('`prefix-match` follows a long enough match until the loads are far apart', () => {
    const clients = [0, 1, 2, 3].map((ms) => long(`c${ms}`, ms, 32, 32));
    expect(through('prefix-match', clients)).toEqual(['same', 'same', 'same', 'same']);
    expect(through({ type: 'prefix-match', gap: 2 }, clients)).toEqual(['same', 'same', 'same', 'other']);
    expect(through({ type: 'prefix-match', threshold: 0.5 }, clients.slice(0, 2))).toEqual(['same', 'other']);
  });

  test('with `knows: sent` a router does not notice that a cache is lost, and with `cache` it does', () => {
    const clients = [askWith('a', 0, 32), long('b', 30, 32), long('c', 31, 32)];
    const rest = { faults: [{ type: 'crash', node: 's', at: at(20), for: '1ms' }], network: { latency: '2ms' } };
    expect(through('prefix-match', clients, rest)).toEqual(['same', 'same', 'same']);
    expect(through({ type: 'prefix-match', knows: 'cache' }, clients, rest).slice(1).sort()).toEqual(['other', 'same']);
  });
});
