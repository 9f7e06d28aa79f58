// SERVICES_SEEDS=10000 runs many more systems than the usual few hundred.
import { expect, test } from 'vitest';
import { servicesModel } from '../../../src/engine/models/services/model';
import { System } from '../../../src/engine/models/services/system';
import { journeyListener } from '../../../src/engine/replay/journey';
import { simulate } from '../../../src/engine/run';
import { scenarioOf } from '../../../src/scenario/point';
import { poolsAt, QueueAudit } from './queue-audit';
import { randomProxies } from './random-proxies';
import { randomQueues } from './random-queues';
import { randomDeployment, randomSystem } from './random-systems';

const SEEDS = Number(process.env.SERVICES_SEEDS ?? 200);
const BATCH = 40;

function audited(scenario, { findsDeadlocks = true } = {}) {
  let system, audit;
  class Audited extends System {
    handle(kind, subject) {
      audit.passTime();
      super.handle(kind, subject);
      audit.check(this);
    }

    checkForDeadlock() {
      if (findsDeadlocks) super.checkForDeadlock();
    }
  }
  // Not a spy, which would keep every system that it has returned: gigabytes, after a few hundred seeds.
  const { start } = servicesModel;
  servicesModel.start = (options, context) => {
    audit = new QueueAudit(context.events, (call) => system.calls.connections.poolOf(call), options);
    return (system = new Audited(options, context, audit));
  };
  try {
    const result = simulate(scenario, 0);
    audit.passTime();
    return { result, system, audit };
  } finally {
    servicesModel.start = start;
  }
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
    const { host, cpu, pauses } = scenario.services[index];
    // A step that is held back keeps its core without using it, which `checkCpuTime` allows for.
    if (host ?? cpu ?? pauses) return expect(wastedCpuSeconds).toBeLessThanOrEqual(cpuSeconds + 1e-6);
    if (scenario.services[index].discipline.switchCost) expect(cpuSeconds).toBeGreaterThanOrEqual(counted.cpuNs / 1e9);
    else expect(cpuSeconds).toBeCloseTo(counted.cpuNs / 1e9, 9);
    expect(wastedCpuSeconds).toBeLessThanOrEqual(cpuSeconds + 1e-9);
    expect(cpuUtilization ?? 0).toBeLessThanOrEqual(scenario.services[index].discipline.switchCost ? 1.05 : 1);
    const details = scopes[members.clients.length + index];
    for (const [id, ns] of Object.entries({ cpuQueue: counted.queueNs, threads: counted.threadNs }))
      expect(Math.abs(integralOf(details, id) - ns / 1e9), id).toBeLessThanOrEqual((5e-5 * ns) / 1e9);
  });
}

function checkMessages({ members: { queues = [] } }, audit, { drain }) {
  for (const { name, published, consumed, dead, backlog } of queues) {
    expect({ published, consumed, dead, backlog: backlog.final }).toEqual(audit.totalsOfQueue(name));
    if (drain) expect(backlog.final).toBe(0);
  }
}

