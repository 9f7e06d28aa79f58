// Each export is a group of rows.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { parse } from 'yaml';
import { ROOT } from '../../scripts/setup.js';
import { POWER_OF_D } from '../../tests/support/power-of-d-script.js';
import { exponential, inTurns, median, peer, runInto, scratch, simulate, supermarket } from './tools.js';

const millions = (value) => `${(value / 1e6).toPrecision(3)} M/s`;
const example = (name) => parse(readFileSync(join(ROOT, 'resources/examples', name), 'utf8'));

async function perSecond(settings, count = ({ tasks }) => tasks.completed) {
  const run = await simulate(settings);
  return count(run) / run.wallSeconds;
}

const PEERS = [
  {
    name: 'plain C',
    least: 0.3,
    prepare: ['cc', '-O2', peer('supermarket.c'), '-lm', '-o', join(scratch, 'c')],
    run: [join(scratch, 'c'), '10000000'],
  },
  {
    name: 'SimGrid',
    least: 13,
    prepare: ['c++', '-O2', '-std=c++17', peer('supermarket_simgrid.cpp'), '-lsimgrid', '-o', join(scratch, 'simgrid')],
    run: [join(scratch, 'simgrid'), '200000'],
  },
  {
    name: 'SimPy',
    least: 40,
    prepare: ['/usr/bin/python3', '-c', 'import simpy'],
    run: ['/usr/bin/python3', peer('supermarket_simpy.py'), '60000'],
  },
];

export async function* peers() {
  const present = PEERS.filter(({ prepare: [command, ...args] }) => spawnSync(command, args).status === 0);
  const rateOf = ({ run: [command, ...args] }) =>
    JSON.parse(execFileSync(command, args, { stdio: 'pipe' })).tasksPerSecond;
  const [ours, large, ...theirs] = await inTurns(
    3,
    () => perSecond(supermarket(100, 1e7)),
    () => perSecond(supermarket(10_000, 1e7)),
    ...present.map((each) => () => rateOf(each)),
  );
  for (const each of PEERS) {
    const what = `Supermarket, 100 nodes: tasks per second over ${each.name}`;
    const rate = theirs[present.indexOf(each)];
    yield rate
      ? { what, value: ours / rate, least: each.least, from: `${millions(ours)}, ${millions(rate)}` }
      : { what, skipped: 'not installed' };
  }
  yield {
    what: 'The same at 10,000 nodes, over the rate at 100',
    value: large / ours,
    least: 0.4,
    from: millions(large),
  };
}

export async function* heartbeats() {
  for (const policy of ['cooperative', 'accept-ratio']) {
    const rack = (big, small) => ({
      duration: `${(1e6 * 75) / (0.9 * (12 * big + 4 * small))}us`,
      nodes: [
        { name: 'big', count: big, cores: 12 },
        { name: 'small', count: small, cores: 4 },
      ],
      network: { latency: '5us' },
      heartbeat: { interval: '100us' },
      workload: { load: 0.9, cpu: exponential('75us') },
      dispatcher: { policy: 'random' },
      balancer: { policy },
    });
    const [few, many] = await inTurns(
      3,
      ...[rack(4, 10), rack(286, 714)].map((settings) => () => perSecond(settings, ({ tasks }) => tasks.arrived)),
    );
    yield {
      what: `\`${policy}\`: cost per task at 1,000 nodes over 14`,
      value: few / many,
      most: 4,
      from: `${millions(many)}, ${millions(few)}`,
    };
  }
}

export async function* indexes() {
  // Unequal weights, without which `least-request` samples, and the heartbeats that `water-fill` needs.
  const using = (policy) => () =>
    perSecond({
      ...supermarket(10_000, 2e6),
      nodes: [
        { name: 'big', count: 5000, speed: 1.25 },
        { name: 'small', count: 5000, speed: 0.75 },
      ],
      heartbeat: { interval: '1ms' },
      dispatcher: { policy },
    });
  const policies = ['shortest-queue', 'shortest-delay', 'least-request', 'weighted-round-robin', 'water-fill'];
  const [sampling, ...rates] = await inTurns(3, ...['power-of-d', ...policies].map(using));
  for (const [index, policy] of policies.entries()) {
    yield {
      what: `\`${policy}\` at 10,000 nodes: cost per task over \`power-of-d\`'s`,
      value: sampling / rates[index],
      most: 10,
      from: `${millions(rates[index])}, ${millions(sampling)}`,
    };
  }
}

