import { expect, test } from 'vitest';
import { Collection } from '../../src/engine/models/executors/job';
import { Kind, KINDS } from '../../src/engine/models/executors/network/messages';
import { checkStored } from '../../src/scenario/point';
import { audit, drawScenario } from '../support/executors-audit';
import { run } from '../support/scenarios';

/** `EXECUTORS_SEEDS=10000` takes the full sample. */
const SEEDS = Number(process.env.EXECUTORS_SEEDS ?? 250);
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);
const sum = (values) => values.reduce((total, value) => total + value, 0);

test('the guarantees hold while faults run, and a drain completes and forgets every job', { timeout: 0 }, () => {
  const totals = {};
  for (const seed of seeds(SEEDS)) {
    for (const [id, count] of Object.entries(audit(drawScenario(seed)))) totals[id] = (totals[id] ?? 0) + count;
  }
  if (process.env.EXECUTORS_SEEDS) console.log(totals);
  // The sample is worth something only if it reaches every part of the protocol.
  const kinds = Object.values(KINDS).map(({ id }) => `messages.${id}`);
  for (const id of ['crashes', 'failovers', 'forwarded', 'duplicates', ...kinds]) {
    expect(totals[id], id).toBeGreaterThan(0);
  }
});

const isWrite = ({ kind, collection }, to) => kind === Kind.Write && collection === to;

test.each([
  [
    'a transferred job',
    (message) => isWrite(message, Collection.JobQueue) && message.job.original !== message.from,
    /is not stored where it was rerouted/,
  ],
  ['newJobs', (message) => isWrite(message, Collection.NewJobs), /is not in exactly one map/],
  ['reRouted', (message) => isWrite(message, Collection.ReRouted), /is not in exactly one map/],
])('the check fails, and names its seed, when one write for %s is lost', (_, isChosen, complaint) => {
  const withOneLost = (seed) => {
    let chosen = 0;
    audit(drawScenario(seed), (message) => isChosen(message) && ++chosen === 1);
  };
  expect(() => seeds(20).forEach(withOneLost)).toThrow(new RegExp(`^Seed \\d+.*${complaint.source}`));
});

test('counts add up, and tracing changes nothing', () => {
  const seen = { crashes: 0, down: 0, busy: 0 };
  for (const seed of seeds(40)) {
    const settings = { ...drawScenario(seed), drain: seed % 2 === 0 };
    const { summary, members, series, tasks, counters, nodes } = run(settings);
    let traced = 0;
    const observe = () => ({ message: () => traced++, activity() {}, note() {}, mode() {} });
    const replay = run(settings, 0, { observe });
    expect([replay.summary, replay.members]).toEqual([summary, members]);
    expect(traced).toBeGreaterThan(0);
    expect(traced).toBe(counters.messages);
    expect(sum(Object.values(KINDS).map(({ id }) => counters[`messages.${id}`]))).toBe(counters.messages);
    expect(series.episodes.filter(({ kind }) => kind === 'failure')).toHaveLength(counters.crashes);
    expect(sum(nodes.map(({ completed }) => completed)) - counters.duplicates).toBeGreaterThanOrEqual(tasks.completed);
    for (const { cpuUtilization, down } of nodes) expect(cpuUtilization + down).toBeLessThan(1 + 1e-9);
    if (settings.drain) expect(tasks.inSystem).toBe(0);
    seen.crashes += counters.crashes;
    seen.down += sum(nodes.map(({ down }) => down));
    seen.busy += sum(nodes.map(({ cpuUtilization }) => cpuUtilization));
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});

test('without crashes nothing is resent, run twice or reported unasked', () => {
  let forwarded = 0;
  for (const seed of seeds(60)) {
    const drawn = drawScenario(seed);
    const counters = audit({
      ...drawn,
      clients: drawn.clients.map((client) => ({ ...client, ackTimeout: '1ns' })),
      executors: drawn.executors.map((executor) => ({ ...executor, crash: {} })),
    });
    expect(counters).toMatchObject({
      retries: 0,
      duplicates: 0,
      lostWorkSeconds: 0,
      'messages.completed': counters.arrived,
    });
    expect(counters['messages.peerCompleted']).toBe(counters.forwarded);
    expect(counters['messages.release']).toBe(counters.forwarded);
    forwarded += counters.forwarded;
  }
  expect(forwarded).toBeGreaterThan(0);
});

test('the expected number of events is of the right order', () => {
  const ratios = seeds(60).map((seed) => {
    const settings = drawScenario(seed);
    return run(settings).counters.messages / checkStored(settings).valid.outline.expectedEvents;
  });
  expect(Math.max(...ratios)).toBeLessThan(10);
  expect(ratios.toSorted((a, b) => a - b)[30]).toBeGreaterThan(0.1);
});