function checkNothingRemains({ kernel, records, fleet, calls, visits, broker }, { series }, scenario) {
  expect([records.requests.size, records.calls.size]).toEqual([0, 0]);
  // Each call owns an attempt, and each attempt a strand.
  expect([records.attempts.size, records.strands.size]).toEqual(
    [records.calls, records.attempts].map(({ entries }) => entries.length),
  );
  const starting = series.episodes.filter(({ kind, to }) => kind === 'starting' && to === series.endSeconds);
  const rebalancing = scenario.queues?.filter(({ rebalance }) => rebalance) ?? [];
  if (!scenario.deploys) expect(kernel.timers.pending).toBeLessThanOrEqual(starting.length + rebalancing.length);
  expect(broker.messages.size).toBe(0);
  expect(visits.servers.flatMap(poolsAt).filter(({ inUse, key }) => inUse > 0 || key !== null)).toEqual([]);
  expect(fleet.replicas.filter(({ queued, isLeaving }) => queued || isLeaving)).toEqual([]);
  expect(visits.servers.filter(({ threads }) => threads?.inUse)).toEqual([]);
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

/** No host or quota is overdrawn, and the CPU time that is recorded is that which steps were given. */
function checkCpuTime(scenario, { summary, members, series }) {
  for (const { kind, cluster } of summary.scopes)
    if (kind === 'host') expect(cluster.cpuUtilizationRange[1]).toBeLessThanOrEqual(1 + 1e-5);
  const cpuNs = new Map();
  const onJourney = ({ spans }) => {
    for (const { service, segments } of spans)
      for (const { part, fromNs, toNs } of segments)
        if (part === 'cpu') cpuNs.set(service, (cpuNs.get(service) ?? 0) + toNs - fromNs);
  };
  const uses = members.nodes.map(() => []);
  const onCounter = ({ signal, node, value, atNs }) =>
    signal === 'cpuUtilization' && uses[node].push([atNs, value ?? 0]);
  simulate(scenario, 0, { listener: { ...journeyListener(onJourney), onCounter } });

  scenario.services.forEach(({ name, cpu = {}, discipline }, index) => {
    // Use is recorded to a millionth of a core, and each step's end is rounded to a nanosecond.
    if (scenario.drain && !cpu.idle && !discipline.switchCost) {
      const gapNs = Math.abs(members.services[index].cpuSeconds * 1e9 - (cpuNs.get(name) ?? 0));
      expect(gapNs, name).toBeLessThan(2000 + 1e-4 * (cpuNs.get(name) ?? 0));
    }
    // A limit below one core is what utilization is a share of. Replica 0 begins its periods at time 0.
    const isRestarted = series.episodes.some(({ node }) => node === `${name}-0`);
    if (!(cpu.limit < 1) || isRestarted) return;
    const changes = uses[summary.scopes.find((scope) => scope.name === name).nodes.first];
    // The end of the quota is rounded to a nanosecond too, on each of the cores in use.
    const mostCores = cpu.limit * Math.max(...changes.map(([, share]) => share));
    for (let fromNs = 0; fromNs < scenario.duration; fromNs += cpu.period) {
      const within = (atNs) => Math.max(fromNs, Math.min(fromNs + cpu.period, atNs));
      const usedNs = changes.reduce(
        (sum, [atNs, share], at) =>
          sum + share * cpu.limit * (within(changes[at + 1]?.[0] ?? series.endSeconds * 1e9) - within(atNs)),
        0,
      );
      expect(usedNs, name).toBeLessThanOrEqual(cpu.limit * cpu.period + (cpu.burst ?? 0) + 50 + mostCores);
    }
  });
}

/** Returns the canary's successes. */
function checkSeed(seed, make) {
  const scenario = scenarioOf(make(seed));
  let run;
  try {
    run = audited(scenario);
  } catch (error) {
    const isSilent = scenario.faults.some(({ silent }) => silent);
    if (isSilent && error.message.startsWith('The drain cannot end')) return 0;
    if (!error.message.startsWith('Deadlock')) throw error;
    // A true deadlock never comes undone.
    expect(() => audited({ ...scenario, drain: true }, { findsDeadlocks: false })).toThrow(
      isSilent || scenario.queues ? /nothing to move|cannot end/ : /nothing to move/,
    );
    return 0;
  }
  const { result, system, audit } = run;
  checkAccounts(result, audit, scenario);
  checkMessages(result, audit, scenario);
  if (scenario.drain) checkNothingRemains(system, result, scenario);
  if (scenario.drain)
    expect([...audit.budgets].filter(({ attempts, retrying }) => [...attempts, ...retrying].some(Boolean))).toEqual([]);
  if (scenario.drain) expect([...audit.links].filter(({ unanswered }) => unanswered?.some(Boolean))).toEqual([]);
  if (scenario.deploys) checkCpuTime(scenario, result);
  if (seed % 2 === 0) checkJourneys(scenario, result);
  const { failures, tasks } = result.members.clients.at(-1);
  expect({ ...failures, rejection: 0 }).toEqual({ timeout: 0, rejection: 0, error: 0, crash: 0, breaker: 0 });
  return tasks.completed;
}

const firsts = Array.from({ length: Math.ceil(SEEDS / BATCH) }, (_, batch) => batch * BATCH);

test.each(
  firsts.flatMap((first) => [
    ['systems', first, randomSystem],
    ['deployments', first, randomDeployment],
    ...(first < SEEDS / 5 ? [['queues and pools', first, randomQueues]] : []),
    ...(first < SEEDS * 0.4 ? [["proxies' settings", first, randomProxies]] : []),
  ]),
)(
  'the %s from seed %i keep every rule under faults, work again after them, and leave nothing behind',
  (_, first, make) => {
    let answered = 0;
    for (let seed = first; seed < first + BATCH; seed++) {
      try {
        answered += checkSeed(seed, make);
      } catch (error) {
        error.message = `Seed ${seed}: ${error.message}`;
        throw error;
      }
    }
    expect(answered).toBeGreaterThan(BATCH);
  },
);