export async function* scripts() {
  const using = (policy) => () => perSecond({ ...supermarket(100, 1e6), dispatcher: { policy } });
  const twoChoices = `function pick(nodes) {
    const a = nodes[random.below(nodes.length)], b = nodes[random.below(nodes.length)];
    return view.held(b) < view.held(a) ? b : a;
  }`;
  const [builtIn, ...scripted] = await inTurns(
    3,
    using('power-of-d'),
    using({ type: 'script', code: twoChoices }),
    using({ type: 'script', code: POWER_OF_D, params: { d: 2 } }),
  );
  for (const [index, name] of ['two choices in two lines', '`power-of-d`, draw for draw'].entries()) {
    yield {
      what: `A script of ${name}: cost per task over the built-in`,
      value: builtIn / scripted[index],
      from: `${millions(scripted[index])}, ${millions(builtIn)}`,
    };
  }
}

export async function* executors() {
  const [messages, events] = await inTurns(
    3,
    () =>
      perSecond(
        { ...example('15-executors-stable-crashes.yaml'), duration: '50000s' },
        ({ counters }) => counters.messages,
      ),
    () => perSecond(supermarket(100, 5e6), (run) => run.events),
  );
  yield {
    what: "Executors' messages per second over the cluster's events",
    value: messages / events,
    least: 0.3,
    from: `${millions(messages)}, ${millions(events)}`,
  };
}

export async function* length() {
  const [short, long] = [await simulate(supermarket(100, 5e6)), await simulate(supermarket(100, 5e7))];
  const both = (show) => `${show(long)}, ${show(short)}`;
  yield {
    what: 'A run ten times as long: time',
    value: long.wallSeconds / short.wallSeconds,
    most: 10,
    from: both((run) => `${run.wallSeconds.toFixed(1)} s`),
  };
  yield {
    what: 'The same: peak memory',
    value: long.peakMegabytes / short.peakMegabytes,
    most: 1.2,
    from: both((run) => `${run.peakMegabytes} MB`),
  };
}

export async function* shortRuns() {
  const timed = (name, tasks, replications) => {
    const startedAt = performance.now();
    const workspace = runInto(name, { ...supermarket(10, tasks), replications }, '--jobs', '2');
    const seconds = (performance.now() - startedAt) / 1000;
    const database = new Sqlite(workspace);
    const each = database.prepare(`SELECT summary ->> 'wallSeconds' FROM results ORDER BY id`).pluck().all();
    database.close();
    return { seconds, each };
  };
  // Two trials find how many tasks take 10 ms on this machine once the workers are warm, since a run has a fixed cost too.
  const [few, many] = [5000, 40_000].map((tasks) => median(timed('trial', tasks, 200).each.slice(100)));
  const tasks = Math.max(1000, Math.round(5000 + (35_000 * (0.01 - few)) / (many - few)));
  const { seconds, each } = timed('short', tasks, 1000);
  const engine = each.reduce((total, own) => total + own);
  yield {
    what: '1,000 short runs on two workers: whole command over half their engine time',
    value: seconds / (engine / 2),
    most: 1.4,
    from: `${seconds.toFixed(1)} s; ${engine.toFixed(1)} ms a run`,
  };
}

export async function* precision() {
  const sweep = example('06-load-sweep.yaml');
  const database = new Sqlite(runInto('precision', { ...sweep, precision: { p99: '5%', maxReplications: 1000 } }));
  const counts = database.prepare('SELECT count(*) FROM runs GROUP BY point').pluck().all();
  database.close();
  // The hardest point stops at about the count that it needs, and a fixed count must be that for every point.
  const [used, fixed] = [counts.reduce((total, count) => total + count), Math.max(...counts) * counts.length];
  yield {
    what: '"Latency against load" to ±5% of p99: runs with `precision`, over a fixed count that is as precise at its worst',
    value: used / fixed,
    from: `${used}, ${fixed}`,
  };
}

export async function* size() {
  const busy = (count, duration) => ({
    duration,
    nodes: [{ count, cores: 3, ioCores: 3 }],
    heartbeat: { interval: '500us' },
    balancer: { policy: 'accept-ratio' },
    workload: { load: 0.8, cpu: exponential('1ms'), io: exponential('1ms') },
  });
  const kilobytes = async (settings) => (await simulate(settings)).storedBytes / 1000;
  yield {
    what: 'A stored run (kB): the two-node example',
    value: await kilobytes(example('01-two-nodes-published.yaml')),
  };
  yield { what: 'A stored run (kB): 14 nodes', value: await kilobytes(supermarket(14, 1e6)) };
  const sizes = [];
  for (const settings of [busy(256, '512ms'), busy(12_000, '32ms'), busy(100_000, '4ms')])
    sizes.push(await kilobytes(settings));
  yield {
    what: 'A stored run (kB): the largest of 256, 12,000 and 100,000 busy nodes',
    value: Math.max(...sizes),
    most: 2000,
    from: sizes.map(Math.round).join(', '),
  };
}
