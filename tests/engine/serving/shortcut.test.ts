import { expect, test } from 'vitest';
import { EventQueue } from '../../../src/engine/kernel/event-queue';
import { Random } from '../../../src/engine/kernel/random';
import { Timers } from '../../../src/engine/kernel/timers';
import { Event } from '../../../src/engine/models/services/events';
import { Agenda } from '../../../src/engine/models/services/kernel';
import { Batch } from '../../../src/engine/models/services/serving/batch';
import { PrefixCount } from '../../../src/engine/models/services/serving/memory';
import { Prompt } from '../../../src/engine/models/services/serving/prompt';
import { stepByStep } from './one-by-one';

const SEEDS = Number(process.env.SERVING_SEEDS ?? 300);

/** Prompts begin with up to three stretches from a small tree. Times are even, and cancellations odd. */
function workloadOf(seed) {
  const random = new Random(`serving ${seed}`);
  const [upTo, oneOf] = [(most) => 1 + random.below(most), (...values) => values[random.below(values.length)]];
  const options = {
    step: 2 * upTo(50),
    perToken: 2 * random.below(4),
    perRequest: 2 * random.below(4),
    perContext: 2 * random.below(2),
    batchTokens: oneOf(3, 16, 64, 8192),
    batchRequests: oneOf(2, 8, 1024),
    block: oneOf(1, 4, 5, 16),
    cacheTokens: oneOf(undefined, 176, 176, 256, 600),
    prefixCache: random.chance(0.85),
  };
  const [lengths, gapNs] = [[upTo(30), oneOf(16, upTo(20)), upTo(20)], oneOf(10, 500, 5000, 20_000)];
  let atNs = 0;
  const requests = Array.from({ length: 40 }, (_, id) => {
    const [text, shared] = [[], []];
    for (let depth = random.below(4), node = 1; shared.length < depth;) {
      node = 2 * node + random.below(2);
      text.push(...Array(lengths[shared.length]).fill(`shared ${node}`));
      shared.push({ source: 0, id: node, endsAtToken: text.length });
    }
    text.push(...Array(text.length > 0 && random.chance(0.3) ? 0 : upTo(30)).fill(`own ${id}`));
    atNs += 2 * random.below(gapNs);
    const cancelAtNs = random.chance(0.15) ? atNs + 2 * random.below(5000) + 1 : undefined;
    return { atNs, text, shared, output: oneOf(1, upTo(8), upTo(70)), cancelAtNs };
  });
  return { options, requests, random };
}

/** Also looks at the memory at random times, as a router does. */
function withShortcut({ options, requests, random }) {
  const events = new EventQueue();
  const realTime = { events, timers: new Timers(events, Event.Timer), agenda: new Agenda() };
  const ends = requests.map(() => null);
  const meters = { batches: [], cached: 0, outputTokens: 0, preemptions: 0, setLevels() {} };
  meters.addPrompt = (_, cached) => (meters.cached += cached);
  const onGenerated = ({ id }, { firstAtNs }) => (ends[id] = [firstAtNs, events.nowNs]);
  const port = { realTime, onGenerated, admits: () => true, onLeftOutOfBatch() {}, onDequeued() {}, onGenerating() {} };
  const batch = new Batch(port, 0, options, 1, new PrefixCount(), meters);
  const strands = requests.map(({ atNs, cancelAtNs }, id) => {
    events.schedule(atNs, Event.Arrival, id);
    events.schedule(atNs + random.below(20_000), Event.ProbeArrives, id);
    if (cancelAtNs) events.schedule(cancelAtNs, Event.Cancellation, id);
    return { id };
  });
  let stepEnds = 0;
  while (events.takeBy(Number.MAX_VALUE)) {
    if (events.kind === Event.Timer) realTime.timers.next();
    const { kind, subject } = events.kind === Event.Timer ? realTime.timers : events;
    const { text, output, shared } = requests[subject];
    if (kind === Event.Arrival) batch.add(strands[subject], new Prompt(text.length, output, shared));
    if (kind === Event.Cancellation && strands[subject].generation) batch.withdraw(strands[subject]);
    if (kind === Event.ProbeArrives) batch.catchUp();
    if (kind === Event.StepBegins) batch.beginStep();
    if (kind === Event.StepEnds) batch.onStepEnded();
    stepEnds += Number(kind === Event.StepEnds);
    while (realTime.agenda.handOut());
  }
  const { cached, outputTokens: output, preemptions } = meters;
  return { result: { ends, cached, output, preemptions }, skipped: batch.step - stepEnds };
}

test('steps that are taken at once, on extents of blocks, end as they do one by one and block by block', () => {
  const seen = { skipped: 0, preemptions: 0, cached: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const workload = workloadOf(seed);
    const { result, skipped } = withShortcut(workload);
    expect(result, `seed ${seed}`).toEqual(stepByStep(workload.requests, workload.options));
    for (const [key, count] of Object.entries({ ...result, skipped })) if (key in seen) seen[key] += count;
  }
  for (const [key, count] of Object.entries(seen)) expect(count, key).toBeGreaterThan(SEEDS / 2);
});
