// SERVING_SEEDS=5000 runs many more systems than the usual few.
import { expect, test } from 'vitest';
import { Random } from '../../../src/engine/kernel/random';
import { servicesModel } from '../../../src/engine/models/services/model';
import { System } from '../../../src/engine/models/services/system';
import { journeyListener } from '../../../src/engine/replay/journey';
import { simulate } from '../../../src/engine/run';
import { scenarioOf } from '../../../src/scenario/point';
import { insist } from '../services/audit';
import { exponential, system } from '../services/support';

const SEEDS = Number(process.env.SERVING_SEEDS ?? 30);

function randomServers(seed) {
  const random = new Random(`servers ${seed}`);
  const oneOf = (...values) => values[random.below(values.length)];
  const perhaps = (keys) => (random.chance(0.35) ? keys : {});
  const generate = { generate: true };
  const callers = {
    policy: oneOf('random', 'prefix-score', 'prefix-match', { type: 'prefix-score', knows: 'sent' }),
    ...perhaps({ timeout: '150ms', cancel: oneOf('never', 'waiting', 'always'), retry: { attempts: 2 } }),
    ...perhaps({ hedge: { after: '40ms', tied: random.chance(0.5) } }),
  };
  const llm = {
    name: 'llm',
    replicas: 2,
    callers,
    batching: {
      ...{ step: '2ms', perToken: '20.5us', perContext: '310ns', block: oneOf(1, 4, 16) },
      ...perhaps({ batchTokens: 24 }),
      ...perhaps({ batchRequests: 3 }),
      ...perhaps({ prefixCache: false }),
      ...(random.chance(0.7) && { cacheTokens: oneOf(200, 500) }),
    },
    ...perhaps({
      steps: [{ cpu: '1ms' }, oneOf(generate, { ...generate, times: 2 }, { parallel: [generate, generate], need: 1 })],
    }),
    ...perhaps({ threads: 6 }),
    ...perhaps({ maxWait: '50ms' }),
    ...perhaps({ coldStart: { speed: 0.3, for: '100ms' } }),
    ...perhaps({ autoscale: { max: 4, waiting: 1, every: '50ms', startup: '20ms', downAfter: 0 } }),
  };
  const tokens = { prefix: oneOf(0, 32, exponential(40)), prompt: exponential(20), output: exponential(25) };
  const client = { call: oneOf('llm', 'web'), key: { count: 6 }, tokens };
  const clients = [{ ...client, ...oneOf({ rate: '30/s' }, { rate: '120/s' }, { users: 8, think: '1ms' }) }];
  const fault = (type, rest) => ({ type, node: 'llm-0', every: exponential('400ms'), for: '30ms', ...rest });
  return system(clients, [llm, { name: 'web', steps: [{ oneOf: [{ call: 'llm' }, { publish: 'q' }] }] }], {
    seed,
    queues: [{ name: 'q', consumer: 'llm', prefetch: 4, attempts: 2 }],
    faults: [fault('crash'), fault('slowdown', { factor: 3 })].filter(() => random.chance(0.5)),
    ...perhaps({ network: { latency: '1ms' } }),
    ...perhaps({ deploys: [{ service: 'llm', at: '300ms', startup: '50ms', grace: '20ms' }] }),
  });
}

function checkBatch({ memory, running, decoders, step, options, pace }, before) {
  const [extents, requests] = [new Map(), running.toArray()];
  let loose = 0;
  for (const { seat, computed, extents: own } of requests) {
    for (const extent of own) extents.set(extent, (extents.get(extent) ?? 0) + 1);
    loose += memory.blocksFor(seat ? seat.offset + step : computed) - own.reduce((sum, { filled }) => sum + filled, 0);
  }
  const filledIn = (list) => list.reduce((sum, { filled }) => sum + filled, 0);
  insist(memory.held === loose + filledIn([...extents.keys()]), 'the held blocks are those of the running requests');
  insist(memory.queued === filledIn(memory.queue.toArray()), 'the queue has the blocks that it counts');
  insist(memory.held + memory.queued <= memory.capacity, 'no block is double-booked');
  insist(
    [...extents].every(([{ holders }, count]) => holders === count),
    'an extent counts its holders',
  );
  insist(requests.length <= options.batchRequests, '`batchRequests` holds');
  insist(decoders.size === requests.filter(({ seat }) => seat).length, 'every decoder runs');
  insist(pace.tokens - before.tokens <= options.batchTokens * (step - before.step), '`batchTokens` holds');
}

function audited(scenario) {
  let made;
  class Audited extends System {
    handle(kind, subject) {
      const batches = this.visits.servers.flatMap(({ batch }) => batch ?? []);
      const before = batches.map(({ pace, step }) => ({ tokens: pace.tokens, step }));
      super.handle(kind, subject);
      batches.forEach((batch, index) => checkBatch(batch, before[index]));
    }
  }
  const { start } = servicesModel;
  servicesModel.start = (options, context) => (made = new Audited(options, context));
  try {
    return { result: simulate(scenario, 0), made };
  } finally {
    servicesModel.start = start;
  }
}

test('random model servers conserve their blocks, keep their budgets, and end every request', () => {
  const seen = { preemptions: 0, cachedTokens: 0, timeouts: 0, crashes: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    try {
      const scenario = scenarioOf(randomServers(seed));
      const { result, made } = audited(scenario);
      expect(result.summary.tasks.inSystem).toBe(0);
      expect(made.records.strandsUnderWay()).toEqual([]);
      expect(made.fleet.replicas.filter(({ queued }) => queued !== 0)).toEqual([]);
      for (const key of Object.keys(seen)) seen[key] += result.summary.counters[key];
      expect(simulate(scenario, 0, { listener: journeyListener(() => {}) }).summary).toEqual(result.summary);
    } catch (error) {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    }
  }
  for (const [key, count] of Object.entries(seen)) expect(count, key).toBeGreaterThan(SEEDS / 4);
});
