// SERVICES_SEEDS=10000 runs many more systems than the usual few hundred.
import { afterEach, expect, test, vi } from 'vitest';
import { servicesModel } from '../../../src/engine/models/services/model';
import { System } from '../../../src/engine/models/services/system';
import { journeyListener } from '../../../src/engine/replay/journey';
import { simulate } from '../../../src/engine/run';
import { scenarioOf } from '../../../src/scenario/point';
import { Audit } from './audit';
import { randomSystem } from './random-systems';

const SEEDS = Number(process.env.SERVICES_SEEDS ?? 200);
const BATCH = 40;

afterEach(() => vi.restoreAllMocks());

function audited(scenario, { findsDeadlocks = true } = {}) {
  let system, audit;
  class Audited extends System {
    handle(kind, subject) {
      audit.passTime();
      super.handle(kind, subject);
      audit.check();
    }

    checkForDeadlock() {
      if (findsDeadlocks) super.checkForDeadlock();
    }
  }
  vi.spyOn(servicesModel, 'start').mockImplementationOnce((options, context) => {
    audit = new Audit(context.events, (call) => system.calls.connections.poolOf(call));
    return (system = new Audited(options, context, audit));
  });
  const result = simulate(scenario, 0);
  audit.passTime();
  return { result, system, audit };
}

const integralOf = ({ signals }, id) =>
  signals.find((signal) => signal.id === id).sum.reduce((sum, each) => sum + each, 0);

function checkAccounts({ summary, members, scopes }, audit, scenario) {
  const { first, retry, hedge } = audit.attempts;
  expect(summary.counters).toMatchObject({ attempts: first + retry + hedge, retries: retry, hedges: hedge });
  for (const key of ['arrived', 'completed', 'failed', 'inSystem']) {
    expect(members.clients.reduce((sum, { tasks }) => sum + tasks[key], 0)).toBe(summary.tasks[key]);
  }
  members.services.forEach(({ name, visits, cpuSeconds, wastedCpuSeconds, cpuUtilization }, index) => {
    const counted = audit.totals.get(name);
    if (!counted) return expect(visits.arrived).toBe(0);
    const { arrived, completed, failed, rejected, cancelled } = counted.visits;
    expect(visits).toEqual({ ...counted.visits, inSystem: arrived - completed - failed - rejected - cancelled });
    if (scenario.services[index].discipline.switchCost) expect(cpuSeconds).toBeGreaterThanOrEqual(counted.cpuNs / 1e9);
    else expect(cpuSeconds).toBeCloseTo(counted.cpuNs / 1e9, 9);
    expect(wastedCpuSeconds).toBeLessThanOrEqual(cpuSeconds + 1e-9);
    expect(cpuUtilization ?? 0).toBeLessThanOrEqual(scenario.services[index].discipline.switchCost ? 1.05 : 1);
    const details = scopes[members.clients.length + index];
    for (const [id, ns] of Object.entries({ cpuQueue: counted.queueNs, threads: counted.threadNs }))
      expect(Math.abs(integralOf(details, id) - ns / 1e9), id).toBeLessThanOrEqual((5e-5 * ns) / 1e9);
  });
}

function checkNothingRemains({ kernel, records, fleet, calls, visits }, { series }) {
  expect(['requests', 'calls', 'attempts', 'visits', 'strands'].filter((pool) => records[pool].size > 0)).toEqual([]);
  const starting = series.episodes.filter(({ kind, to }) => kind === 'starting' && to === series.endSeconds);
  expect(kernel.timers.size).toBeLessThanOrEqual(starting.length);
  expect(fleet.replicas.filter(({ queued, isLeaving }) => queued || isLeaving)).toEqual([]);
  expect(visits.servers.filter(({ threads }) => threads.inUse)).toEqual([]);
  expect(calls.connections.pools.filter(({ inUse }) => inUse)).toEqual([]);
  for (const { held } of fleet.services) expect(held.some(Boolean)).toBe(false);
}

function checkJourneys(scenario, { summary }) {
  const tasks = new Set();
  const onJourney = ({ task, fromNs, toNs, spans }) => {
    const critical = spans.flatMap(({ segments }) => segments.filter(({ isCritical }) => isCritical));
    const reachedNs = critical
      .sort((a, b) => a.fromNs - b.fromNs)
      .reduce((ns, each) => (Math.abs(each.fromNs - ns) < 1e-3 ? each.toNs : NaN), fromNs);
    if (!(Math.abs(reachedNs - toNs) < 1e-3))
      throw new Error(`The critical path of task ${task} does not cover it exactly once.`);
    tasks.add(task);
  };
  expect(simulate(scenario, 0, { listener: journeyListener(onJourney) }).summary).toEqual(summary);
  expect(tasks.size).toBe(summary.tasks.arrived);
}

/** Returns the canary's successes. */
function checkSeed(seed) {
  const scenario = scenarioOf(randomSystem(seed));
  let run;
  try {
    run = audited(scenario);
  } catch (error) {
    const isSilent = scenario.faults.some(({ silent }) => silent);
    if (isSilent && error.message.startsWith('The drain cannot end')) return 0;
    if (!error.message.startsWith('Deadlock')) throw error;
    // A true deadlock never comes undone.
    expect(() => audited({ ...scenario, drain: true }, { findsDeadlocks: false })).toThrow(
      isSilent ? /nothing to move|cannot end/ : /nothing to move/,
    );
    return 0;
  }
  const { result, system, audit } = run;
  checkAccounts(result, audit, scenario);
  if (scenario.drain) checkNothingRemains(system, result);
  if (scenario.drain) expect([...audit.links].filter(({ unanswered }) => unanswered?.some(Boolean))).toEqual([]);
  if (seed % 2 === 0) checkJourneys(scenario, result);
  const { failures, tasks } = result.members.clients.at(-1);
  expect({ ...failures, rejection: 0 }).toEqual({ timeout: 0, rejection: 0, error: 0, crash: 0, breaker: 0 });
  return tasks.completed;
}

test.each(Array.from({ length: Math.ceil(SEEDS / BATCH) }, (_, batch) => batch * BATCH))(
  'the systems from seed %i keep every rule under faults, work again after them, and leave nothing behind',
  (first) => {
    let answered = 0;
    for (let seed = first; seed < first + BATCH; seed++) {
      try {
        answered += checkSeed(seed);
      } catch (error) {
        error.message = `Seed ${seed}: ${error.message}`;
        throw error;
      }
    }
    expect(answered).toBeGreaterThan(BATCH);
  },
);
